# SPDX-License-Identifier: GPL-2.0-only OR MIT

FUZZ := $(O)/selftests/robustness/fuzz

$(FUZZ)/interfaces: \
	$(call objects,$(wildcard selftests/robustness/fuzz/module/*.c) \
		kmod/core/hints.c)
	$(link)
$(FUZZ)/faults: $(call objects,selftests/robustness/fuzz/pages.c)
$(FUZZ)/interfaces $(FUZZ)/faults: \
	$(call objects,selftests/robustness/fuzz/guest.c \
	selftests/robustness/fuzz/policies.c tools/testbed/raw/client.c \
	selftests/module/telemetry/link.c)
$(FUZZ)/interfaces $(FUZZ)/faults: private LDLIBS += -pthread $(LIBBPF_LIBS) \
	$(shell pkg-config --libs libnl-genl-3.0)
$(O)/obj/selftests/robustness/fuzz/%.o $(O)/obj/libfuzzer/%.o: XS_CPPFLAGS += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0 json-c))
$(O)/obj/selftests/robustness/fuzz/policies.o: XS_CPPFLAGS += $(LIBBPF_CPPFLAGS)
$(FUZZ)/interfaces $(FUZZ)/faults: | $(BPF_EXAMPLES)

# Rows of its table leave out the fields that are zero.
$(O)/obj/selftests/robustness/fuzz/faults.o: WARNINGS += \
	-Wno-missing-field-initializers

FUZZ_CC ?= clang-14
FUZZ_FLAGS := -std=gnu11 -O1 -g -ffunction-sections \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
PARSER_SOURCES := $(wildcard selftests/robustness/fuzz/parsers/*.c)
PARSER_TARGETS := $(PARSER_SOURCES:%.c=$(O)/%)
instrumented = $(patsubst $(O)/obj/%,$(O)/obj/libfuzzer/%,$(1))

$(O)/obj/libfuzzer/%.o: %.c
	$(call say,CC) $(FUZZ_CC) $(XS_CPPFLAGS) $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

# Where the kernel randomises addresses widely, a PIE collides with this ASan.
$(PARSER_TARGETS): $(O)/%: $(O)/obj/libfuzzer/%.o \
		$(call instrumented,$(call objects,lib/config/parse.c))
	$(call say,LD) $(FUZZ_CC) $(FUZZ_FLAGS) -no-pie \
		-Wl,--gc-sections,-z,start-stop-gc -o $@ $^ $(LDLIBS)

$(FUZZ)/parsers/settings $(FUZZ)/parsers/options: \
	$(call instrumented,$(SETTINGS_OBJS))
$(FUZZ)/parsers/options $(FUZZ)/parsers/json: \
	$(call instrumented,$(call objects,tools/xsched/report.c))
$(FUZZ)/parsers/options: \
	$(call instrumented,$(call objects,tools/xsched/options.c))
$(FUZZ)/parsers/options: private LDLIBS += -Wl,--wrap=exit
$(FUZZ)/parsers/json: \
	$(call instrumented,$(call objects,tools/xsched/json_out.c))
$(FUZZ)/parsers/json: private LDLIBS += $(shell pkg-config --libs json-c)
$(FUZZ)/parsers/rank_table: \
	$(call instrumented,$(call objects,lib/shim/ascend/job.c))

# The plain objects are for the compiler's warnings, and for clang-tidy.
SELFTEST_PROGS += $(FUZZ)/interfaces $(FUZZ)/faults $(PARSER_TARGETS) \
	$(call objects,$(PARSER_SOURCES))
NATIVE_TESTS += selftests/robustness/fuzz/parsers.sh
GUEST_TESTS += $(FUZZ)/interfaces
DEBUG_TESTS += $(FUZZ)/faults
