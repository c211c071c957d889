# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What other programs are built with, and XSched's names for it all.

HAL_NAMES := $(patsubst lib/include/xsched/%/hal.h,%, \
	$(wildcard lib/include/xsched/*/hal.h))
LINK_NAMES := libpreempt.so $(HAL_NAMES:%=libhal%.so)
FRONTS := $(O)/bin/xcli $(O)/bin/xserver
PYTHON_MODULE := $(patsubst lib/api/%,$(O)/lib/%, \
	$(wildcard lib/api/python/xsched/*.py) lib/api/python/xsched/py.typed)

$(LINK_NAMES:%=$(O)/lib/%): | $(O)/lib/$(SONAME)
	$(call say,LINK) ln -sf $(SONAME) $@
$(FRONTS): $(O)/bin/%: tools/compat/%
	$(call say,COPY) install $< $@
$(PYTHON_MODULE): $(O)/lib/%: lib/api/%
	$(call say,COPY) cp $< $@

all: $(LINK_NAMES:%=$(O)/lib/%) $(FRONTS) $(PYTHON_MODULE)

# $(call configure,FILE,FOLDER) fills in FILE.in, and installs it under LIBDIR.
# Paths are relative to LIBDIR, so that the tree can move.
configure = install -d '$(DESTDIR)$(LIBDIR)/$(2)' && \
	prefix=$$(realpath -ms --relative-to='$(LIBDIR)' '$(PREFIX)/') && \
	sed -e "s|@PREFIX@|$$prefix|" -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@RUNTIMES@|$(HAL_NAMES)|' -e 's|@SONAME@|$(SONAME)|' \
		tools/compat/$(1).in | \
	install -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/$(2)/$(1)'

# XSched's instructions give CMake LIBDIR as the prefix, hence the last link.
.PHONY: install-compat
install: install-compat
install-compat:
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(FRONTS:$(O)/bin/%=tools/compat/%)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)/python/xsched' \
		$(PYTHON_MODULE:$(O)/lib/%=lib/api/%)
	for name in $(LINK_NAMES); do \
		ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)'/$$name || exit; \
	done
	$(call configure,xsched.pc,pkgconfig)
	$(call configure,XSchedConfig.cmake,cmake/XSched)
	$(call configure,XSchedConfigVersion.cmake,cmake/XSched)
	install -d '$(DESTDIR)$(LIBDIR)/xsched'
	ln -sfn ../cmake/XSched '$(DESTDIR)$(LIBDIR)/xsched/cmake'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/xsched/examples' \
		$(wildcard Documentation/examples/*.c Documentation/examples/*.py)

# Only lint compiles the examples here.
$(O)/obj/Documentation/examples/%.o: XS_CPPFLAGS += -Ilib/include
