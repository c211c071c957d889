# SPDX-License-Identifier: GPL-2.0-only OR MIT

link_standin = $(link) -shared -Wl,-soname,$(@F),-z,defs \
	-Wl,-rpath,'$$ORIGIN:$$ORIGIN/../../vaccel'

include $(wildcard tools/testbed/standin/*/build.mk)
