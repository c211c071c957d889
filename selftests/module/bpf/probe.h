/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the tests share with probe.bpf.c, in its variables.
 */
#ifndef SELFTESTS_BPF_PROBE_H
#define SELFTESTS_BPF_PROBE_H

#include "uapi/xsched_bpf.h"

/* A queue's XSCHED_HINT_THRESHOLD says which puppet it is. */
#define NR_PUPPETS 4
#define IMPATIENT_MS 100
#define LAST_WORD (XSCHED_BPF_DATA_WORDS - 1)

struct puppet {
	/* What the policy answers, and how long it takes to. */
	__s64 level;
	__u64 order;
	__u64 slice_ns;
	__u64 timer_ns;
	__u64 dawdle_ns;
	/* 1 to have every other level one lower. */
	__u64 wavers;

	/* What it has been told. It also counts ranks in data[0]. */
	__u64 ranks;
	__u64 readies;
	__u64 idles;
	__u64 hints;
	__u64 charged_ns;
	struct xsched_bpf_queue seen;
};

#endif /* SELFTESTS_BPF_PROBE_H */
