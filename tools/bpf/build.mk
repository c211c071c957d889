# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Where libbpf comes from, and the example policies. Both are left out if what
# they need is missing, or with LIBBPF=no.

PKG_CONFIG ?= pkg-config
CLANG ?= clang
XSCHED_CACHE ?= $(HOME)/.cache/xsched

# The link remembers the cache for "sudo make install", whose HOME differs.
CACHED_LIBBPF := $(firstword $(realpath $(addsuffix \
	/libbpf/lib/$(shell $(CC) -dumpmachine)/libbpf.a,$(XSCHED_CACHE) $(O))))
CACHED_LIBBPF_TOP := $(abspath $(dir $(CACHED_LIBBPF))../..)
has_package = $(shell $(PKG_CONFIG) --exists '$(1)' 2>/dev/null && echo 1)

ifeq ($(LIBBPF),no)
LIBBPF_LIBS :=
else ifneq ($(call has_package,libbpf >= 1.4),)
LIBBPF_CPPFLAGS := $(shell $(PKG_CONFIG) --cflags libbpf)
LIBBPF_LIBS := $(shell $(PKG_CONFIG) --libs libbpf)
else ifneq ($(and $(CACHED_LIBBPF),$(call has_package,libelf zlib)),)
LIBBPF_CPPFLAGS := -isystem $(CACHED_LIBBPF_TOP)/include
LIBBPF_LIBS := $(CACHED_LIBBPF) $(shell $(PKG_CONFIG) --libs libelf zlib)

$(O)/bin/xsched: | $(O)/libbpf
$(O)/libbpf:
	$(call say,LINK) ln -sfn $(CACHED_LIBBPF_TOP) $@
endif

# The last folder has asm/types.h, on Debian.
compile_bpf = $(call say,BPF) $(CLANG) -target bpf -O2 -g -Wall \
	$(if $(WERROR),-Werror) -fdebug-prefix-map=$(CURDIR)=. -I. \
	$(LIBBPF_CPPFLAGS) -idirafter /usr/include/$(shell $(CC) -print-multiarch) \
	$(BPF_CPPFLAGS) -MMD -MP -c -o $@ $<

EXAMPLE_SOURCES := $(wildcard tools/bpf/*.bpf.c)
HAVE_BPF := $(and $(LIBBPF_LIBS), \
	$(shell $(CLANG) --print-targets 2>/dev/null | grep -w bpf))
BPF_EXAMPLES := $(if $(HAVE_BPF),$(EXAMPLE_SOURCES:tools/%.c=$(O)/%.o))

$(call objects,$(EXAMPLE_SOURCES)): $(O)/obj/%.o: %.c
	$(compile_bpf)

$(O)/bpf/%.bpf.o: $(O)/obj/tools/bpf/%.bpf.o
	$(call say,COPY) cp $< $@

.PHONY: bpf-examples install-bpf
all: bpf-examples
bpf-examples: $(BPF_EXAMPLES)

install: install-bpf
install-bpf: $(BPF_EXAMPLES)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/xsched/bpf' \
		$(BPF_EXAMPLES) $(EXAMPLE_SOURCES)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include/xsched' \
		tools/bpf/policy.bpf.h
