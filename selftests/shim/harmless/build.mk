# SPDX-License-Identifier: GPL-2.0-only OR MIT

harmless_out := $(O)/selftests/shim/harmless

$(harmless_out)/habits: private LDLIBS += -lvulkan -pthread
$(harmless_out)/kernels $(harmless_out)/kernels-asan: private LDLIBS += -lOpenCL
$(harmless_out)/kernels-asan: private LDFLAGS += -fsanitize=address
$(harmless_out)/kernels-asan: $(call objects,selftests/shim/harmless/kernels.c)
	$(link)

SELFTEST_PROGS += $(addprefix $(harmless_out)/, \
	descriptors habits kernels kernels-asan)
NATIVE_TESTS += $(harmless_out)/descriptors selftests/shim/harmless/programs.sh
