# SPDX-License-Identifier: GPL-2.0-only OR MIT

hip_objects := $(call objects,$(wildcard selftests/standin/hip/*.c))
# All that is compiled against AMD's own headers.
hip_users := $(hip_objects) \
	$(call objects,selftests/runtimes/hip.c $(wildcard selftests/hip/*.c))

$(XSCHED_CACHE)/hip/.done:
	@tools/vm/fetch hip

$(hip_users): XS_CPPFLAGS += -isystem $(XSCHED_CACHE)/hip/usr/include
$(hip_users): | $(XSCHED_CACHE)/hip/.done

$(O)/selftests/standin/hip/libamdhip64.so: $(hip_objects) \
		$(O)/selftests/vaccel/libvaccel.so
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs \
		-Wl,-rpath,'$$ORIGIN/../../vaccel'
