#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# On a module of another release, the library works or says which to upgrade.

. selftests/cli/lib.sh

# These check their results, and the first also that its queue is scheduled.
scheduled=priority_per_request
correct=destroy_runs_the_rest

all_but_cap=$((~(1 << 10)))
all_but_reset=$((~(1 << 2)))
EINVAL=22 E2BIG=7
QUERY=0 CREATE=1 GANG=10

# says PATTERN CASE SETTING...: the case passes, with this first on stderr.
says()
{
	run timeout 200 env "${@:3}" \
		LD_PRELOAD="$build/selftests/api/abi/skew.so $build/lib/libshimhip.so" \
		"$build/selftests/api/xqueue/hip" "$2"
	# shellcheck disable=SC2053 # it is a pattern
	[[ $status = 0 && ${err%%$'\n'*} = $1 ]]
}

module='xsched: xsched.ko is older*; upgrade the module'
library='xsched: xsched.ko is newer*; upgrade the library'

insmod "$VACCEL_KO"
tap_check "a newer module works" says '' $scheduled SKEW_VERSION=1 SKEW_HINTS=-1
tap_check "so does an older one that has all that is used" \
	says '' $scheduled SKEW_VERSION=-1 SKEW_HINTS=$all_but_cap
tap_check "a hint that it lacks is left out" says "$module" $scheduled \
	SKEW_VERSION=-1 SKEW_HINTS=$all_but_cap XSCHED_AUTO_XQUEUE_CAP=50
tap_check "an XQueue's hints end though it cannot reset them" \
	says "$module" hints_end SKEW_VERSION=-1 SKEW_SET=$all_but_reset
tap_check "an ioctl that it lacks" says "$module" $correct \
	SKEW_VERSION=-1 SKEW_IOCTL=$GANG XSCHED_GANG=job
tap_check "a field that it lacks" says "$module" $correct \
	SKEW_VERSION=-1 SKEW_IOCTL=$CREATE SKEW_ERRNO=$E2BIG
tap_check "slots that are too small" says "$module" $correct \
	SKEW_VERSION=-1 SKEW_STRIDE=8
tap_check "a newer module that refuses a structure" says "$library" $correct \
	SKEW_VERSION=1 SKEW_IOCTL=$CREATE SKEW_ERRNO=$EINVAL
tap_check "or the very first call" says "$library" $correct \
	SKEW_IOCTL=$QUERY SKEW_ERRNO=$EINVAL
tap_done
