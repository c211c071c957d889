# SPDX-License-Identifier: GPL-2.0-only OR MIT

ocl_out := $(O)/selftests/shim/opencl
ocl_linked := $(addprefix $(ocl_out)/, \
	run-cases late peer libplugin.so libspy.so libvta.so)
ocl_unlinked := $(addprefix $(ocl_out)/, \
	hashcat lookup probe rival tvm vta libold.so libtracer.so)

$(ocl_linked): private LDLIBS += -Wl,--no-as-needed -lOpenCL -ldl -pthread
$(ocl_unlinked): private LDLIBS += -ldl
# An old-style run path also serves the libraries that a program loads.
$(ocl_linked) $(ocl_unlinked): private LDFLAGS += \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN'

$(addprefix $(ocl_out)/,run-cases late peer rival): \
	$(call objects,tools/testbed/raw/client.c)
$(addprefix $(ocl_out)/,hashcat lookup tvm libplugin.so): \
	$(call objects,selftests/shim/opencl/dynamic.c)

# These stand in for other libraries, and export all that they define.
$(call objects,$(addprefix selftests/shim/opencl/,old spy tracer)): \
	XS_CFLAGS += -fvisibility=default

$(ocl_out)/run-cases: $(call objects,selftests/shim/runtimes/worker.c) \
		$(call objects,$(sort \
		$(wildcard selftests/shim/opencl/cases/*.c)))
	$(link)

$(ocl_out)/late $(ocl_out)/run-cases: | $(late_layer)
$(ocl_out)/run-cases: private LDFLAGS += $(call rpath,$(testbed)/standin/opencl)

ocl_cases := $(addprefix $(ocl_out)/cases-,gate hold)

$(ocl_cases): $(ocl_out)/cases-%: $(ocl_out)/run-cases
	$(call say,GEN) printf '#!/bin/sh\nexec %s "%s.*"\n' $< $* >$@; \
		chmod +x $@

$(ocl_out)/vta: $(ocl_out)/libvta.so
	$(link)

$(ocl_out)/lib%.so: $(O)/obj/selftests/shim/opencl/%.o
	$(link) -shared -Wl,-soname,$(@F)

SELFTEST_PROGS += $(ocl_linked) $(ocl_unlinked) $(ocl_cases)
NATIVE_TESTS += $(addprefix selftests/shim/opencl/,binaries.sh loader.sh \
	piglit-local.sh reference.sh) $(ocl_out)/late
GUEST_TESTS += $(ocl_cases) selftests/shim/opencl/clients.sh
SLOW_GUEST_TESTS += $(addprefix selftests/shim/opencl/,ffmpeg.sh \
	ffmpeg-chain.sh piglit.sh)

$(call objects,selftests/shim/opencl/portable.c): XS_CPPFLAGS += -Ilib/include
$(ocl_out)/portable: $(O)/lib/libxsched.so
$(ocl_out)/portable: private LDLIBS += -lOpenCL -ldl -pthread
$(ocl_out)/portable: private LDFLAGS += -rdynamic $(call rpath,lib)

SELFTEST_PROGS += $(ocl_out)/portable $(ocl_out)/libvendor.so
NATIVE_TESTS += $(addprefix selftests/shim/opencl/,runtimes.sh signals.sh)

ocl_cut := $(addprefix $(ocl_out)/cut/,events launches lifetimes transfers whole)

$(ocl_out)/cut/libmeter.so: $(call objects,selftests/shim/opencl/cut/meter.c)
	$(link) -shared -Wl,-soname,$(@F)

$(ocl_cut): $(call objects,selftests/shim/opencl/cut/rig.c) \
	$(O)/lib/libshimopencl.so $(O)/lib/libxsched.so $(ocl_out)/cut/libmeter.so
$(ocl_cut): private LDLIBS += -lOpenCL -ldl -pthread
$(ocl_cut): private LDFLAGS += -Wl,--no-as-needed -rdynamic \
	$(call rpath,lib selftests/shim/opencl/cut)
$(ocl_out)/cut/sources: $(call objects,$(addprefix lib/shim/opencl/cut/, \
	scan.c source.c))

SELFTEST_PROGS += $(ocl_cut) $(ocl_out)/cut/sources
NATIVE_TESTS += $(ocl_cut) $(ocl_out)/cut/sources
SLOW_NATIVE_TESTS += $(addprefix selftests/shim/opencl/cut/,geometries.sh \
	programs.sh)
