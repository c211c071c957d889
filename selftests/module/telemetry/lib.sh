# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=sh disable=SC2034 # The tests use these variables.

. selftests/lib/tap.sh

linux=${XSCHED_CACHE:-$HOME/.cache/xsched}/linux
ynl=$linux/tools/net/ynl
schema=$linux/Documentation/netlink/genetlink.yaml
spec=Documentation/netlink/specs/xsched.yaml
busy=${O:-build}/selftests/module/telemetry/busy
# The system's own, since that has the packaged modules.
python=/usr/bin/python3
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
