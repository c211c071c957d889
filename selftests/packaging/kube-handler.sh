#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The node's scripts, on files of the test's own. containerd reads each
# configuration but is not started. In the installed copy, /dev/zero stands for
# the module's device, and "xsched group" only notes its arguments.

. selftests/packaging/lib.sh
. selftests/lib/tap.sh

prefix="$work/it's here"
scripts=$prefix/libexec/xsched
config=$work/etc/config.toml
bundle=$work/bundle
cri='plugins."io.containerd.grpc.v1.cri"'
PATH=$cache/containerd/usr/bin:$PATH

set_up()
{
	rm -rf "$work" && MAKEFLAGS='' stage_install PREFIX=/usr &&
		mv "$work/stage/usr" "$prefix" &&
		sed -i 's#/dev/xsched#/dev/zero#g' "$scripts/oci-runtime" &&
		mv "$prefix"/bin/{xsched,real} || return
	cat >"$prefix/bin/xsched" <<END
#!/bin/sh
[ "\$1" = group ] || exec "$prefix/bin/real" "\$@"
echo "\$*" >>"$work/groups"
END
	chmod +x "$prefix/bin/xsched"
}

# configure LINE...
configure()
{
	rm -rf "${config%/*}" && mkdir "$work/etc" &&
		printf '%s\n' 'version = 2' "$@" | tee "$work/before" >"$config"
}

add()
{
	"$scripts/containerd-handler" --config "$config" "$@"
}

# reads TEXT FILTER: of the handlers, as containerd sees them.
reads()
{
	containerd --config "$config" config dump | /usr/bin/python3 -c '
import json, sys, tomllib
cri = tomllib.load(sys.stdin.buffer)["plugins"]["io.containerd.grpc.v1.cri"]
json.dump(cri["containerd"]["runtimes"], sys.stdout)' | is "$1" jq -c "$2"
}

wraps()
{
	reads "\"$work/etc/xsched-runtime\"" .xsched.options.BinaryName &&
		grep -Fx "runtime='$1'" "$work/etc/xsched-runtime"
}

no_file()
{
	rm -rf "${config%/*}" && add && wraps runc && reads '["runc","xsched"]' keys
}

debians_file()
{
	configure && cp "$cache/containerd/etc/containerd/config.toml" "$config" &&
		add && wraps runc && reads '["runc","xsched"]' keys
}

whole_file()
{
	configure && containerd config default |
		sed 's/SystemdCgroup = false/SystemdCgroup = true/' >"$config" &&
		add && wraps runc && reads true .xsched.options.SystemdCgroup
}

vendor=("[$cri.containerd.runtimes.runc]" 'runtime_type = "io.containerd.runc.v2"'
	"[$cri.containerd.runtimes.kata]" 'runtime_type = "io.containerd.kata.v2"'
	"[$cri.containerd.runtimes.nvidia]" 'runtime_type = "io.containerd.runc.v2"'
	'pod_annotations = [' '"a/*",' ']' 'privileged_without_host_devices = true'
	'options = { BinaryName = "/bin/echo", SystemdCgroup = true }')

vendors_handler()
{
	configure "${vendor[@]}" && add && wraps /bin/echo &&
		reads '[["a/*","xsched/*"],true,true]' '.xsched | [.pod_annotations,
			.privileged_without_host_devices, .options.SystemdCgroup]' &&
		is '--root r state id' "$work/etc/xsched-runtime" --root r state id
}

repeats()
{
	cp "$config" "$work/once" && add && cmp "$config" "$work/once" &&
		add --wrap=runc && wraps runc
}

removes()
{
	add --remove && cmp "$config" "$work/before"
}

imported_file()
{
	configure "imports = [\"$work/etc/*.conf\"]" "[$cri]" &&
		printf '%s\r\n' 'version = 2' "${vendor[@]}" >"$work/etc/99.conf" &&
		add && wraps /bin/echo && cmp "$config" "$work/before"
}

# The vendor's installer runs after ours, and adds a file.
later_import()
{
	configure "imports = [\"$work/etc/*.conf\"]" "[$cri]" && add &&
		printf '%s\n' 'version = 2' "${vendor[@]}" >"$work/etc/99.conf" &&
		cp "$work/etc/99.conf" "$work/once" && add && wraps /bin/echo &&
		removes && cmp "$work/etc/99.conf" "$work/once"
}

# Or it writes the file anew, without comments.
rewritten_file()
{
	configure "${vendor[@]}" && add && sed -i '/^#/d' "$config" &&
		cp "$config" "$work/once" && add && wraps /bin/echo &&
		cp "$work/once" "$config" && removes
}

unended_line()
{
	configure "${vendor[@]}" && truncate -s -1 "$config" && add && wraps /bin/echo
}

# refuses TEXT OPTION...: and leaves the file as it was.
refuses()
{
	local said

	cp "$config" "$work/before" && ! said=$(add "${@:2}" 2>&1) || return
	echo "$said"
	[[ $said = *"xsched: "*"$1"* ]] && cmp "$config" "$work/before"
}

bad_input()
{
	configure "${vendor[@]}" && add &&
		refuses "no handler 'amd'" --wrap amd &&
		refuses 'not of type' --wrap kata &&
		sed -i '$d' "$config" && refuses 'has lost the line' &&
		configure "[$cri.containerd]" 'default_runtime_name = "xsched"' \
			"${vendor[@]}" && add && refuses 'no default handler' --remove &&
		configure '[unclosed' && refuses 'cannot read' &&
		echo 'root = "/none"' >"$config" && refuses 'version 1'
}

uninstalled()
{
	configure "${vendor[@]}" && add && chmod -x "$scripts/oci-runtime" &&
		is 'kill id' "$work/etc/xsched-runtime" kill id &&
		chmod +x "$scripts/oci-runtime"
}

# image [GLIBC_VERSION]: makes the bundle's root, with only the names of files.
image()
{
	local lib=$bundle/rootfs/usr/lib/x86_64-linux-gnu

	rm -rf "$bundle" && mkdir -p "$lib" "$bundle/rootfs/etc" &&
		ln -s usr/lib "$bundle/rootfs/lib" || return
	[ $# = 1 ] || return 0
	seq -f 'GLIBC_2.%g' "${1#2.}" >"$lib/libc-$1.so" &&
		ln -s "libc-$1.so" "$lib/libc.so.6" &&
		touch "$lib"/lib{dl.so.2,pthread.so.0}
}

# create FILTER: runs the wrapper as containerd does, and prints its complaints.
create()
{
	: >"$work/groups"
	jq -n '{ root: { path: "rootfs" }, process: { env: ["A=b"] }, mounts: [],
		linux: { cgroupsPath: "/kubepods/pod1/id" },
		annotations: { "io.kubernetes.cri.container-type": "container" } } |
		'"$1" | tee "$work/before" >"$bundle/config.json"
	{ is "create --bundle $bundle id" wrapper create --bundle "$bundle" id; } 3>&1
}

wrapper()
{
	"$scripts/oci-runtime" echo "$@" 2>&3
}

# sets CGROUPS_PATH LINE...
sets()
{
	local options='--priority=-7 --ceiling=-7 --weight=300 --cap=50%'

	image 2.28 && is '' create ".linux.cgroupsPath = \"$1\" | .annotations += {
		\"xsched/priority\": \"-7\", \"xsched/weight\": \"300\",
		\"xsched/cap\": \"50%\" }" &&
		is "$(printf 'group %s\n' "${@:2}") $options" cat "$work/groups"
}

# source_of PATH: the file that the container sees there.
source_of()
{
	jq -er --arg path "$1" 'first(.mounts[] | .destination as $at |
		select($path + "/" | startswith($at + "/")) |
		.source + ($path | ltrimstr($at)))' "$bundle/config.json"
}

all_is_mounted()
{
	local file layer

	layer=$(source_of /etc/vulkan/implicit_layer.d/xsched.json) &&
		grep -q libshimcuda "$(source_of /etc/ld.so.preload)" || return
	for file in $(tr : ' ' <"$(source_of /etc/ld.so.preload)") \
		$(jq -r .layer.library_path "$layer"); do
		[ -f "$(source_of "${file/\$PLATFORM/x86_64}")" ] || return
	done
}

untouched()
{
	cmp "$bundle/config.json" "$work/before"
}

no_glibc()
{
	image && is '' create . && untouched && [ -s "$work/groups" ]
}

unfit_glibc()
{
	image 2.27 && create . | grep 'needs glibc 2.28' && untouched &&
		image 2.31 && rm "$bundle"/rootfs/lib/*/libdl.so.2 &&
		create . | grep 'needs glibc 2.28' && untouched
}

# preloads_first TEXT FILTER
preloads_first()
{
	is '' create "$2" && is "$1" head -n 1 "$(source_of /etc/ld.so.preload)" &&
		is 1 jq '[.mounts[].destination | select(. == "/etc/ld.so.preload")] |
			length' "$bundle/config.json"
}

own_preloads_stay()
{
	image 2.36 && printf image.so >"$bundle/rootfs/etc/ld.so.preload" &&
		preloads_first image.so . && echo volume.so >"$work/volume" &&
		preloads_first volume.so ".mounts = [{ source: \"$work/volume\",
			destination: \"/etc/ld.so.preload\" }]"
}

links_are_not_followed()
{
	mkdir -p "$work/node" && echo secret >"$work/node/ld.so.preload" &&
		image 2.36 && ln -s "$work/node/ld.so.preload" "$bundle/rootfs/etc" &&
		preloads_first '' . && rm -r "$bundle/rootfs/etc" &&
		ln -s "$work/node" "$bundle/rootfs/etc" && preloads_first '' .
}

no_room()
{
	local make

	for make in 'mkdir etc/ld.so.preload' 'touch etc/vulkan' 'touch .xsched'; do
		image 2.36 && (cd "$bundle/rootfs" && eval "$make") &&
			create . | grep "/${make#* } is in the way" && untouched || return
	done
	image 2.36 && mkdir -p "$bundle"/rootfs/{.xsched/xsched,etc/vulkan/icd.d} &&
		is '' create . && all_is_mounted
}

file_is_missing()
{
	local links=$scripts/lib/xsched/preload status

	image 2.36 && mv "$links"{,.away} || return
	create . | grep 'runs unscheduled' && untouched
	status=$?
	mv "$links"{.away,} && return "$status"
}

given='["XSCHED_SCHEDULER=LCL", "XSCHED_POLICY=hpf", "XSCHED_AUTO_XQUEUE=off",
	"XSCHED_VULKAN_DISABLE=1", "XSCHED_AUTO_XQUEUE_CAP=5", "LD_PRELOAD=own.so",
	"XSCHED_SERVER=on", "ASAN_OPTIONS=a=1"]'
kept='XSCHED_AUTO_XQUEUE_CAP=5 LD_PRELOAD=own.so ASAN_OPTIONS=verify_asan_link_order=0:a=1'

no_way_out()
{
	image 2.36 && is '' create ".process.env = $given" &&
		is "$kept" jq -r '.process.env | join(" ")' "$bundle/config.json" &&
		echo "{ \"env\": $given }" >"$work/process" &&
		wrapper exec --process "$work/process" id 3>&2 &&
		is "$kept" jq -r '.env | join(" ")' "$work/process"
}

annotations_are_text()
{
	# shellcheck disable=SC2016
	image 2.36 && is '' create '.annotations["xsched/cap"] = "\u0027$(echo 1)"' &&
		grep -F -- '--cap='\''$(echo 1)' "$work/groups"
}

long_numbers_stay()
{
	local text='"a":"\":18446744073709551615,\\","hard":18446744073709551615'

	echo "{$text}" >"$work/process" &&
		wrapper exec --process "$work/process" id 3>&2 &&
		grep -F "{$text,\"env\":" "$work/process"
}

fails_open()
{
	image 2.36 && create '.linux.cgroupsPath = "/k8s.io/id"' | grep cgroupsPerQOS &&
		[ ! -s "$work/groups" ] && all_is_mounted &&
		create '"no object"' | grep 'cannot read' && untouched &&
		sed -i 's#/dev/zero#/dev/null/none#g' "$scripts/oci-runtime" &&
		create . | grep 'not loaded the module' && untouched
}

tap_check "make install" set_up
[ "$tap_failed" = 0 ] || tap_done
tap_check "containerd has no file" no_file
tap_check "Debian's file, which names no handler" debians_file
tap_check "a whole file, with systemd's cgroup driver" whole_file
tap_check "the vendor's handler is copied and wrapped" vendors_handler
tap_check "a second run replaces the first" repeats
tap_check "--remove restores the file" removes
tap_check "handlers in an imported file, from Windows" imported_file
tap_check "a file that is imported later" later_import
tap_check "a file that another program has rewritten" rewritten_file
tap_check "a file whose last line has no end" unended_line
tap_check "bad input is named, and changes nothing" bad_input
tap_check "the handler outlives xsched" uninstalled

tap_check "cgroupfs: a Guaranteed pod" sets /kubepods/poda-b/id /kubepods/poda-b
tap_check "cgroupfs: a Burstable pod" sets /kubepods/burstable/poda-b/id \
	'/kubepods/burstable --flat on' /kubepods/burstable/poda-b
tap_check "systemd: a Guaranteed pod" sets kubepods-poda_b.slice:cri-containerd:id \
	kubepods.slice/kubepods-poda_b.slice
qos=kubepods.slice/kubepods-besteffort.slice
tap_check "systemd: a BestEffort pod" \
	sets kubepods-besteffort-poda_b.slice:cri-containerd:id \
	"$qos --flat on" $qos/kubepods-besteffort-poda_b.slice
tap_check "all that the container loads is mounted" all_is_mounted
tap_check "an image without glibc is left as it is" no_glibc
tap_check "and so is one whose glibc will not do" unfit_glibc
tap_check "a container's own preloads stay" own_preloads_stay
tap_check "an image's links are not followed" links_are_not_followed
tap_check "an image with no room for a mount is left as it is" no_room
tap_check "and so is any, if the node lacks a file" file_is_missing
tap_check "variables do not take a program out of the scheduler" no_way_out
tap_check "an annotation is only text" annotations_are_text
tap_check "an unlimited rlimit is not rounded" long_numbers_stay
tap_check "after any error the container starts" fails_open
tap_done
