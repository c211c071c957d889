# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += cudla cudla-standalone
cudla_programs := $(call runtime_programs,cudla) \
	$(call runtime_programs,cudla-standalone)
cudla_libs := $(patsubst %,$(O)/tools/testbed/standin/cudla/lib%.so.1, \
	cudla cuda nvscisync)

$(cudla_programs): $(cudla_libs)
$(cudla_programs): private LDLIBS += -Wl,--no-as-needed $(cudla_libs)
$(cudla_programs): private LDFLAGS += $(call runtime_rpath,cudla)
