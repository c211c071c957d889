# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += corex
$(call runtime_programs,corex): $(O)/tools/testbed/standin/cuda/libcudart.so \
	$(O)/tools/testbed/standin/cuda/libcuda.so
$(call runtime_programs,corex): private LDFLAGS += -Wl,--no-as-needed \
	$(call runtime_rpath,cuda)
