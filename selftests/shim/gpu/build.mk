# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make check-gpu": the CUDA shim on an NVIDIA GPU, with no module.

NVCC ?= nvcc

# Machine code, since a driver refuses PTX that is from a newer toolkit.
NVCCFLAGS ?= -O2 -arch=native
nvcc_libs = $(dir $(realpath $(shell command -v $(NVCC))))../lib64

$(O)/gpu/check: selftests/shim/gpu/check.cu $(O)/lib/libxsched.so
	$(call say,NVCC) $(NVCC) $(NVCCFLAGS) -I. -cudart static -o $@ $< \
		-L$(O)/lib -lxsched -lcublas \
		-Xlinker -rpath,'$$ORIGIN/../lib:$(nvcc_libs)'

.PHONY: check-gpu
# Not the command, whose libraries such a machine may lack.
check-gpu: $(O)/lib/libshimcuda.so
	@O='$(O)' NVCC='$(NVCC)' selftests/shim/gpu/run
