# SPDX-License-Identifier: GPL-2.0-only OR MIT

NATIVE_TESTS += selftests/unit/model/handshake.sh
