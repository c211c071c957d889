#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each view names tenants and shows the priority that counts, and xsched set
# reaches the workers of a server.

. selftests/cli/monitor/lib.sh

share_programs
top=/sys/fs/cgroup/xsched-tenants
uuid=0b6c2f1e-7a53-4c8e-9d21-5e4f3a2b1c0d
pod=$top/kubepods/pod$uuid
odd=$top/$'a"\\\xff'
mkdir -p "$top/web.service" "$pod" "$odd" "/var/log/pods/prod_llm_$uuid"

# start_in CGROUP COMMAND...
start_in()
{
	# shellcheck disable=SC2016 # for the inner shell
	start sh -c 'echo 0 >"$0/cgroup.procs" && exec "$@"' "$@"
}

start_in "$top/web.service" "${user[@]}" "$raw_queues" test:a python busy
web=$first
"${user[@]}" "$xsched" set --pid "$pid" --priority 5
listen trace trace -o "$tmp/timeline"
# The trace has seen the tree by now, and must look again.
mkdir "$top/late"
start_in "$top/late" "$raw_queues" test:b python busy
late=$first
start_in "$pod" "$raw_queues" test:c python
start_in "$odd" "$raw_queues" test:d odd
"$xsched" set --queue "$late" --priority -256

run "$xsched" list >/dev/null
tap_check "list" has ' web.service +5 +0 granted' ' prod/llm +0 +0 idle'
run "$xsched" top --count 1 --interval 1ms >/dev/null
tap_check "top" has ' web.service +0\(5\) granted' ' prod/llm +0 idle'
tap_check "JSON, also for a user" yields \
	'[["web.service","/xsched-tenants/web.service"]]' \
	'[.queues[] | [.tenant, .cgroup]] | unique' \
	"${user[@]}" "$xsched" list --json
run "$xsched" metrics >/dev/null
labels="queue=\"$web\",.*,tenant=\"web.service\",command=\"python\""
tap_check "metrics" has "^xsched_queue_priority.*$labels\} 5\$" \
	"^xsched_queue_effective_priority.*$labels\} 0\$" \
	"^xsched_queue_info.*$labels,cgroup=\"/xsched-tenants/web.service\"\} 1\$"
tap_check "where a cgroup's name is escaped" grep -qF \
	'tenant="xsched-tenants/a\"\\x5c\\xff"' <<<"$out"
ends trace INT >/dev/null
tap_check "trace" holds timeline "
	def track(\$id): map(select(.tid == \$id and .ph != \"i\") |
		.args | .effective_priority // (.name | sub(\".[0-9]+.$\"; \"\")));
	.[0] | track($web) == [\"web.service: python\", 0] and
	track($late) == [\"xsched-tenants/late: python\", 0, -256]"

no_module=(env XSCHED_SERVER=on "XSCHED_SERVER_DIR=$tmp/server")
start_in "$top/web.service" "${no_module[@]}" "$build/bin/xsched" run \
	--shim opencl "$build/selftests/cli/opencl_queues" \
	sh -c 'echo; exec setpriv --pdeathsig KILL sleep 600'
tap_check "list without the module" yields '["web.service"]' \
	'[.queues[].tenant] | unique' "${no_module[@]}" "$xsched" list --json
kill "$pid"

# A server that starts a worker for each line, and has no queue itself.
mkfifo -m 666 "$tmp/jobs" "$tmp/workers"
# shellcheck disable=SC2016 # for the inner shell
"${user[@]}" sh -c 'while read -r _; do "$0" test:e worker & done' \
	"$raw_queues" <"$tmp/jobs" >"$tmp/workers" &
server=$!
exec 3>"$tmp/jobs" 4<"$tmp/workers"

# workers_have PRIORITIES: after one more has started.
workers_have()
{
	echo >&3 && read -r _ <&4 && yields "$1" '[.queues[] |
		select(.command == "worker").priority]' "$xsched" list --json
}

eventually grep -q "^Uid:.$uid" /proc/$server/status
tap_check "set on a server with no worker" fails 0 "not scheduled now*later" \
	"${user[@]}" "$xsched" set --pid $server --priority -3
tap_check "holds for its first" workers_have '[-3,-3]'
tap_check "set on a server with one" prints '' \
	"${user[@]}" "$xsched" set --pid $server --priority -4
tap_check "holds for that and the next" workers_have '[-4,-4,-4,-4]'
tap_check "no such process" fails 1 "process 2147483647 does not exist" \
	"$xsched" set --pid 2147483647 --priority 0

mapfile -t pids < <("$xsched" list --json | jq '[.queues[].pid] | unique[]')
kill "${pids[@]}" $server
# Whatever is left in them, such as xsched's own server.
echo 1 >$top/cgroup.kill
eventually find "$top" -depth -type d -delete
rmdir "/var/log/pods/prod_llm_$uuid"
tap_done
