#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Real kubelet and containerd run pods whose images have nothing of xsched. The
# API server admits the pods beforehand, on the host, and the guest runs them as
# static pods: first with the cgroupfs driver, and then under systemd with its.

. selftests/packaging/lib.sh
. selftests/packaging/init.sh
. selftests/packaging/kube-api.sh

node=$work/node
cgroups=/sys/fs/cgroup
driver=cgroupfs
# So long that only a hang ends a wait: the counted clock leaps.
XSCHED_PATIENCE=900

# pack NAME COMMAND...: makes an image of $work/NAME, as "docker save" would.
pack()
{
	local sum

	tar -C "$work/$1" -cf "$work/images/$1.tar" . &&
		read -r sum _ < <(sha256sum "$work/images/$1.tar") &&
		jq -n --arg sum "$sum" '{ architecture: "amd64", os: "linux",
			config: { Cmd: $ARGS.positional, Env: ["LD_LIBRARY_PATH=/job"] },
			rootfs: { type: "layers", diff_ids: ["sha256:" + $sum] } }' \
			--args "${@:2}" >"$work/images/$1.json"
}

make_images()
{
	local musl=$cache/containerd/lib/x86_64-linux-musl

	mkdir -p "$work"/{images,static,musl/lib,plain/job} &&
		cp "$cache/busybox/bin/busybox" "$work/static" &&
		pack static /busybox sleep 1000000 || return

	cp "$musl/libc.so" "$work/musl/lib/ld-musl-x86_64.so.1" &&
		cc -w -nostdlib -mstackrealign -o "$work/musl/hello" \
			-Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1 -xc - -L "$musl" -lc \
			<<<'void _start(void) { puts("musl"); exit(0); }' &&
		pack musl /hello || return

	cp "$cache/busybox/bin/busybox" "$work/plain" &&
		cp "$out"/tools/testbed/{workloads/ascend-workload,vaccel/libvaccel.so} \
			"$out"/tools/testbed/standin/cann/*.so "$work/plain/job" &&
		strip "$work"/plain/job/* &&
		cp --parents /lib64/ld-linux-x86-64.so.2 \
			/lib/x86_64-linux-gnu/lib{c.so.6,dl.so.2,pthread.so.0} "$work/plain" &&
		pack plain /busybox || return

	jq -n '[("static", "musl", "plain") | { Config: (. + ".json"),
		RepoTags: ["localhost/" + . + ":1"], Layers: [. + ".tar"] }]' \
		>"$work/images/manifest.json" &&
		(cd "$work/images" && tar -cf "$node/images.tar" -- *)
}

# make_pod NAME CLASS WORKLOAD FILTER: the record tells pods apart by "us".
# Without an API server kubelet cannot look up a RuntimeClass, so the name is
# taken out, and the handler is made containerd's default.
make_pod()
{
	admit ".metadata.name = \"$1\" | class(\"$2\") |
		.spec += { hostNetwork: true, restartPolicy: \"Never\",
			runtimeClassName: \"nvidia\", terminationGracePeriodSeconds: 1 } |
		main += { image: \"localhost/plain:1\", command: [\"/busybox\", \"sh\",
			\"-c\", \"(echo go; echo report) | /job/ascend-workload $3\"] } |
		$4 | (.spec.containers, .spec.initContainers // empty)[].imagePullPolicy =
			\"Never\"" |
		jq -e 'select(.spec.runtimeClassName == "xsched") |
			del(.status, .metadata.uid, .spec.runtimeClassName)' >"$node/$1.json"
}

make_pods()
{
	local requests='n=20 us=1499 tasks=300 gap_us=10000' busy='n=100 tasks=60000'
	local burstable='main.resources.requests.cpu = "300m"'

	start_api && runtime_class nvidia nvidia &&
		kubectl apply -f "$work/stage/usr/local/share/xsched/kubernetes.yaml" &&
		priority_class weight100 0 &&
		priority_class weight200 0 xsched/weight=200 &&
		priority_class weight300 0 xsched/weight=300 &&
		eventually is 'xsched 0 300 100' settings \
			'.spec.runtimeClassName = "nvidia" | class("weight300")' || return

	make_pod alone xsched-urgent "$requests" "$burstable"' |
		.spec.initContainers = [
			{ name: "musl", image: "localhost/musl:1" },
			{ name: "static", image: "localhost/static:1",
			  command: ["/busybox", "echo", "static"] }]' &&
		make_pod urgent xsched-urgent "$requests" "$burstable"' |
			main.securityContext = { runAsUser: 1000,
				readOnlyRootFilesystem: true }' &&
		make_pod guaranteed weight100 "$busy us=500" \
			'main.resources.limits = { cpu: "300m", memory: "100Mi" }' &&
		make_pod burstable weight300 "$busy us=501" "$burstable" &&
		make_pod greedy weight200 "$busy us=502" '
			.metadata.annotations["xsched/priority"] = "255" |
			main.env = [{ name: "XSCHED_AUTO_XQUEUE_PRIORITY", value: "255" },
				{ name: "XSCHED_SCHEDULER", value: "LCL" },
				{ name: "LD_PRELOAD", value: "libdl.so.2" }]'
}

prepare()
{
	rm -rf "$work"/{node,images,static,musl,plain} && mkdir "$node" &&
		stage_install PREFIX=/usr/local && make_images &&
		certificate "$node/kubelet" && (make_pods)
}

# Only by the counted clock are times and shares free of the host's noise.
own_guest --counted

# Like a vendor's, this runtime adds the accelerator to each container.
vendors_runtime()
{
	local device

	device=$(stat -c 'type: "c", major: %Hr, minor: %Lr' /dev/vaccel)
	cat <<END
#!/bin/sh
for word; do
	[ "\$previous" != --bundle ] || file=\$word/config.json
	previous=\$word
done
if grep -qs localhost/plain "\$file"; then
	jq '.linux.devices += [{ $device, path: "/dev/vaccel", fileMode: 438 }] |
		.linux.resources.devices += [{ $device, allow: true, access: "rw" }]
	' "\$file" >"\$file.new" && mv "\$file.new" "\$file"
fi
exec runc "\$@"
END
}

configure()
{
	local cri='plugins."io.containerd.grpc.v1.cri"'

	cat >/etc/containerd/config.toml <<END
version = 2
root = "/run/images"
[$cri]
sandbox_image = "localhost/static:1"
disable_apparmor = true
[$cri.containerd]
default_runtime_name = "xsched"
[$cri.containerd.runtimes.nvidia]
runtime_type = "io.containerd.runc.v2"
options.BinaryName = "/usr/local/bin/vendor-runtime"
options.SystemdCgroup = $([ "$driver" = systemd ] && echo true || echo false)
END
	cat >/run/kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
staticPodPath: /run/pods
cgroupDriver: $driver
cpuCFSQuota: false
enableServer: false
healthzPort: 0
authentication: { webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
tlsCertFile: $node/kubelet.crt
tlsPrivateKeyFile: $node/kubelet.key
makeIPTablesUtilChains: false
localStorageCapacityIsolation: false
evictionHard: { memory.available: 1Mi }
imageGCHighThresholdPercent: 100
runtimeRequestTimeout: 1h
END
}

# Programs are copied into memory, since the clock leaps while the host is read.
# The guest has one CPU, so this script and its daemons get only the idle time,
# as if they had a CPU of their own.
install_programs()
{
	mkdir -p /etc/containerd /run/pods $cgroups/daemons || return
	echo '127.0.0.1 localhost cgroupfs systemd' >/etc/hosts
	: >/etc/resolv.conf
	overlay "$work/stage" &&
		vendors_runtime | install /dev/stdin /usr/local/bin/vendor-runtime &&
		cp "$cache"/containerd/usr/bin/{containerd,containerd-shim-runc-v2,ctr,runc} \
			"$cache/kubernetes/bin/kubelet" /usr/bin/jq /usr/local/bin &&
		echo +cpu >$cgroups/cgroup.subtree_control &&
		echo 1 >$cgroups/daemons/cpu.idle && echo $$ >$cgroups/daemons/cgroup.procs
}

set_up_node()
{
	install_programs && configure && /usr/local/libexec/xsched/kubernetes-node &&
		is fair cat /sys/module/xsched/parameters/default_policy &&
		modprobe --showconfig | grep -x 'options xsched default_policy=fair'
}

# start_kubelet [COMMAND...]: the node is named after the driver.
start_kubelet()
{
	"$@" kubelet --config /run/kubelet.yaml --root-dir "/run/kubelet-$driver" \
		--hostname-override "$driver" --cloud-provider '' &>/run/kubelet.log &
	kubelet=$!
	eventually grep 'Starting kubelet main sync loop' /run/kubelet.log
}

start_node()
{
	containerd &>/run/containerd.log &
	containerd=$!
	eventually grep 'successfully booted' /run/containerd.log &&
		ctr -n k8s.io images import "$node/images.tar" && start_kubelet
}

stop_node()
{
	rm /run/pods/* &&
		eventually grep -x 'populated 0' $cgroups/kubepods/cgroup.events &&
		kill -KILL "$kubelet" "$containerd" || return
	wait "$kubelet" "$containerd"
	rm /run/{containerd,kubelet}.log
}

# containerd starts with the other driver, so the node's step has to restart it.
start_under_systemd()
{
	driver=systemd
	# systemd takes the cgroup that it starts in for the root.
	echo $$ >$cgroups/cgroup.procs && start_systemd || return
	cat >/etc/systemd/system/containerd.service <<END
[Service]
Type=notify
ExecStart=/usr/local/bin/containerd --state /run/containerd-systemd
Delegate=yes
KillMode=process
END
	in_systemd systemctl start containerd && configure &&
		in_systemd /usr/local/libexec/xsched/kubernetes-node &&
		start_kubelet in_systemd
}

# log POD [CONTAINER]
log()
{
	cut -d ' ' -f 4- /var/log/pods/default_"$1-$driver"_*/"${2:-main}"/0.log
}

# start POD WORD: waits until it has said that.
start()
{
	cp "$node/$1.json" /run && mv "/run/$1.json" /run/pods &&
		eventually eval "grep -q @$2 /var/log/pods/default_$1-${driver}_*/main/0.log"
}

# In nanoseconds, from when each request was due.
p99()
{
	log "$1" | awk '$1 == "@task" { print $4 - $2 }' | sort -n |
		awk 'NR == 297 { p99 = $1 } END { print p99; exit NR != 300 }'
}

# shares US=PERCENT...: the last 4 of 5 seconds, by the accelerator's own record.
shares()
{
	sleep 5
	/opt/job/record | tail -n 8000 | awk -v wanted="$*" '
		{ busy[$1] += $1; total += $1 }
		END {
			for (n = split(wanted, pods); n; n--) {
				split(pods[n], pod, "=")
				got = 100 * busy[pod[1]] / total
				printf "# %.1f%% for %d%%\n", got, pod[2]
				wrong += got < pod[2] - 3 || got > pod[2] + 3
			}
			exit wrong || NR < 8000
		}' >/run/figure
}

splits()
{
	start guaranteed ready && start burstable ready && shares 500=25 501=75
}

greedy_gets_its_weight()
{
	start greedy ready && shares 500=17 501=50 502=33
}

overtakes()
{
	local alone beside

	start urgent 'done' && alone=$(p99 alone) && beside=$(p99 urgent) || return
	echo "# P99 $((beside / 1000)) us, and $((alone / 1000)) us alone" >/run/figure
	((beside * 100 <= alone * 115))
}

# Its 300 pauses have room for 6000 of the others' kernels.
others_ran_between()
{
	/opt/job/record | awk '
		$1 != 1499 { began = 1; since++ }
		$1 == 1499 && began { count += seen ? since : 0; seen = 1; since = 0 }
		END { print count; exit count < 3000 }'
}

other_images_started()
{
	is musl log alone musl && is static log alone static
}

pods_have_names()
{
	xsched list --json | jq -r '.. | .tenant? // empty' |
		grep -x default/burstable-cgroupfs
}

nobody_complained()
{
	! grep -r ' stderr ' /var/log/pods
}

# step NAME COMMAND...: what follows depends on it.
step()
{
	local failed_before=$tap_failed

	tap_failed=0
	tap_check "$@"
	[ "$tap_failed" = 0 ] || tap_done
	tap_failed=$failed_before
}

show_logs()
{
	[ "$tap_failed" = 0 ] ||
		tail -n 15 /run/*.log /var/log/pods/*/*/*.log 2>&1 | sed 's/^/# /'
}

# measure NAME COMMAND...
measure()
{
	: >/run/figure
	tap_check "$@"
	cat /run/figure
}

trap show_logs EXIT
step "one step sets up the node" set_up_node
step "containerd and kubelet start" start_node
step "a pod runs through the vendor's runtime" start alone 'done'
tap_check "so do images with musl and with no C library" other_images_started
measure "a Guaranteed and a Burstable pod split the device by weight" splits
measure "a BestEffort pod that asks for all of it gets its weight" \
	greedy_gets_its_weight
measure "an urgent pod's P99 is at most 1.15 times its P99 alone" overtakes
tap_check "while the others had the device between its requests" others_ran_between
tap_check "xsched list names the pods" pods_have_names
step "the pods are deleted" stop_node
step "the node is set up again under systemd" start_under_systemd
measure "with systemd's driver too, pods split the device by weight" splits
tap_check "no container has complained" nobody_complained
tap_done
