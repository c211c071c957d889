# SPDX-License-Identifier: GPL-2.0-only OR MIT

NATIVE_TESTS += selftests/unit/runner/counting.sh
SLOW_NATIVE_TESTS += selftests/unit/runner/guest.sh
