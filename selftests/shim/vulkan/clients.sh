#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Programs give the same results under the layer, with no word from the
# validation layer.

. selftests/shim/vulkan/lib.sh

frames=12
ffmpeg=(ffmpeg -nostdin -v error -init_hw_device vulkan=vk -filter_hw_device vk
	-f lavfi -i 'testsrc2=size=32x32,noise=alls=50:allf=t' -frames:v "$frames"
	-vf 'format=rgba,hwupload,transpose_vulkan,avgblur_vulkan,hwdownload,format=rgba'
	-f framemd5 -)

# So that a stale one would show.
frames_differ()
{
	[ "$(awk '!/^#/ && !seen[$NF]++' <<<"$native" | wc -l)" = "$frames" ]
}

validate
check_client tvm "$bin/tvm"
check_client ffmpeg "${ffmpeg[@]}"
check_cut ffmpeg "${ffmpeg[@]}"
tap_check ffmpeg.frames_differ frames_differ
tap_done
