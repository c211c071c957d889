#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# With several drivers, the loader's handles are not the drivers'.

export ZE_ENABLE_LOADER_INTERCEPT=1
exec "${O:-build}/selftests/shim/levelzero/extensions"
