#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The stand-ins that setups.sh leaves out for time.

exec selftests/shim/front/setups.sh ascend corex cuda cudla levelzero vpi vta
