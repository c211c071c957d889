# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
#
# What the shell tests of the Vulkan layer share.

. selftests/cli/lib.sh

# shellcheck disable=SC2034 # for the tests
bin=$build/selftests/shim/vulkan
unset XDG_DATA_DIRS VK_INSTANCE_LAYERS
export VK_LOADER_DRIVERS_SELECT='lvp_*'

# Makes the validation layer print on standard output whatever it dislikes.
validate()
{
	export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
	export VK_LAYER_SETTINGS_PATH=$tmp/vk_layer_settings.txt
	echo 'khronos_validation.report_flags = error,warn' \
		>"$VK_LAYER_SETTINGS_PATH"
}

# same_as_native METHOD COMMAND...: it prints what $native has, although a cap
# keeps taking the device from it.
same_as_native()
{
	prints "$native" env XSCHED_SCHEDULER=LCL XSCHED_METHOD="$1" \
		timeout 200 "$xsched" run --cap 50 "${@:2}"
}

# never_runs COMMAND...: with its queues suspended, it gets stuck.
never_runs()
{
	run env XSCHED_SCHEDULER=APP XSCHED_AUTO_XQUEUE_SUSPENDED=on \
		timeout -s KILL $((2 * native_s + 1)) "$xsched" run "$@"
	[[ $status = 137 && $out != "$native" ]]
}

run_native()
{
	local began=$SECONDS

	run "$@"
	native=$out
	native_s=$((SECONDS - began))
	[[ $status = 0 && -z $err && $out != *Validation* ]]
}

# check_client NAME COMMAND...
check_client()
{
	tap_check "$1.native" run_native "${@:2}"
	tap_check "$1.gate.identical" same_as_native gate "${@:2}"
	tap_check "$1.hold.identical" same_as_native hold "${@:2}"
	tap_check "$1.is_scheduled" never_runs "${@:2}"
}
