#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The layer is found, is checked by the validation layer, and keeps a program's
# own synchronisation working. With the in-process scheduler, on lavapipe.

. selftests/shim/vulkan/lib.sh

export XSCHED_SCHEDULER=APP

# layers XSCHED...: the layers that a device gets, from the program downwards.
layers()
{
	VK_LOADER_DEBUG=layer "$@" "$bin/tvm" 2>&1 |
		sed -n '/vkCreateDevice layer callstack/,$s/.* \(VK_LAYER_[XK].*\)/\1/p' |
		xargs
}

cases()
{
	run env XSCHED_METHOD="$1" "$xsched" run "$bin/cases"
	[[ $status = 0 && -z $err && $out != *Validation* ]]
}

moved_tree_has_it()
{
	MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp/stage" PREFIX=/opt/x \
		LIBDIR=/opt/x/lib64/xs install &&
		mv "$tmp/stage/opt/x" "$tmp/a b" &&
		VK_LOADER_DEBUG=layer "$tmp/a b/bin/xsched" run "$bin/tvm" 2>&1 |
		grep -F "Library:  $tmp/a b/lib64/xs/"
}

exports()
{
	nm -D --defined-only --format=just-symbols "$build/lib/libshimvulkan.so"
}

ours=VK_LAYER_XSCHED_scheduling
tap_check exports_one_function \
	prints vkNegotiateLoaderLayerInterfaceVersion exports
tap_check data_directories_are_kept prints "/mine:$build/lib/xsched" \
	env XDG_DATA_DIRS=/mine "$xsched" run "$xsched" run printenv XDG_DATA_DIRS
tap_check overriding_path_gets_it_too \
	prints "/mine:$build/lib/xsched/vulkan/implicit_layer.d" \
	env VK_IMPLICIT_LAYER_PATH=/mine "$xsched" run "$xsched" run \
	printenv VK_IMPLICIT_LAYER_PATH
tap_check not_with_another_shim prints '' layers "$xsched" run --shim opencl
tap_check moved_tree_has_it moved_tree_has_it
tap_check two_trees_give_one_layer prints $ours \
	layers "$xsched" run "$tmp/a b/bin/xsched" run

validate
tap_check validation_sees_our_calls prints "$ours $VK_INSTANCE_LAYERS" \
	layers "$xsched" run --shim vulkan
tap_check gate.cases cases gate
tap_check hold.cases cases hold
tap_done
