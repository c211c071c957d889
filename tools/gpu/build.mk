# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make check-gpu": the CUDA shim on an NVIDIA GPU, with no module.

NVCC ?= nvcc

# The default target includes PTX, which the driver compiles for newer GPUs.
$(O)/gpu/check: tools/gpu/check.cu $(O)/lib/libxsched.so
	$(call say,NVCC) $(NVCC) -O2 -I. -cudart static -o $@ $< \
		-L$(O)/lib -lxsched -lcublas -Xlinker -rpath,'$$ORIGIN/../lib'

.PHONY: check-gpu
check-gpu: all
	@O='$(O)' NVCC='$(NVCC)' tools/gpu/run
