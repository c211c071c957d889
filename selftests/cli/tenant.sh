#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The names of tenants, for the cgroups that each manager makes.

. selftests/cli/lib.sh

pod=0b6c2f1e-7a53-4c8e-9d21-5e4f3a2b1c0d
unlisted=11111111-2222-3333-4444-555555555555
static=9f86d081884c7d659a2feaa0c55ad015
id=3f2a9c41d07e$(printf 'ab%.0s' {1..26})
long=$(printf 'x%.0s' {1..250})
mkdir -p "$tmp"/var/log/pods/{prod_infer-7d9f8_$pod,kube-system_probe_$static}

while read -r name cgroup; do
	tap_check "${cgroup:0:70}" prints "$name" \
		"$build/selftests/cli/tenant" "$tmp" "$cgroup"
done <<END
(user) /
(user) /user.slice/user-1000.slice/session-3.scope
(user) /user.slice/user-1000.slice/user@1000.service/app.slice/vte-spawn-1f.scope
serving /serving
team/модель /team/модель
batch.slice /batch.slice
infer.service /system.slice/infer.service
infer.service /system.slice/infer.service/workers/1
train@7.service /system.slice/system-train.slice/train@7.service
lab.service /user.slice/user-1000.slice/user@1000.service/app.slice/lab.service
run-r12.scope /system.slice/run-r12.scope
job_42 /system.slice/node1_slurmstepd.scope/job_42/step_0/user/task_0
docker-3f2a9c41d07e /system.slice/docker-$id.scope
docker/3f2a9c41d07e /docker/$id
libpod-3f2a9c41d07e /machine.slice/libpod-$id.scope/container
prod/infer-7d9f8 /kubepods/pod$pod/$id
prod/infer-7d9f8 /kubepods/besteffort/pod$pod
prod/infer-7d9f8 /kubepods.slice/kubepods-pod${pod//-/_}.slice/crio-$id.scope
prod/infer-7d9f8 /kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod${pod//-/_}.slice/cri-containerd-$id.scope
kube-system/probe /kubepods/burstable/pod$static/$id
pod$unlisted /kubepods/burstable/pod$unlisted/$id
$long/${long:0:68} /$long/$long
END
tap_check "a name that is not UTF-8" prints $'a\xffb' \
	"$build/selftests/cli/tenant" "$tmp" $'/a\xffb'
tap_done
