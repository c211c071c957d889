# SPDX-License-Identifier: GPL-2.0-only OR MIT

cudla_out := $(O)/selftests/standin/cudla
CUDLA_LIBS := $(patsubst %,$(cudla_out)/lib%.so.1,cudla cuda nvscisync)

$(CUDLA_LIBS): $(cudla_out)/lib%.so.1: $(O)/obj/selftests/standin/cudla/%.o \
		$(O)/selftests/vaccel/libvaccel.so
	$(link_standin)
