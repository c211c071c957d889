#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Follows service.rst line by line, with the example units and real systemd.
# shellcheck disable=SC2317 # tap_check and the page call the functions

. selftests/packaging/lib.sh
. selftests/packaging/init.sh

prepare()
{
	stage_install PREFIX=/usr
}

# Only by the counted clock are shares free of the host's noise.
own_guest --counted

page=$top/Documentation/service.rst
shipped=/usr/share/doc/xsched/examples/service
prom=/var/lib/prometheus/node-exporter/xsched.prom

# The length of each program's kernels, in µs.
infer=1000 train=2000 tune=2001

sudo()
{
	in_systemd "$@"
}

# program PATH ARGUMENT...
program()
{
	printf '#!/bin/sh\nexec %s\n' "$job ${*:2}" | install -D /dev/stdin "$1"
}

set_up()
{
	overlay "$work/stage" && mkdir -p $shipped "${prom%/*}" &&
		cp "$work/stage$shipped"/* $shipped || return
	# The virtual accelerator takes the place of all the vendor's files.
	sed -i -E 's,( ?/dev/nvidia[^ ]*)+,/dev/vaccel,' \
		$shipped/private-devices.conf
	# udev's package would have made this group.
	grep -q ^render: /etc/group || echo render:x:61003: >>/etc/group
	program /opt/infer/serve 1 $infer 5 1000000000 45 &&
		program /opt/train/train 1 $train 100 &&
		program /opt/train/tune 1 $tune 100 && start_systemd
}

# blocks SECTION START: the blocks of a section that follow a line like START.
blocks()
{
	awk -v want="$1" -v start="$2" '
		/^=+$/ { section = last }
		/^[^ ]/ { inside = $0 ~ start; last = $0 }
		section ~ want && inside && sub(/^  /, "")' "$page"
}

commands()
{
	blocks "$1" '::$' | sed -e :a -e '/\\$/ { N; s/\\\n *//; ba }'
}

# follow SECTION: runs its commands, and keeps what they print in /run/said.
follow()
{
	local line lines

	mapfile -t lines < <(commands "$1")
	tap_check "$1 has commands" test ${#lines[@]} -gt 0
	for line in "${lines[@]}"; do
		tap_check "$line" eval "$line >>/run/said"
	done
	followed+=$'\n'$(commands "$1")
}

# all_in FILE...: each line of the input is in one of them, and there is one.
all_in()
{
	grep . >/run/lines && ! grep -vxF -f <(sed 's/^  //' "$@") /run/lines
}

# queues JSON: the tenants and the priorities that count, for all but root's.
queues()
{
	xsched list --json | is "$1" jq -c '[.queues[] | select(.uid > 0) |
		[.tenant, .effective_priority]] | unique'
}

both='[["infer.service",10],["train.service",-10]]'

# train_gets PERCENT [OTHER]: of three seconds, or of its and the other's part
# of them, by the accelerator's own record. A cap also charges the gaps between
# kernels, which the record leaves out, so there it shows about 2 points less.
train_gets()
{
	sleep 3.5
	/opt/job/record | tac | awk -v want="$1" -v us=$train -v other="${2-}" '
		NR == 1 { from = $4 - 3e6 }
		$3 >= from { busy[$1] += $1 }
		END {
			got = 100 * busy[us] / (other ? busy[us] + busy[other] : 3e6)
			printf "# train got %.1f%% for %d%%\n", got, want
			exit !(got >= want - (other ? 3 : 5) && got <= want + 3)
		}' >/run/figure
}

# check_share NAME PERCENT [OTHER]
check_share()
{
	tap_check "$1" train_gets "${@:2}"
	cat /run/figure
}

main_pid()
{
	sudo systemctl show --property MainPID --value "$1"
}

# The cgroup goes with the service, and its settings with the cgroup.
no_settings()
{
	xsched group --json | is '[]' jq -c .groups
}

stop_and_start()
{
	sudo systemctl stop infer train && eventually no_settings &&
		sudo systemctl start infer train && eventually queues "$both"
}

has_come_back()
{
	[ "$(main_pid infer)" != "$1" ] && queues "$both"
}

crash()
{
	local old

	old=$(main_pid infer) && sudo kill -KILL "$old" &&
		eventually has_come_back "$old"
}

has_private_devices()
{
	local dev

	eventually queues "$both" || return
	dev=/proc/$(main_pid infer)/root/dev
	sudo test -c "$dev/xsched" && test -c /dev/kmsg &&
		sudo test ! -e "$dev/kmsg"
}

# Each name that the rules use is in the file, with the labels that they use.
alerts_fit()
{
	local name

	eventually grep -q 'tenant="infer.service"' $prom || return
	grep -oE '\<xsched_[a-z_]+' $shipped/xsched-alerts.yml | sort -u >/run/names
	while read -r name; do
		if [[ $name = xsched_queue_* ]]; then
			grep "^$name{key=.*,tenant=" $prom || return
		else
			grep "^$name{key=" $prom || return
		fi
	done </run/names
	test -s /run/names
}

followed=$(commands Install)
tap_check "systemd starts" set_up
if [ ! -S /run/systemd/private ] || ! cd /run; then
	sed 's/^/# /' /run/systemd.log
	tap_done
fi
tap_check "the page installs as install.rst does, which deb.sh tests" \
	all_in "$top/Documentation/install.rst" < <(commands Install)
tap_check "and quotes the units as they are" \
	all_in "$top"/Documentation/examples/service/* < <(blocks '' 'ini$')

follow "Start the units"
tap_check "ordinary users' programs have their units' priorities" \
	eventually queues "$both"
check_share "the batch job keeps to its cap" 80
follow "See that it works"
# shellcheck disable=SC2016 # for jq
tap_check "the server preempts the batch job, and never the reverse" \
	is '["train.service"]' jq -c '
	(map(select(.name == "thread_name") | { (.tid | tostring): .args.name }) |
		add) as $names |
	map(select(.name == "preempted" and .args.reason == "submit") |
		$names[.tid | tostring] | sub(":.*"; "")) | unique' trace.json
tap_check "the settings survive a stop and a start" stop_and_start
tap_check "and a crash" crash

follow "Hide other devices"
tap_check "and hold with PrivateDevices" has_private_devices
follow "Monitor it"
tap_check "the alert rules use metrics that exist" alerts_fit
follow "Share what is left"
eventually has_run $tune
check_share "batch jobs share by weight" 75 $tune

tap_check "no program has complained" is '' cat /run/services.log
tap_check "no command of the page is left out" \
	is "$(commands '')" echo "$followed"
sed 's/^/# /' /run/said
tap_done
