# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables.
#
# A Kubernetes API server and its etcd, which listen and talk only on loopback.
# No controller runs, so pods are admitted and stored, and nothing else.

# certificate PREFIX: makes PREFIX.crt and PREFIX.key, for 127.0.0.1.
certificate()
{
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
		-subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
		-out "$1.crt" -keyout "$1.key"
}

kubectl()
{
	env -i HOME="$api" "$cache/kubernetes/bin/kubectl" \
		--server "https://127.0.0.1:$api_port" --token "$api_token" \
		--certificate-authority "$api/api.crt" "$@"
}

stop_api()
{
	kill -KILL "${api_pids[@]}"
	wait "${api_pids[@]}"
	rm -rf "$api"
} 2>/dev/null

start_api()
{
	local client peer

	tools/vm/fetch kubernetes && api=$(mktemp -d) || return
	api_pids=() api_token=$(openssl rand -hex 16)
	trap stop_api EXIT
	read -r api_port client peer < <(/usr/bin/python3 -c 'import socket
all = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(s.getsockname()[1] for s in all))')
	client=http://127.0.0.1:$client peer=http://127.0.0.1:$peer
	certificate "$api/api" || return
	echo "$api_token,admin,admin,system:masters" >"$api/tokens"

	env -i setpriv --pdeathsig KILL "$cache/kubernetes/bin/etcd" \
		--data-dir "$api/etcd" --unsafe-no-fsync \
		--{listen,advertise}-client-urls="$client" \
		--{listen,initial-advertise}-peer-urls="$peer" \
		--initial-cluster "default=$peer" &>"$api/etcd.log" &
	api_pids+=($!)
	env -i setpriv --pdeathsig KILL "$cache/kubernetes/bin/kube-apiserver" \
		--etcd-servers "$client" --secure-port "$api_port" \
		--{bind,advertise}-address=127.0.0.1 \
		--endpoint-reconciler-type none \
		--service-cluster-ip-range 192.0.2.0/24 \
		--{tls-cert,service-account-key}-file="$api/api.crt" \
		--{tls-private,service-account-signing}-key-file="$api/api.key" \
		--service-account-issuer https://127.0.0.1 \
		--token-auth-file "$api/tokens" --authorization-mode RBAC \
		--disable-admission-plugins ServiceAccount --allow-privileged \
		--feature-gates MutatingAdmissionPolicy=true \
		--runtime-config admissionregistration.k8s.io/v1beta1=true \
		&>"$api/api.log" &
	api_pids+=($!)
	eventually kubectl get --raw /readyz &&
		eventually kubectl get namespace default kube-system && return
	tail "$api"/*.log
	return 1
}

# pod FILTER: prints a plain pod, changed by jq. "main" is its container.
pod()
{
	jq -n 'def main: .spec.containers[0];
		def class(name): .spec.priorityClassName = name;
		def gpu: main.resources.limits["nvidia.com/gpu"] = 1;
		{ apiVersion: "v1", kind: "Pod", metadata: { name: "plain" },
		  spec: { containers: [{ name: "main", image: "localhost/plain" }] } } |
		'"$1"
}

# admit FILTER: prints that pod as the server would store it.
admit()
{
	pod "$1" | kubectl create --dry-run=server --validate=false -o json -f -
}

# settings FILTER: prints its RuntimeClass, priority, weight and cap.
settings()
{
	admit "$1" | jq -r '[.spec.runtimeClassName,
		.metadata.annotations["xsched/" + ("priority", "weight", "cap")]] |
		map(. // "-") | join(" ")'
}

# runtime_class NAME HANDLER
runtime_class()
{
	jq -n --arg name "$1" --arg handler "$2" '{ kind: "RuntimeClass",
		apiVersion: "node.k8s.io/v1", metadata: { $name }, $handler }' |
		kubectl create --validate=false -f -
}

# priority_class NAME VALUE [ANNOTATION...]
priority_class()
{
	kubectl create priorityclass "$1" --value="$2" || return
	[ $# = 2 ] || kubectl annotate priorityclass "$1" "${@:3}"
}
