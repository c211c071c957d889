# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/shim/levelzero/calls: $(O)/tools/testbed/vaccel/libvaccel.so \
	$(call objects,tools/testbed/adapters/levelzero/program.c \
	tools/testbed/raw/client.c) \
	| $(O)/tools/testbed/standin/levelzero/libze_standin.so
$(O)/selftests/shim/levelzero/calls: private LDLIBS += -lze_loader
$(O)/selftests/shim/levelzero/calls: private LDFLAGS += -pthread \
	$(call rpath,$(testbed)/vaccel)

SELFTEST_PROGS += $(O)/selftests/shim/levelzero/calls
NATIVE_TESTS += selftests/shim/levelzero/headers.sh
COUNTED_TESTS += $(O)/selftests/shim/levelzero/calls
