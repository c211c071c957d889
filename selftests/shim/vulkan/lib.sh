# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the shell tests of the Vulkan layer share.

. selftests/cli/lib.sh

# shellcheck disable=SC2034 # for the tests
bin=$build/selftests/shim/vulkan
unset XDG_DATA_DIRS VK_INSTANCE_LAYERS
export VK_LOADER_DRIVERS_SELECT='lvp_*'

# Makes the validation layer print on standard output whatever it dislikes.
validate()
{
	export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
	export VK_LAYER_SETTINGS_PATH=$tmp/vk_layer_settings.txt
	echo 'khronos_validation.report_flags = error,warn' \
		>"$VK_LAYER_SETTINGS_PATH"
}

# same_as_native METHOD COMMAND...: it prints what $native has, although a cap
# keeps taking the device from it.
same_as_native()
{
	prints "$native" env XSCHED_SCHEDULER=LCL XSCHED_METHOD="$1" \
		timeout 200 "$xsched" run --cap 50 "${@:2}"
}

# same_when_cut COMMAND...: it prints what $native has, although it has been cut
# into many pieces, within dispatches. It must have cut/spy.c in it.
same_when_cut()
{
	local cpu pieces fractions

	# A dispatch is cut only if it has more workgroups than there are CPUs.
	cpu=$(cut -d' ' -f39 /proc/self/stat)
	rm -f "$tmp/spy"
	prints "$native" env XSCHED_POLICY=hpf XSCHED_CUT=force \
		SPY_REPORT="$tmp/spy" taskset -c "$cpu" \
		timeout 200 "$xsched" run "$@" &&
		read -r pieces fractions <"$tmp/spy" &&
		echo "$pieces pieces, $fractions of them parts of a dispatch" &&
		((fractions >= 50))
}

# check_cut NAME COMMAND...: after run_native, for a program that is not ours.
check_cut()
{
	tap_check "$1.cut.identical" \
		same_when_cut env LD_PRELOAD="$bin/cut/spy.so" "${@:2}"
}

# from_pypi NAME PACKAGE...: sets $python to one that has the packages, or skips
# the test. The first must provide the module NAME.
from_pypi()
{
	local venv=${XSCHED_CACHE:-$HOME/.cache/xsched}/$1

	python=$venv/bin/python
	"$python" -c "import $1" 2>/dev/null && return
	{ python3 -m venv "$venv" && "$venv/bin/pip" -q install "${@:2}"; } >&2 &&
		return
	tap_skip "$1" "cannot install it from PyPI"
	tap_done
}

# never_runs COMMAND...: with its queues suspended, it gets stuck.
never_runs()
{
	run env XSCHED_SCHEDULER=APP XSCHED_AUTO_XQUEUE_SUSPENDED=on \
		timeout -s KILL $((2 * native_s + 1)) "$xsched" run "$@"
	[[ $status = 137 && $out != "$native" ]]
}

run_native()
{
	local began=$SECONDS

	run "$@"
	native=$out
	native_s=$((SECONDS - began))
	[[ $status = 0 && -z $err && $out != *Validation* ]]
}

# check_client NAME COMMAND...
check_client()
{
	tap_check "$1.native" run_native "${@:2}"
	tap_check "$1.gate.identical" same_as_native gate "${@:2}"
	tap_check "$1.hold.identical" same_as_native hold "${@:2}"
	tap_check "$1.is_scheduled" never_runs "${@:2}"
}
