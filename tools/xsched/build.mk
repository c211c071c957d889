# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The xsched command.

# Under PREFIX: the link by which shims.c finds LIBDIR.
LIBDIR_LINK := libexec/xsched/lib

# tools/bpf/build.mk has looked for libbpf.
TOOL_OBJS := $(call objects,$(filter-out \
	%/loader_$(if $(LIBBPF_LIBS),none,libbpf).c,$(wildcard tools/xsched/*.c)) \
	lib/transport/announce.c) $(SOCKET_OBJS)
SETTINGS_OBJS := $(call objects,$(wildcard lib/config/*.c)) $(CORE_OBJS)

PKG_CONFIG ?= pkg-config
TOOL_PACKAGES := json-c libnl-genl-3.0 ncursesw

# As system headers, since their warnings are not ours to fix.
$(TOOL_OBJS): XS_CPPFLAGS += $(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags-only-I $(TOOL_PACKAGES)))

$(O)/obj/tools/xsched/loader_libbpf.o: XS_CPPFLAGS += $(LIBBPF_CPPFLAGS)

# Has the command linked again when libbpf comes or goes.
LIBBPF_STAMP := $(O)/obj/tools/xsched/libbpf.stamp
ifneq ($(file <$(LIBBPF_STAMP)),libbpf: $(LIBBPF_LIBS))
.PHONY: $(LIBBPF_STAMP)
endif
$(LIBBPF_STAMP):
	@mkdir -p $(@D); echo 'libbpf: $(LIBBPF_LIBS)' >$@

$(O)/bin/xsched: $(TOOL_OBJS) $(SETTINGS_OBJS) $(LIBBPF_STAMP)
	$(link) $$($(PKG_CONFIG) --libs $(TOOL_PACKAGES)) $(LIBBPF_LIBS) -ldl

.PHONY: install-tool
all: $(O)/bin/xsched
install: install-tool

install-tool: $(O)/bin/xsched
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/xsched"
	install -D -m 644 Documentation/man/xsched.8 \
		"$(DESTDIR)$(PREFIX)/share/man/man8/xsched.8"
	install -D -m 644 tools/xsched/completion.bash \
		"$(DESTDIR)$(PREFIX)/share/bash-completion/completions/xsched"
	install -d "$(DESTDIR)$(PREFIX)/$(dir $(LIBDIR_LINK))"
	ln -sfnr "$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(PREFIX)/$(LIBDIR_LINK)"
