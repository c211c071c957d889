# SPDX-License-Identifier: GPL-2.0-only OR MIT

cuda_tests := $(addprefix $(O)/selftests/shim/cuda/,streams capture gates \
	nccl pause shapes)

# Linking the shim first does what a preload would.
$(cuda_tests): $(O)/lib/libshimcuda.so $(O)/lib/libxsched.so \
	$(O)/tools/testbed/standin/cuda/libnccl.so \
	$(O)/tools/testbed/standin/cuda/libcuda.so \
	$(O)/tools/testbed/vaccel/libvaccel.so \
	$(call objects,selftests/shim/cuda/rig.c tools/testbed/raw/client.c)
$(cuda_tests): private LDFLAGS += -pthread -Wl,--no-as-needed \
	$(call rpath,lib $(testbed)/standin/cuda $(testbed)/vaccel)
$(O)/obj/selftests/shim/cuda/pause.o: WARNINGS += -Wno-missing-prototypes

SELFTEST_PROGS += $(cuda_tests)
NATIVE_TESTS += selftests/shim/cuda/headers.py
COUNTED_TESTS += $(cuda_tests)

cuda_channels_test := $(O)/selftests/shim/cuda/channels

$(cuda_channels_test): $(call objects,lib/shim/cuda/channels.c) \
	$(O)/lib/libxsched.so
$(cuda_channels_test): private LDFLAGS += -pthread $(call rpath,lib)

SELFTEST_PROGS += $(cuda_channels_test)
NATIVE_TESTS += $(cuda_channels_test)

cuda_standin_test := $(O)/selftests/shim/cuda/standin

$(cuda_standin_test): $(cuda_out)/libnccl.so $(cuda_out)/libcuda.so \
	$(vaccel_out)/libvaccel.so
$(cuda_standin_test): private LDFLAGS += -pthread \
	$(call rpath,$(testbed)/standin/cuda $(testbed)/vaccel)

SELFTEST_PROGS += $(cuda_standin_test)
COUNTED_TESTS += $(cuda_standin_test)
