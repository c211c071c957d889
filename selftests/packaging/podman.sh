#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Podman gives the CDI spec's device to an image that has nothing of xsched.

. selftests/packaging/lib.sh

prepare()
{
	stage_install PREFIX=/usr/local
}

# Only by the counted clock are shares free of the host's noise.
own_guest --counted

set_up()
{
	overlay "$work/stage" && overlay "$cache/podman" &&
		mkdir -p /etc/cdi /run/image/{bin,opt} || return
	/usr/local/libexec/xsched/cdi-spec >/etc/cdi/xsched.yaml || return
	printf '%s\n' '[storage]' 'driver = "vfs"' 'runroot = "/run/containers"' \
		'graphroot = "/run/storage"' >/etc/containers/storage.conf
	printf '%s\n' '[containers]' 'netns = "none"' 'default_ulimits = []' \
		'[engine]' 'cgroup_manager = "cgroupfs"' 'events_logger = "none"' \
		>/etc/containers/containers.conf

	cp -r /opt/job /run/image/opt && cp /run/busybox /run/image/bin &&
		cp --parents /lib64/ld-linux-x86-64.so.2 \
			/lib/x86_64-linux-gnu/lib{c.so.6,dl.so.2,pthread.so.0} \
			/run/image &&
		tar -C /run/image -cf /run/image.tar . &&
		podman import /run/image.tar localhost/plain
}

# contain SHIM [OPTION...] -- COMMAND...
contain()
{
	local options=(--pull never --device /dev/vaccel --device "xsched/shim=$1")

	while shift && [ "$1" != -- ]; do
		options+=("$1")
	done
	podman run "${options[@]}" localhost/plain "${@:2}"
}

# tenant NAME WEIGHT PROCESSES KERNEL_US
tenant()
{
	mkdir "/sys/fs/cgroup/$1" && xsched group "$1" --weight "$2" &&
		contain all --detach --name "$1" --cgroup-parent "/$1" -- \
			"$job" "$3" "$4" 100 && eventually has_run "$4"
}

start_tenants()
{
	xsched policy --device ascend:0 fair &&
		tenant serving 300 1 500 && tenant batch 100 16 501
}

have_own_namespaces()
{
	local pid

	for pid in self $(podman inspect -f '{{.State.Pid}}' serving batch); do
		readlink "/proc/$pid"/ns/{pid,net}
	done | sort -u | is 6 wc -l
}

# The last ten of twelve seconds, by the accelerator's own record.
serving_gets()
{
	sleep 12
	/opt/job/record | tac | awk -v want="$1" '
		NR == 1 { from = $4 - 10e6 }
		$3 >= from {
			busy[$1] += $1
			if (!seen[$5]++)
				processes++
		}
		END {
			got = 100 * busy[500] / (busy[500] + busy[501])
			printf "# serving got %.1f%% for %d%%, of %d processes\n",
				got, want, processes
			exit !(got >= want - 3 && got <= want + 3 && processes == 17)
		}' >/run/figure
}

# check_share PERCENT
check_share()
{
	tap_check "one process gets $1% against sixteen" serving_gets "$1"
	cat /run/figure
}

logs_are_empty()
{
	is '' podman logs serving && is '' podman logs batch
}

tap_check "podman has a plain image" set_up
tap_check "a device for one shim" \
	is "/opt/xsched/lib/xsched/preload/\$PLATFORM/libshimascend.so" \
	contain ascend --rm -- /bin/busybox sh -c "echo \$LD_PRELOAD"
tap_check "a user's hints hold in the container" is '' contain all --rm \
	--user 1000 --env XSCHED_AUTO_XQUEUE_CAP=10 -- "$job" 1 1000 100 1
# shellcheck disable=SC2016
tap_check "so 100 ms of work at 10% took a second" awk '
	$1 == 1000 { last = $4; if (!first) first = $3 }
	END { exit last - first < 8e5 }' <(/opt/job/record)
tap_check "two containers start" start_tenants
tap_check "each has its own PID and network namespace" have_own_namespaces
check_share 75
xsched group batch --weight 450
check_share 40
tap_check "neither has complained" logs_are_empty
tap_check "both are removed" podman rm --force --time 0 serving batch
tap_done
