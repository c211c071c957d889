#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A program that draws and presents, on an X server of its own.

. selftests/shim/vulkan/lib.sh

coproc server { exec Xvfb -displayfd 1 -nolisten tcp 2>/dev/null; }
# shellcheck disable=SC2154 # coproc sets it
trap 'kill $server_PID; rm -rf "$tmp"' EXIT
read -r -t 60 display <&"${server[0]}" || exit
export DISPLAY=:$display

validate
check_client vkcube sh -c 'vkcube --c 30 --width 64 --height 64 2>&1 && echo done'
tap_done
