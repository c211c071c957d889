# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The xsched command.

# Under PREFIX: the link by which shims.c finds LIBDIR.
LIBDIR_LINK := libexec/xsched/lib

TOOL_OBJS := $(call objects,$(wildcard tools/xsched/*.c))
SETTINGS_OBJS := $(call objects,lib/parse.c lib/settings.c) $(CORE_OBJS)

PKG_CONFIG ?= pkg-config
TOOL_PACKAGES := json-c libnl-genl-3.0 ncursesw

# As system headers, since their warnings are not ours to fix.
$(TOOL_OBJS): XS_CPPFLAGS += $(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags-only-I $(TOOL_PACKAGES)))

$(O)/bin/xsched: $(TOOL_OBJS) $(SETTINGS_OBJS)
	$(link) $$($(PKG_CONFIG) --libs $(TOOL_PACKAGES)) -ldl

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
