# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make check-gpu": the CUDA shim on an NVIDIA GPU, with no module.

# NVIDIA's installers do not put their folder on the PATH.
NVCC ?= $(firstword \
	$(wildcard $(addsuffix /nvcc,$(subst :, ,$(PATH)) /usr/local/cuda/bin)) nvcc)
# Machine code for every generation, since a driver refuses PTX that is from a
# newer toolkit than itself.
NVCCFLAGS ?= -O2 -arch=all-major

gpu := selftests/shim/gpu
probe_sources := $(addprefix $(gpu)/,probe.c driver.c libraries.c)
nvcc = $(call say,NVCC) $(NVCC) $(NVCCFLAGS) -o $@

$(O)/gpu/kernels.fatbin: $(gpu)/kernels.cu
	$(nvcc) -fatbin $<
$(O)/gpu/libcheck-runtime.so: $(gpu)/runtime.cu
	$(nvcc) -shared -cudart static -Xcompiler -fPIC $<
$(O)/gpu/probe: $(probe_sources) $(gpu)/probe.h
	$(call say,NVCC) $(NVCC) -O2 -I. -D_GNU_SOURCE -cudart none -o $@ \
		$(probe_sources) -lcuda -ldl -lpthread

.PHONY: gpu-programs check-gpu
# Not the command, whose libraries such a machine may lack.
gpu-programs: $(O)/lib/libshimcuda.so $(O)/bin/xsched-server \
	$(addprefix $(O)/gpu/,probe kernels.fatbin libcheck-runtime.so)

check-gpu:
	@O='$(O)' NVCC='$(NVCC)' $(gpu)/run

# The same probe, compiled against NVIDIA's header, on the stand-in driver. A
# counted guest keeps this folder in memory.
gpu_standin := $(O)/$(testbed)/gpu
gpu_fakes := $(patsubst %,$(gpu_standin)/lib%.so,cublas cudnn cufft)

$(XSCHED_CACHE)/headers/.done:
	@tools/vm/fetch headers

$(call objects,$(probe_sources)): | $(XSCHED_CACHE)/headers/.done
$(call objects,$(probe_sources)): XS_CPPFLAGS += \
	-isystem $(XSCHED_CACHE)/headers/cuda12
$(call objects,$(gpu)/fakes.c): WARNINGS += -Wno-missing-prototypes

$(gpu_standin)/probe: $(call objects,$(probe_sources)) $(cuda_out)/libcuda.so
	$(link) -pthread $(call rpath,$(testbed)/standin/cuda)
$(gpu_fakes): $(call objects,$(gpu)/fakes.c) $(cuda_out)/libcuda.so
	$(link) -shared

SELFTEST_PROGS += $(gpu_standin)/probe $(gpu_fakes)
COUNTED_TESTS += $(gpu)/standin.sh
NATIVE_TESTS += $(gpu)/report.sh $(gpu)/frameworks.sh
SLOW_NATIVE_TESTS += $(gpu)/compiles.sh
