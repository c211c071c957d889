# SPDX-License-Identifier: GPL-2.0-only OR MIT

vpi_out := $(O)/tools/testbed/standin/vpi

$(vpi_out)/libnvvpi.so: $(call objects,tools/testbed/standin/vpi/vpi.c) \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link_standin)
