# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += cuda
$(call runtime_programs,cuda): $(O)/tools/testbed/standin/cuda/libcuda.so
$(call runtime_programs,cuda): private LDFLAGS += -Wl,--no-as-needed \
	$(call runtime_rpath,cuda)
