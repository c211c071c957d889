#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# FFmpeg's OpenCL filters give the same frames under the shim, beside a rival
# that keeps taking the device.
#
# Usage: ffmpeg.sh [FILTERS]

. selftests/shim/opencl/lib.sh

# Enough that the rival is sure to catch ten of them under way.
frames=48
filters=${1:-transpose_opencl}
ffmpeg=(ffmpeg -nostdin -v error -init_hw_device opencl=cl -filter_hw_device cl
	-f lavfi -i 'testsrc2=size=32x32,noise=alls=50:allf=t'
	-frames:v "$frames"
	-vf "format=rgba,hwupload,$filters,hwdownload,format=rgba" -f framemd5)

# The frames all differ, so a stale one would show.
native()
{
	"${ffmpeg[@]}" "$tmp/native" &&
		[ "$(awk '!/^#/ && !seen[$NF]++' "$tmp/native" | wc -l)" = "$frames" ]
}

identical()
{
	prints '' beside_rival flicker 10 XSCHED_METHOD="$1" \
		"${ffmpeg[@]}" "$tmp/$1" && diff "$tmp/native" "$tmp/$1"
}

tap_check native_frames native
tap_check gate.identical_while_preempted identical gate
tap_check hold.identical_while_preempted identical hold
tap_done
