# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of the stand-in CANN itself.

cann_tests := $(addprefix $(O)/selftests/shim/cann/,runtime operators hccl)

$(cann_tests): $(CANN_LIBS) $(vaccel_out)/libvaccel.so
$(cann_tests): private LDFLAGS += -pthread \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/shim/cann/%.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(CANN_LIBS) $(cann_tests)
COUNTED_TESTS += $(cann_tests)
