# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/standin/levelzero/libze_standin.so: \
		$(call objects,$(wildcard selftests/standin/levelzero/*.c)) \
		$(O)/selftests/vaccel/libvaccel.so
	$(link) -shared -pthread -Wl,-soname,$(@F),-Bsymbolic,-z,defs \
		-Wl,-rpath,'$$ORIGIN/../../vaccel'
