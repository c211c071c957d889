# SPDX-License-Identifier: GPL-2.0-only OR MIT

cuda_tests := $(addprefix $(O)/selftests/cuda/,streams capture nccl)

# Linking the shim first does what a preload would.
$(cuda_tests): $(O)/lib/libshimcuda.so $(O)/lib/libxsched.so \
	$(O)/selftests/standin/cuda/libnccl.so \
	$(O)/selftests/standin/cuda/libcuda.so \
	$(O)/selftests/vaccel/libvaccel.so \
	$(call objects,selftests/cuda/rig.c selftests/lib/client.c)
$(cuda_tests): private LDFLAGS += -pthread -Wl,--no-as-needed \
	-Wl,-rpath,'$$ORIGIN/../../lib:$$ORIGIN/../standin/cuda:$$ORIGIN/../vaccel'

SELFTEST_PROGS += $(cuda_tests)
NATIVE_TESTS += selftests/cuda/headers.py
GUEST_TESTS += $(cuda_tests)
