# SPDX-License-Identifier: GPL-2.0-only OR MIT

hip_tests := $(addprefix $(O)/selftests/shim/hip/,calls standin)

$(hip_tests): $(O)/tools/testbed/standin/hip/libamdhip64.so \
	$(O)/tools/testbed/vaccel/libvaccel.so \
	$(call objects,tools/testbed/raw/client.c)
$(hip_tests): private LDFLAGS += -pthread \
	$(call rpath,$(testbed)/standin/hip $(testbed)/vaccel)

hip_test_objects := $(call objects,$(wildcard selftests/shim/hip/*.c))
$(hip_test_objects): XS_CPPFLAGS += $(HIP_CPPFLAGS)
$(hip_test_objects): | $(XSCHED_CACHE)/hip/.done

SELFTEST_PROGS += $(hip_tests)
NATIVE_TESTS += selftests/shim/hip/headers.sh
COUNTED_TESTS += $(hip_tests)
