#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The shell examples of policies.rst are accepted as they are written. What the
# policies then do is tested in selftests/module/policy.
# shellcheck disable=SC2317 # the examples call the functions

. selftests/cli/guest.sh

page=$PWD/Documentation/policies.rst

sudo()
{
	"$@"
}

# A program in the background opens the device before the next line runs.
example()
{
	if [[ $1 = *' &' ]]; then
		eval "start env STAY=1 ${1% &}" && [[ $second ]]
	else
		eval "${1//'$!'/$pid}"
	fi
}

cat >"$tmp/program" <<'END'
#!/bin/sh
[ -z "$STAY" ] || exec ./raw_queues test:0 example
END
chmod +x "$tmp/program"
cd "$tmp" || exit
for name in call infer render serve train transcribe; do
	ln -s program $name
done
PATH=$build/bin:$PATH

mapfile -t examples < <(awk '/^[^ ]/ { literal = /::$/ }
	literal && sub(/^  /, "")' "$page")
for line in "${examples[@]}"; do
	tap_check "$line" example "$line"
done
for name in $(</sys/class/xsched/policies); do
	tap_check "$name has an example" \
		grep -qx "  sudo xsched policy .* $name" "$page"
done

cat /sys/fs/cgroup/{serving,batch}/cgroup.procs | while read -r member; do
	echo "$member" 2>/dev/null >/sys/fs/cgroup/cgroup.procs
done
rmdir /sys/fs/cgroup/{serving,batch}
tap_done
