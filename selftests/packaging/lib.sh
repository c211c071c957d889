# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the tests share that change a whole system. Each prepares on the host,
# and then runs itself again in a guest of its own.

# shellcheck source=tools/vm/lib.sh
. tools/vm/lib.sh
set -o pipefail

work=$out/selftests/packaging/$(basename "$0" .sh)
job=/opt/job/job

# own_guest OPTION...: on the host, calls prepare() and does not return.
own_guest()
{
	if [ ! "${XSCHED_OWN_GUEST-}" ]; then
		tools/vm/setup --check test-full && mkdir -p "$work" || exit
		prepare >"$work/log" 2>&1 || { tail -n 40 "$work/log"; exit 1; }
		XSCHED_OWN_GUEST=1 exec tools/vm/run --timeout 3000 "$@" -- "$0"
	fi
	unset XSCHED_OWN_GUEST
	. selftests/lib/tap.sh
	PATH=/usr/local/bin:/usr/sbin:/usr/bin
	mkdir -p /opt/job
	cp "$out"/selftests/packaging/{job,record} \
		"$out"/tools/testbed/vaccel/libvaccel.so \
		"$out"/tools/testbed/standin/cann/*.so /opt/job
	# Deeper levels would keep xsched.ko from unloading.
	insmod "$VACCEL_KO" level=1
}

# stage_install MAKE_ARGUMENT...
stage_install()
{
	rm -rf "$work/stage" &&
		make O="${O:-build}" DESTDIR="$work/stage" "$@" install
}

# overlay DIRECTORY: copies it over the guest's root.
overlay()
{
	tar -C "$1" --exclude ./usr/share/doc --exclude ./usr/share/man -c . |
		tar -C / --keep-directory-symlink --no-overwrite-dir -x
}

# example PAGE FILE: writes the file from the page's block that starts with it.
example()
{
	sed -n "\|^  # $2|,/^\$/s/^  //p" "$1" | grep . >"$2"
}

eventually()
{
	local end=$((SECONDS + ${XSCHED_PATIENCE:-300})) said

	until said=$("$@" 2>&1); do
		((SECONDS < end)) || { echo "$said"; return 1; }
		sleep 0.5
	done
}

# is TEXT COMMAND...: it succeeds, and prints this and nothing else.
is()
{
	local text

	text=$("${@:2}" 2>&1) && [ "$text" = "$1" ] && return
	echo "got: $text"
	return 1
}

as()
{
	setpriv --reuid "$1" --regid "$(id -g "$1")" --clear-groups "${@:2}"
}

# Jobs are told apart in the record by the length of their kernels, in µs.
has_run()
{
	/opt/job/record | awk -v us="$1" '$1 == us { n++ } END { exit !n }'
}

# intruders US MIN MAX: so many other kernels start amid that job's.
intruders()
{
	/opt/job/record | awk -v us="$1" -v min="$2" -v max="$3" '
		$1 == us { began = 1; count += since; since = 0; next }
		began { since++ }
		END {
			print count + 0, "intruders"
			exit !(began && count >= min && count <= max)
		}'
}

# race US PRIORITY: an ordinary user runs 40 kernels beside a busy program.
race()
{
	local busy status

	xsched run -- "$job" 1 $(($1 + 1)) 1000 &
	busy=$!
	eventually has_run $(($1 + 1)) &&
		is '' xsched run --priority "$2" -- "$job" 1 "$1" 40 1
	status=$?
	kill $busy && wait $busy
	return $status
}

# What a user does first, with the source and the build out of sight.
main_job()
{
	# shellcheck disable=SC2016 # for the inner shell
	local script='race 50000 0 && intruders 50000 20 1000 &&
		race 50010 1 && intruders 50010 0 10' status

	export -f race eventually has_run intruders is
	cd / && mount -t tmpfs none "$out" && mount -t tmpfs none "$top" &&
		as nobody env job=$job bash -c "$script"
	status=$?
	umount "$top" && umount "$out" && cd "$top" && return $status
}

# From now on, what is written to the system shows in /run/changes. The kernel
# gets a directory without its own modules, on which depmod would take minutes.
watch_system()
{
	local release kernel=$cache/kernel-6.12 dir

	release=$(uname -r)
	for dir in /etc /usr /var; do
		mkdir -p /run/{changes,work}$dir
		mount -t overlay overlay $dir -o \
			lowerdir=$dir,upperdir=/run/changes$dir,workdir=/run/work$dir ||
			return
	done
	mkdir -p "/lib/modules/$release" && cd "/lib/modules/$release" &&
		ln -s "$kernel/build" . &&
		touch modules.{order,builtin,builtin.modinfo} && cd "$top" && depmod
}

changes()
{
	find /run/changes \( ! -type d -o -ipath '*xsched*' \) ! -type c \
		-printf '/%P\n' | sort
}

# nothing_left REGEX: nothing is new since /run/before, but what that matches.
nothing_left()
{
	changes | comm -13 /run/before - >/run/left && [ -s /run/before ] &&
		! grep -vE "$1" /run/left
}
