# SPDX-License-Identifier: GPL-2.0-only OR MIT

vta_out := $(O)/tools/testbed/standin/vta

$(vta_out)/libvta.so: $(call objects,tools/testbed/standin/vta/vta.c) \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link_standin)
