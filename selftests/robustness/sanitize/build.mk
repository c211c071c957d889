# SPDX-License-Identifier: GPL-2.0-only OR MIT

# These run before a sanitizer's own library has started.
$(FRONT_OBJS) $(call objects,lib/shim/interpose/runtime.c): \
	XS_CFLAGS += -fno-sanitize=all

# lib.sh builds this in a folder of its own for each sanitizer.
.PHONY: sanitized
sanitized: all $(runtime_suites) $(ascend_linked) $(cuda_tests) \
	$(addprefix $(O)/selftests/,api/local/cases api/xqueue/opencl \
	shim/vulkan/gpu shim/vulkan/cut/random \
	shim/hip/calls shim/levelzero/calls)

SLOW_NATIVE_TESTS += $(addprefix selftests/robustness/sanitize/, \
	address.sh thread.sh)
