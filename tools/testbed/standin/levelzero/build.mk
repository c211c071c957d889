# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/tools/testbed/standin/levelzero/libze_standin.so: \
		$(call objects,$(wildcard tools/testbed/standin/levelzero/*.c)) \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs \
		-Wl,-rpath,'$$ORIGIN/../../vaccel'
