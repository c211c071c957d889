# SPDX-License-Identifier: GPL-2.0-only OR MIT

NATIVE_TESTS += selftests/runner/counting.sh
SLOW_NATIVE_TESTS += selftests/runner/guest.sh
