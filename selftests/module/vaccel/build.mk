# SPDX-License-Identifier: GPL-2.0-only OR MIT

vaccel_tests := $(addprefix $(O)/selftests/module/vaccel/,streams \
	channels collectives turns words)

$(vaccel_tests): $(vaccel_out)/libvaccel.so
$(vaccel_tests): private LDFLAGS += $(call rpath,$(testbed)/vaccel)

SELFTEST_PROGS += $(vaccel_tests)
GUEST_TESTS_ALL_KERNELS += $(filter %/streams %/words,$(vaccel_tests))
GUEST_TESTS += $(filter-out %/streams %/words,$(vaccel_tests)) \
	selftests/module/vaccel/module.sh

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/module/vaccel/%.o: WARNINGS += -Wno-missing-prototypes
