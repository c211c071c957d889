# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The xsched command.

# Under PREFIX: the link by which shims.c finds LIBDIR.
LIBDIR_LINK := libexec/xsched/lib

TOOL_OBJS := $(call objects,$(wildcard tools/xsched/*.c))
SETTINGS_OBJS := $(call objects,lib/parse.c lib/settings.c) $(CORE_OBJS)

$(O)/bin/xsched: $(TOOL_OBJS) $(SETTINGS_OBJS)
	$(link) -ljson-c

.PHONY: install-tool
all: $(O)/bin/xsched
install: install-tool

install-tool: $(O)/bin/xsched
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/xsched"
	install -D -m 644 Documentation/man/xsched.8 \
		"$(DESTDIR)$(PREFIX)/share/man/man8/xsched.8"
	install -d "$(DESTDIR)$(PREFIX)/$(dir $(LIBDIR_LINK))"
	ln -sfnr "$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(PREFIX)/$(LIBDIR_LINK)"
