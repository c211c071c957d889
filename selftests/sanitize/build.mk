# SPDX-License-Identifier: GPL-2.0-only OR MIT

# A sanitizer calls dlsym() before it can check anything.
$(O)/obj/lib/shim/dlsym.o: XS_CFLAGS += -fno-sanitize=all

# lib.sh builds this in a folder of its own for each sanitizer.
.PHONY: sanitized
sanitized: $(addprefix $(O)/,lib/libshimopencl.so lib/libshimvulkan.so) \
	$(addprefix $(O)/selftests/,local/cases runtimes/opencl runtimes/vulkan \
	vulkan/gpu xqueue/opencl) \
	$(patsubst %.c,$(O)/%,$(wildcard selftests/engine/*.c))

SLOW_NATIVE_TESTS += $(addprefix selftests/sanitize/,address.sh thread.sh)
