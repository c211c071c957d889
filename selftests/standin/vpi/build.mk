# SPDX-License-Identifier: GPL-2.0-only OR MIT

$(O)/selftests/standin/vpi/libnvvpi.so: \
		$(call objects,selftests/standin/vpi/vpi.c) \
		$(O)/selftests/vaccel/libvaccel.so
	$(link_standin)
