# SPDX-License-Identifier: GPL-2.0-only OR MIT

vaccel_tests := $(addprefix $(O)/selftests/module/vaccel/,streams collectives)

$(vaccel_tests): $(vaccel_out)/libvaccel.so
$(vaccel_tests): private LDFLAGS += $(call rpath,$(testbed)/vaccel)

SELFTEST_PROGS += $(vaccel_tests)
GUEST_TESTS_ALL_KERNELS += $(filter %/streams,$(vaccel_tests))
GUEST_TESTS += $(filter-out %/streams,$(vaccel_tests)) \
	selftests/module/vaccel/module.sh
