# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2034 # the tests use the variables
#
# What the tests of the server's commands share.

. selftests/cli/monitor/lib.sh

covered="other users' are not covered"

# Sets $server to the process that answers.
server_of()
{
	server=$("$xsched" doctor --json | jq -r '.findings[] |
		select(.check == "server").message | scan("[0-9]+$")')
	[[ $server ]] && pids+=("$server")
}

# Nothing may reap a server for a while, since its parent is init.
has_left()
{
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}
