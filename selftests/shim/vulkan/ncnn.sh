#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# ResNet-18 in ncnn gives the same scores under the layer. ncnn comes from PyPI.

. selftests/shim/vulkan/lib.sh

venv=${XSCHED_CACHE:-$HOME/.cache/xsched}/ncnn

if ! "$venv/bin/python" -c 'import ncnn' 2>/dev/null &&
	! { python3 -m venv "$venv" &&
		"$venv/bin/pip" -q install --no-deps ncnn==1.0.20261020; } >&2; then
	tap_skip ncnn "cannot install it from PyPI"
	tap_done
fi

# ncnn describes the device on standard error.
validate
# shellcheck disable=SC2016
check_client ncnn sh -c 'exec "$0" "$@" 2>&1' "$venv/bin/python" \
	selftests/shim/vulkan/resnet.py "$tmp"
tap_done
