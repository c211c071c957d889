# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += ascend
$(call runtime_programs,ascend): $(patsubst \
	%,$(O)/tools/testbed/standin/cann/lib%.so, \
	ascendcl acl_rt runtime)
$(call runtime_programs,ascend): private LDFLAGS += -Wl,--no-as-needed \
	$(call runtime_rpath,cann)
