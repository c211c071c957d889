# SPDX-License-Identifier: GPL-2.0-only OR MIT

cudla_out := $(O)/tools/testbed/standin/cudla
CUDLA_LIBS := $(patsubst %,$(cudla_out)/lib%.so.1,cudla cuda nvscisync)

$(CUDLA_LIBS): $(cudla_out)/lib%.so.1: \
	$(O)/obj/tools/testbed/standin/cudla/%.o \
		$(O)/tools/testbed/vaccel/libvaccel.so
	$(link_standin)
