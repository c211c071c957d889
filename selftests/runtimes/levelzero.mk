# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += levelzero
$(call runtime_programs,levelzero): private LDLIBS += -lze_loader
$(call runtime_programs,levelzero): $(call objects,selftests/levelzero/program.c) \
	| $(O)/selftests/standin/levelzero/libze_standin.so
GUEST_TESTS += $(runtimes_out)/levelzero
