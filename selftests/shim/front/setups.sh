#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Usage: setups.sh [RUNTIME...]
#
# However a program comes by its runtime, it gives the same output as alone, and
# stands still at priority -256. With no arguments, this tries HIP. The stand-ins
# need a guest. Elsewhere a private server schedules.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/shim/front/lib.sh

standin=$build/tools/testbed/standin
export ZE_ENABLE_ALT_DRIVERS=$standin/levelzero/libze_standin.so
export XSCHED_VTA_LOCK=$tmp/vta VK_LOADER_DRIVERS_SELECT='lvp_*'

declare -A libraries=(
	[ascend]=$standin/cann/libascendcl.so
	[corex]=$standin/cuda/libcudart.so.10.2
	[cuda]=$standin/cuda/libcuda.so.1
	[cudla]=$standin/cudla/libcudla.so.1
	[hip]=$standin/hip/libamdhip64.so
	[levelzero]=/usr/lib/x86_64-linux-gnu/libze_loader.so.1
	[opencl]=/usr/lib/x86_64-linux-gnu/libOpenCL.so.1
	[vpi]=$standin/vpi/libnvvpi.so
	[vta]=$standin/vta/libvta.so
	[vulkan]=/usr/lib/x86_64-linux-gnu/libvulkan.so.1
)

# Each row has a name, the runtimes that it applies to, and how many jobs its
# command has. RUN stands for "xsched run", and ONLY:WORD for a word that the
# run alone goes without. Vulkan's shim is a layer, which needs no preload.
setups()
{
	local job="now:$plugin call:job" stubs=STUB_OF=$plugin
	local stub=global:$bin/stub-$runtime.so hook=LD_PRELOAD=$bin/libhook.so
	local shim=$build/lib/libshim$runtime.so

	cat <<END
bound_now * 1 RUN $host $job
bound_lazily * 1 RUN $host lazy:$plugin call:job
deepbind * 1 RUN $host deep:$plugin call:job
loaded_at_start * 1 LD_PRELOAD=$plugin RUN $host $job
runtime_preloaded * 1 LD_PRELOAD=$library RUN $host $job
in_a_constructor !(opencl|vulkan) 1 JOB_IN_CONSTRUCTOR=1 RUN $host now:$plugin
closed_and_reloaded * 1 RUN $host now:$plugin close $job
library_path_reset * 1 RUN env LD_LIBRARY_PATH=/none $host $job
sanitized * 1 RUN env ASAN_OPTIONS=detect_leaks=0 $host-asan $job
lazy_stub !(vulkan) 1 $stubs RUN $host $stub $job
dlsym_hook !(vulkan) 1 $stubs $hook RUN $host $stub $job
complete_stub @(cuda|hip|opencl) 1 $stubs RUN $host global:$bin/all-$runtime.so $job
two_copies @(cuda|hip|opencl|vpi|vta) 2 LD_LIBRARY_PATH=$tmp RUN $host $job now:$tmp/job.so call:job
by_hand !(vulkan) 1 ONLY:LD_PRELOAD=$shim $host $job
ld_so_preload $may_change_etc 1 ONLY:$tmp/preloading ONLY:$shim $host $job
api_linked !(vta|vulkan) 1 ONLY:LD_PRELOAD=$bin/libapi.so:$plugin $host $job
api_in_a_plugin !(vta|vulkan) 1 $host ONLY:now:$bin/libapi.so $job
drop_in cuda 1 ONLY:LD_LIBRARY_PATH=$build/lib/xsched/drop-in:$standin/cuda $host $job
END
}

# What judge.c does, by asking the server.
judge_by_server()
{
	local pid job waited

	rm -f "$tmp/lines" && mkfifo "$tmp/lines" && : >"$tmp/results" || return
	XSCHED_AUTO_XQUEUE_PRIORITY=-256 "${@:2}" <"$tmp/lines" >"$tmp/results" &
	pid=$!
	for ((job = 1; job <= $1; job++)); do
		waited=false
		"$xsched" set --pid "$pid" --priority -256 &>/dev/null
		echo
		until (($(grep -c '^[0-9]' "$tmp/results") == job)) || has_left "$pid"; do
			"$xsched" list --json | jq -e --argjson pid "$pid" >/dev/null \
				'any(.queues[]; .pid == $pid and .state == "waiting")' ||
				continue
			waited=true
			"$xsched" set --pid "$pid" --priority 0 &>/dev/null
		done
		$waited || break
	done >"$tmp/lines"
	wait "$pid" && cat "$tmp/results" && $waited
}

# holds JOBS WORD...
holds()
{
	local alone=() scheduled=() word want

	for word in "${@:2}"; do
		case $word in
		RUN) scheduled+=("$xsched" run "${choice[@]}") ;;
		ONLY:*) scheduled+=("${word#ONLY:}") ;;
		*) alone+=("$word") scheduled+=("$word") ;;
		esac
	done
	want=$(env "${alone[@]}" <<<$'\n\n' 2>&1) && [[ $want = *1026* ]] &&
		prints "$want" "$judge" "$1" env "${scheduled[@]}" </dev/null &&
		return
	echo "alone: $want"
	return 1
}

cat >"$tmp/preloading" <<'END'
#!/bin/sh
echo "$1" >/etc/ld.so.preload
shift
exec "$@"
END
chmod +x "$tmp/preloading"
shopt -s extglob
if [[ $VACCEL_KO ]]; then
	judge=$bin/judge may_change_etc='!(vulkan)'
	insmod "$VACCEL_KO"
else
	judge=judge_by_server may_change_etc=none
	export XSCHED_SERVER=on XSCHED_SERVER_DIR=$tmp/server
	start "$xsched" run "$patient"
	server_of
fi

for runtime in "${@:-hip}"; do
	plugin=$bin/job-$runtime.so library=${libraries[$runtime]}
	soname=${library##*/} choice=()
	[[ $runtime != corex ]] || choice=(--shim corex)
	twin "$library" "$soname" "$tmp/LIB${soname#lib}"
	twin "$plugin" "$soname" "$tmp/job.so"

	while read -r name runtimes jobs command; do
		# shellcheck disable=SC2053,SC2086 # a pattern, and words
		[[ $runtime != $runtimes ]] ||
			tap_check "$runtime.$name" holds "$jobs" $command
		[[ ! $VACCEL_KO ]] || rm -f /etc/ld.so.preload
	done <<<"$(setups)"
done
tap_done
