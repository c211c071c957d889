# SPDX-License-Identifier: GPL-2.0-only OR MIT

SELFTEST_PROGS += $(addprefix $(O)/selftests/cli/, \
	keys settings raw_queues opencl_queues tenant)
NATIVE_TESTS += $(O)/selftests/cli/settings selftests/cli/command.sh \
	selftests/cli/install.sh selftests/cli/keys.sh selftests/cli/tenant.sh
GUEST_TESTS += $(addprefix selftests/cli/,queues.sh shim.sh)
SLOW_GUEST_TESTS += $(addprefix selftests/cli/,examples.sh policy.sh x11.sh)

$(O)/selftests/cli/settings: $(SETTINGS_OBJS)
$(O)/selftests/cli/keys: $(call objects,lib/config/parse.c \
	lib/shim/common/key.c \
	$(addprefix tools/xsched/,key.c report.c))
$(O)/selftests/cli/tenant: $(call objects,lib/config/parse.c \
	$(addprefix tools/xsched/,tenant.c report.c))
$(O)/selftests/cli/raw_queues: $(call objects,tools/testbed/raw/client.c)
$(O)/selftests/cli/opencl_queues: LDLIBS += -lOpenCL

# Rows of its tables leave out the fields that are zero.
$(O)/obj/selftests/cli/settings.o: WARNINGS += -Wno-missing-field-initializers
