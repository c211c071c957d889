# SPDX-License-Identifier: GPL-2.0-only OR MIT

NATIVE_TESTS += $(addprefix selftests/unit/model/,handshake.sh gangs.sh)
