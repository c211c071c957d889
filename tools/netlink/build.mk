# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The generated files are committed, so that no build needs Python.

.PHONY: netlink
netlink:
	@tools/netlink/generate.py
