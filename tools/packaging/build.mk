# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# What installs xsched into a system, and takes it out again.

KVER ?= $(shell uname -r)
DKMS_DIR = $(DESTDIR)/usr/src/xsched-$(VERSION)

.PHONY: install-hooks install-units install-module install-dkms deb
install: install-hooks install-units
install-hooks:
	install -D -m 755 -t '$(DESTDIR)$(PREFIX)/libexec/xsched' \
		tools/packaging/cdi-spec tools/packaging/slurm-hook \
		$(addprefix tools/packaging/kubernetes/,kubernetes-node \
		containerd-handler oci-runtime)
	install -m 644 -t '$(DESTDIR)$(PREFIX)/libexec/xsched' \
		tools/packaging/container.sh
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/xsched' \
		tools/packaging/kubernetes/kubernetes.yaml

install-units:
	install -D -m 644 \
		-t '$(DESTDIR)$(PREFIX)/share/doc/xsched/examples/service' \
		Documentation/examples/service/*

define install_rules
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/udev/rules.d' \
		tools/packaging/60-xsched.rules
	install -D -m 644 tools/packaging/modules-load.conf \
		'$(DESTDIR)$(PREFIX)/lib/modules-load.d/xsched.conf'
endef

depmod = $(if $(DESTDIR),,depmod $(KVER))

# Users who install into a DESTDIR seldom have modinfo on their path.
install-module: export PATH := $(PATH):/usr/sbin:/sbin
install-module:
	@modinfo -F vermagic ./xsched.ko | cut -d ' ' -f 1 | \
		grep -qFx '$(KVER)' || { echo >&2 \
		'xsched.ko is not built for $(KVER); run:' \
		'make -C /lib/modules/$(KVER)/build M=$$PWD modules'; \
		exit 1; }
	install -D -m 644 -t '$(DESTDIR)/lib/modules/$(KVER)/updates' \
		xsched.ko
	$(install_rules)
	$(depmod)

install-dkms:
	$(install_rules)
	find Kbuild kmod/ uapi/ \( -name Kbuild -o -name '*.[ch]' -o \
		-name '*.mk' \) -exec sh -c 'for file; do \
		install -D -m 644 "$$file" "$$0/$$file" || exit; done' \
		'$(DKMS_DIR)' {} +
	sed 's/@VERSION@/$(VERSION)/' tools/packaging/dkms.conf | \
		install -m 644 /dev/stdin '$(DKMS_DIR)/dkms.conf'

.PHONY: uninstall uninstall-module uninstall-dkms
uninstall uninstall-module uninstall-dkms:
	@stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && \
		$(MAKE) -s $(@:un%=%) DESTDIR="$$stage" && \
		tools/packaging/unstage "$$stage" '$(DESTDIR)'
	$(if $(filter %-module,$@),$(depmod))

deb:
	@tools/packaging/mkdeb $(VERSION) '$(O)/deb'
