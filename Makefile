# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# User space. The module is built by Kbuild: make -C KDIR M=$PWD modules

O ?= build
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*define XS_VERSION "\(.*\)"/\1/p' \
	tools/xsched/main.c)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wshadow -Wformat=2 \
	-Wmissing-prototypes -Wstrict-prototypes $(if $(WERROR),-Werror)
XS_CPPFLAGS = -I. -D_GNU_SOURCE $(CPPFLAGS)
XS_CFLAGS = -std=gnu11 -fPIC -fvisibility=hidden $(WARNINGS) $(CFLAGS)

# $(call say,TAG) starts a recipe line; V=1 shows the whole command instead.
say = @mkdir -p $(@D); $(if $(V),set -x,printf '  %-7s %s\n' $(1) $@);
objects = $(patsubst %,$(O)/obj/%.o,$(basename $(1)))
# $(call rpath,FOLDER...) lets the target find libraries in these folders of
# $(O), wherever $(O) is moved to.
rpath = $(foreach to,$(1),-Wl,-rpath,'$$ORIGIN/$(shell \
	realpath -sm --relative-to=$(@D) $(O)/$(to))')
link = $(call say,LD) $(CC) $(XS_CFLAGS) $(LDFLAGS) -o $@ \
	$(filter %.o,$^) $(filter %.so,$^) $(LDLIBS)

.PHONY: all install clean
.DELETE_ON_ERROR:
.SECONDARY:
all:

$(O)/obj/%.o: %.c
	$(call say,CC) $(CC) $(XS_CPPFLAGS) $(XS_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/obj/%.o: %.S
	$(call say,AS) $(CC) $(XS_CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(O)

include $(wildcard lib/build.mk tools/*/build.mk selftests/build.mk)
-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)
