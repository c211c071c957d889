#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What the real API server makes of pods once kubernetes.yaml is applied. The
# requests are an administrator's, so what is refused is refused for everyone.

. selftests/packaging/lib.sh
. selftests/packaging/kube-api.sh
. selftests/lib/tap.sh

yaml=tools/packaging/kubernetes/kubernetes.yaml

# refused TEXT COMMAND...
refused()
{
	local said

	said=$("${@:2}" 2>&1) && said="admitted: $said"
	echo "$said"
	[[ $said != admitted:* && $said = *"$1"* ]]
}

# gets NAME SETTINGS FILTER
gets()
{
	tap_check "$1" is "$2" settings "$3"
}

# The server takes up each new policy and class a moment after it is stored.
set_up()
{
	start_api && runtime_class nvidia nvidia && runtime_class kata kata &&
		runtime_class alias xsched && kubectl create namespace trusted &&
		kubectl label namespace trusted xsched/exempt=true &&
		pod 'gpu | .metadata.name = "older"' | kubectl create -f - &&
		kubectl apply -f "$yaml" &&
		eventually is 'xsched -10 100 100' settings 'class("xsched-batch")' &&
		eventually refused 'needs the RuntimeClass' admit \
			'gpu | .spec.runtimeClassName = "kata"' &&
		eventually refused 'annotations are' kubectl annotate \
			--dry-run=server priorityclass xsched-batch xsched/wieght=1 &&
		pod 'class("xsched-batch") | .metadata.name = "batch"' |
		kubectl create -f -
}

# maps VALUE PRIORITY...
maps()
{
	while [ $# -gt 0 ]; do
		priority_class "value$1" "$1" &&
			eventually is "xsched $2 100 100" \
				settings "gpu | class(\"value$1\")" || return
		shift 2
	done
}

asks_for()
{
	local name

	for name; do
		is 'xsched 0 100 100' settings \
			"main.resources.limits[\"$name\"] = 1" || return
	done
}

annotated_class()
{
	priority_class gold 5000 xsched/{priority=+3,weight=300,cap=50%} &&
		eventually is 'xsched +3 300 50%' settings 'gpu | class("gold")'
}

bad_values()
{
	local bad

	for bad in priority={256,-256,high,1.5,99999999999999999999} \
		weight={0,10001,} cap={0,101%}; do
		refused "xsched/${bad%=*} must be" kubectl annotate --overwrite \
			priorityclass gold "xsched/$bad" || return
	done
}

raises()
{
	local context

	for context in 'privileged: true' \
		'capabilities: { add: ["'{SYS_NICE,cap_sys_nice,ALL,SYS_NıCE}'"] }'; do
		refused 'could raise' admit \
			"gpu | main.securityContext = { $context }" || return
	done
	refused 'could raise' admit 'gpu | .spec.initContainers = [main |
		.name = "first" | .securityContext.privileged = true]'
}

# debug NAME CAPABILITY: adds an ephemeral container.
debug()
{
	kubectl patch pod batch --subresource ephemeralcontainers -p "$(jq -n \
		--arg name "$1" --arg add "$2" '.spec.ephemeralContainers = [{ $name,
		image: "plain", securityContext: { capabilities: { add: [$add] } } }]')"
}

# The page's example. The quota controller would fill in the status.
quota_holds()
{
	mkdir -p "$work" && (cd "$work" &&
		example "$top/Documentation/kubernetes.rst" quota.yaml) &&
		kubectl create namespace team &&
		kubectl apply -n team -f "$work/quota.yaml" &&
		kubectl patch -n team -f "$work/quota.yaml" --subresource status \
			-p '{"status": {"hard": {"pods": 0}, "used": {"pods": 0}}}' &&
		eventually refused 'exceeded quota' admit \
			'class("xsched-urgent") | .metadata.namespace = "team"' &&
		is 'xsched 0 100 100' settings 'gpu | .metadata.namespace = "team"'
}

survives_applying_again()
{
	kubectl annotate priorityclass xsched-batch xsched/cap=30 &&
		kubectl apply -f "$yaml" &&
		eventually is 'xsched -10 100 30' settings 'class("xsched-batch")'
}

default_class()
{
	kubectl create priorityclass usual --value 4 --global-default &&
		eventually is 'xsched 4 100 100' settings gpu
}

removed()
{
	kubectl delete -f "$yaml" && eventually is '- - - -' settings gpu
}

tap_check "one kubectl apply" set_up
[ "$tap_failed" = 0 ] || tap_done

gets "the urgent class" 'xsched 10 100 100' 'class("xsched-urgent")'
gets "a pod with no accelerator is left alone" '- - - -' .
gets "whatever its class" '- - - -' 'class("system-node-critical")'
tap_check "asking for an accelerator is enough" asks_for \
	nvidia.com/{gpu,gpu.shared,mig-1g.5gb} amd.com/gpu gpu.intel.com/i915 \
	huawei.com/Ascend910
gets "in an init container too" 'xsched 0 100 100' \
	'.spec.initContainers = [gpu | main | .name = "first"]'
gets "and so is a claim" 'xsched 0 100 100' \
	'.spec.resourceClaims = [{ name: "gpu", resourceClaimName: "gpu" }]'
gets "another resource is not" '- - - -' \
	'main.resources.limits["example.com/dongle"] = 1'
gets "nor is a limit of zero, as charts write for none" '- - - -' \
	'main.resources.limits["nvidia.com/gpu"] = 0'
gets "unless another container has more" 'xsched 0 100 100' \
	'gpu | .spec.containers = [main | .name = "side" |
		.resources.limits[] = 0] + .spec.containers'
gets "a large pod, as a controller makes it" 'xsched 0 100 100' \
	'.metadata = { generateName: "job-", annotations:
		([range(500) | { "a/b\(.)": "" }] | add) } |
	main.resources.limits = { cpu: 1, memory: "1Gi" } |
	.spec.containers += [main | .name = "side\(range(50))"] |
	.spec.initContainers = [gpu | main | .name = "first" |
		.restartPolicy = "Always"] |
	main.ports = [{ containerPort: 53, protocol: ("TCP", "UDP") }]'
gets "fields that are empty" 'xsched 0 100 100' \
	'gpu | class("") | .metadata.annotations = {} | .spec.initContainers = [] |
	main.securityContext = { privileged: false, capabilities: { add: [] } }'
tap_check "a variable may be there twice" admit \
	'gpu | main.env = [{ name: "A", value: ("1", "2") }]'
tap_check "a class's value is its priority, in order" maps \
	99 99 100 101 2500 112 1000000 141 -2147483648 -172
gets "up to the highest" 'xsched 172 100 100' 'gpu | class("system-node-critical")'
tap_check "a class's annotations replace the defaults" annotated_class
gets "for its pods only" 'xsched 0 100 100' gpu
tap_check "a bad value is named" bad_values

forged='.metadata.annotations = { "xsched/priority": "255", "xsched/weight": "9999" }'
gets "a pod's own annotations are overwritten" 'xsched -10 100 100' \
	"class(\"xsched-batch\") | $forged"
gets "also with no class" 'xsched 0 100 100' "$forged"
gets "the vendor's RuntimeClass is replaced" 'xsched 0 100 100' \
	'.spec.runtimeClassName = "nvidia"'
tap_check "another name for the handler is refused" refused \
	'needs the RuntimeClass' admit "$forged | .spec.runtimeClassName = \"alias\""
gets "a sandbox with no accelerator is left alone" 'kata - - -' \
	'.spec.runtimeClassName = "kata"'
tap_check "a pod cannot bring its own spec.priority" refused 'must not be provided' \
	admit 'class("xsched-batch") | .spec.priority = 100'
tap_check "nor the capability that passes the ceiling" raises
gets "other capabilities are allowed" 'xsched 0 100 100' \
	'gpu | main.securityContext.capabilities.add = ["IPC_LOCK"]'
tap_check "an ephemeral container is held to the same" refused 'could raise' \
	debug nice SYS_NICE
tap_check "and is otherwise allowed" debug trace SYS_PTRACE

tap_check "an annotation cannot be edited" refused 'cannot be changed' \
	kubectl annotate --overwrite pod batch xsched/weight=9999
tap_check "or removed" refused 'cannot be changed' \
	kubectl annotate pod batch xsched/{priority,weight,cap}-
tap_check "or changed through the status" refused 'cannot be changed' \
	kubectl patch pod batch --subresource status \
	-p '{"metadata": {"annotations": {"xsched/priority": "9"}}}'
tap_check "or added to a pod that has none" refused 'cannot be changed' \
	kubectl annotate pod older xsched/priority=9
tap_check "other edits are allowed" kubectl annotate pod batch older note=1
tap_check "and so are kubelet's" kubectl patch pod batch --subresource status \
	-p '{"status": {"phase": "Running"}}'
tap_check "a quota keeps a namespace from a class" quota_holds

for namespace in trusted kube-system; do
	gets "the namespace $namespace is exempt" '- 255 9999 -' "gpu | $forged |
		main.securityContext.privileged = true |
		.metadata.namespace = \"$namespace\""
done
tap_check "applying again keeps a class's annotations" survives_applying_again
tap_check "the default class counts" default_class
tap_check "kubectl delete undoes it" removed
tap_done
