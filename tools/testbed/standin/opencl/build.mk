# SPDX-License-Identifier: GPL-2.0-only OR MIT

late_layer := $(O)/tools/testbed/standin/opencl/liblate.so

$(late_layer): $(call objects,tools/testbed/standin/opencl/late.c)
	$(link) -shared -pthread -Wl,-soname,$(@F),-z,defs
