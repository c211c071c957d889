# SPDX-License-Identifier: GPL-2.0-only OR MIT

vaccel_out := $(O)/selftests/vaccel
vaccel_tests := $(vaccel_out)/streams $(vaccel_out)/collectives

$(vaccel_out)/libvaccel.so: $(call objects,$(patsubst %,selftests/vaccel/%.c, \
		comm host libvaccel load memory record reduce))
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs

$(vaccel_tests): $(vaccel_out)/libvaccel.so
$(vaccel_tests): private LDFLAGS += -Wl,-rpath,'$$ORIGIN'

SELFTEST_PROGS += $(vaccel_tests)
GUEST_TESTS_ALL_KERNELS += $(vaccel_out)/streams
GUEST_TESTS += $(vaccel_out)/collectives selftests/vaccel/module.sh
