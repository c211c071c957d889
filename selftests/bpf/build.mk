# SPDX-License-Identifier: GPL-2.0-only OR MIT

BPF_TESTS := $(addprefix $(O)/selftests/bpf/,calls eject examples race)
BPF_MISTAKES := writes_priority writes_past_data writes_task reads_past_end \
	sleeps no_rank timeout flags name nonsense
REFUSED_POLICIES := $(BPF_MISTAKES:%=$(O)/selftests/bpf/refused-%.bpf.o)

$(BPF_TESTS): $(call objects,selftests/lib/client.c)
$(BPF_TESTS): private LDLIBS += $(LIBBPF_LIBS)
$(O)/selftests/bpf/eject: $(call objects,selftests/telemetry/link.c)
$(O)/selftests/bpf/eject: private LDLIBS += \
	$(shell pkg-config --libs libnl-genl-3.0)
$(O)/obj/selftests/bpf/%.o: XS_CPPFLAGS += $(LIBBPF_CPPFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags libnl-genl-3.0))

# The harness defines each fixture's functions without a prototype.
$(O)/obj/selftests/bpf/%.o: WARNINGS += -Wno-missing-prototypes

$(call objects,$(wildcard selftests/bpf/*.bpf.c)): $(O)/obj/%.o: %.c
	$(compile_bpf)

$(O)/obj/selftests/bpf/refused-%.bpf.o: BPF_CPPFLAGS = -DMISTAKE_$*
$(REFUSED_POLICIES:$(O)/%=$(O)/obj/%): \
$(O)/obj/selftests/bpf/refused-%.bpf.o: selftests/bpf/refused.bpf.c
	$(compile_bpf)

BPF_TEST_POLICIES := $(O)/selftests/bpf/probe.bpf.o $(REFUSED_POLICIES)
$(BPF_TEST_POLICIES): $(O)/%: $(O)/obj/%
	$(call say,COPY) cp $< $@

.PHONY: bpf-tests
bpf-tests: $(BPF_TESTS) $(BPF_TEST_POLICIES)

SELFTEST_PROGS += $(BPF_TESTS) $(BPF_TEST_POLICIES)
NATIVE_TESTS += selftests/bpf/build.sh
GUEST_TESTS += $(BPF_TESTS)
GUEST_TESTS_ALL_KERNELS += selftests/bpf/command.sh
SLOW_GUEST_TESTS += selftests/bpf/refusals.sh
