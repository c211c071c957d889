# SPDX-License-Identifier: GPL-2.0-only OR MIT

NATIVE_TESTS += selftests/model/handshake.sh
