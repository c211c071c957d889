# SPDX-License-Identifier: GPL-2.0-only OR MIT

BPF_TESTS := $(addprefix $(O)/selftests/module/bpf/,calls eject examples race)
BPF_MISTAKES := writes_priority writes_past_data writes_task reads_past_end \
	sleeps no_rank timeout flags name nonsense
REFUSED_POLICIES := $(BPF_MISTAKES:%=$(O)/selftests/module/bpf/refused-%.bpf.o)

$(BPF_TESTS): $(call objects,tools/testbed/raw/client.c)
$(BPF_TESTS): private LDLIBS += $(LIBBPF_LIBS)
$(O)/selftests/module/bpf/eject: \
	$(call objects,selftests/module/telemetry/link.c)
$(O)/selftests/module/bpf/eject: private LDLIBS += \
	$(shell pkg-config --libs libnl-genl-3.0)
$(O)/obj/selftests/module/bpf/%.o: XS_CPPFLAGS += $(LIBBPF_CPPFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/module/bpf/%.o: WARNINGS += -Wno-missing-prototypes

$(call objects,$(wildcard selftests/module/bpf/*.bpf.c)): $(O)/obj/%.o: %.c
	$(compile_bpf)

$(O)/obj/selftests/module/bpf/refused-%.bpf.o: BPF_CPPFLAGS = -DMISTAKE_$*
$(REFUSED_POLICIES:$(O)/%=$(O)/obj/%): \
$(O)/obj/selftests/module/bpf/refused-%.bpf.o: \
	selftests/module/bpf/refused.bpf.c
	$(compile_bpf)

BPF_TEST_POLICIES := $(O)/selftests/module/bpf/probe.bpf.o $(REFUSED_POLICIES)
$(BPF_TEST_POLICIES): $(O)/%: $(O)/obj/%
	$(call say,COPY) cp $< $@

.PHONY: bpf-tests
bpf-tests: $(BPF_TESTS) $(BPF_TEST_POLICIES)

SELFTEST_PROGS += $(BPF_TESTS) $(BPF_TEST_POLICIES)
NATIVE_TESTS += selftests/module/bpf/build.sh
GUEST_TESTS += $(BPF_TESTS)
GUEST_TESTS_ALL_KERNELS += selftests/module/bpf/command.sh
SLOW_GUEST_TESTS += selftests/module/bpf/refusals.sh
