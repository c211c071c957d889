# SPDX-License-Identifier: GPL-2.0-only OR MIT

packaging_out := $(O)/selftests/packaging

$(packaging_out)/job: $(call objects,tools/testbed/adapters/ascend.c) \
	$(patsubst %,$(O)/tools/testbed/standin/cann/lib%.so,ascendcl acl_rt \
	runtime)
$(packaging_out)/record: $(O)/tools/testbed/vaccel/libvaccel.so
$(packaging_out)/job $(packaging_out)/record: private LDFLAGS += \
	-Wl,--no-as-needed \
	-Wl,-rpath,'$$ORIGIN' \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)

SELFTEST_PROGS += $(addprefix $(packaging_out)/,job record stubs) \
	$(workloads_out)/ascend-workload
NATIVE_TESTS += $(addprefix selftests/packaging/,glibc.sh headers.sh \
	staged.sh)
# Each boots a guest of its own, which it leaves unfit for other tests.
SLOW_NATIVE_TESTS += $(addprefix selftests/packaging/, \
	deb.sh source.sh podman.sh slurm.sh systemd.sh kube-node.sh)
SLOW_NATIVE_TESTS += $(addprefix selftests/packaging/,alerts.sh \
	kube-admission.sh kube-handler.sh)

arm64_root := $(XSCHED_CACHE)/arm64-root
arm64_gcc := $(XSCHED_CACHE)/arm64-gcc/usr/bin
# LeakSanitizer needs ptrace, which qemu-user lacks.
arm64_sanitize := -fsanitize=undefined -fno-sanitize-recover=all -static-libubsan
arm64_programs = $(addprefix $(O)/arm64/selftests/,cli/settings \
	api/local/cases \
	packaging/stubs $(CORE_TESTS:$(O)/selftests/%=%) \
	$(addprefix shim/opencl/,libold.so libplugin.so libtracer.so lookup \
	probe))

.PHONY: test-arm64
test-arm64: export PATH := $(PATH):$(arm64_gcc)
test-arm64: setup-arm64
	@PKG_CONFIG_SYSROOT_DIR='$(arm64_root)' \
		PKG_CONFIG_LIBDIR='$(arm64_root)/usr/lib/aarch64-linux-gnu/pkgconfig' \
		$(MAKE) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) \
		O='$(O)/arm64' WERROR=1 CFLAGS=-O2 \
		SANITIZE='$(arm64_sanitize)' \
		CC='aarch64-linux-gnu-gcc --sysroot=$(arm64_root)' \
		CPPFLAGS='-isystem $(XSCHED_CACHE)/arm64-headers/usr/include' \
		all $(SHIMS:$(O)/%=$(O)/arm64/%) $(arm64_programs)
	@O='$(O)/arm64' selftests/run \
		$(addprefix native:selftests/packaging/,glibc.sh arm64.sh)
