#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# ResNet-18 in ncnn gives the same scores under the layer. ncnn comes from PyPI.

. selftests/shim/vulkan/lib.sh

from_pypi ncnn --no-deps ncnn==1.0.20261020

# ncnn describes the device on standard error.
# shellcheck disable=SC2016
resnet=(sh -c 'exec "$0" "$@" 2>&1' "$python" tools/testbed/workloads/resnet.py
	"$tmp")

validate
check_client ncnn "${resnet[@]}"
check_cut ncnn "${resnet[@]}"
tap_done
