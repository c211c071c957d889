# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += levelzero
$(call runtime_programs,levelzero): private LDLIBS += -lze_loader
$(call runtime_programs,levelzero): \
	$(call objects,tools/testbed/adapters/levelzero/program.c) \
	| $(O)/tools/testbed/standin/levelzero/libze_standin.so
