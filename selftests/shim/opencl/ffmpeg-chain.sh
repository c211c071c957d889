#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Several filters, each with a queue and a program of its own.

exec selftests/shim/opencl/ffmpeg.sh avgblur_opencl,unsharp_opencl,sobel_opencl
