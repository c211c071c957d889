# SPDX-License-Identifier: GPL-2.0-only OR MIT

vaccel_out := $(O)/tools/testbed/vaccel

$(vaccel_out)/libvaccel.so: $(call objects,$(patsubst \
	%,tools/testbed/vaccel/%.c, \
		comm host libvaccel load memory record reduce))
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs
