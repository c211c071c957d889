#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Programs and runtimes with unusual habits work as they do without xsched.
# shellcheck disable=SC2317 # tap_check calls the functions

. selftests/shim/vulkan/lib.sh

bin=$build/selftests/shim/harmless
scheduled=(env XSCHED_POLICY=hpf timeout -s KILL "${LIMIT_S:-120}" "$xsched" run)
bad_setting=(env XSCHED_POLICY=hpf XSCHED_AUTO_XQUEUE_PRIORITY=abc)

warning_spares_a_data_file()
{
	prints '' "${scheduled[@]}" "${bad_setting[@]}" \
		"$bin/habits" reuses "$tmp/data" && prints data cat "$tmp/data"
}

warning_reaches_stderr()
{
	run "${scheduled[@]}" "${bad_setting[@]}" "$bin/kernels"
	[[ $status = 0 ]] && complained "'abc'"
}

tap_check pthread_exit.loaded_by_the_main_thread \
	prints 'done' "${scheduled[@]}" "$bin/habits" pthread_exit
tap_check pthread_exit.loaded_by_another_thread \
	prints 'done' "${scheduled[@]}" --shim vulkan "$bin/habits" pthread_exit
tap_check warning_spares_a_data_file warning_spares_a_data_file
tap_check warning_reaches_stderr warning_reaches_stderr
tap_check address_sanitizer prints right \
	env ASAN_OPTIONS=detect_leaks=0 "${scheduled[@]}" "$bin/kernels-asan"
tap_done
