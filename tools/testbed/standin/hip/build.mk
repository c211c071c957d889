# SPDX-License-Identifier: GPL-2.0-only OR MIT

HIP_CPPFLAGS := -isystem $(XSCHED_CACHE)/hip/usr/include
hip_objects := $(call objects,$(wildcard tools/testbed/standin/hip/*.c))
# What is compiled against AMD's own headers.
hip_users := $(hip_objects) $(call objects,tools/testbed/adapters/hip.c)

$(XSCHED_CACHE)/hip/.done:
	@tools/vm/fetch hip

$(hip_users): XS_CPPFLAGS += $(HIP_CPPFLAGS)
$(hip_users): | $(XSCHED_CACHE)/hip/.done

$(O)/tools/testbed/standin/hip/libamdhip64.so: $(hip_objects) \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs \
		-Wl,-rpath,'$$ORIGIN/../../vaccel'
