# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The server that stands in for the module. Like the libraries, it needs nothing
# but a C compiler and its library.

$(O)/bin/xsched-server: $(call objects,$(wildcard tools/server/*.c \
		lib/config/*.c lib/host/*.c)) $(SOCKET_OBJS) $(CORE_OBJS)
	$(link)

libs: $(O)/bin/xsched-server

.PHONY: install-server
install: install-server
install-server: $(O)/bin/xsched-server
	install -D -m 755 -t '$(DESTDIR)$(PREFIX)/bin' $<
