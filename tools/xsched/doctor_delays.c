// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor: whose long commands delay urgent work, and why they run whole.
 */
#include "doctor.h"
#include "table.h"

/* A drain is worth a note if it takes this many times preempt_us on average. */
#define LONG_DRAIN_BUDGETS 4

#define SHORTEN "have the program submit shorter commands"

/**
 * struct whole - the words for an &enum xsched_whole
 * @name: in JSON
 * @why: ends "its commands are not cut, because"
 * @fix: what a user can do, or NULL for SHORTEN
 */
struct whole {
	const char *name;
	const char *why;
	const char *fix;
};

static const struct whole wholes[] = {
	[XSCHED_WHOLE_NONE] = {
		.name = "none",
	},
	[XSCHED_WHOLE_OFF] = {
		.name = "off",
		.why = "XSCHED_CUT is off",
		.fix = "start it without that variable",
	},
	[XSCHED_WHOLE_RUNTIME] = {
		.name = "runtime",
		.why = "xsched cannot cut commands of that sort in that runtime",
	},
	[XSCHED_WHOLE_UNTIMED] = {
		.name = "untimed",
		.why = "they were not known to be long, or there was no rival, when they were submitted",
		.fix = "start the urgent program earlier",
	},
	[XSCHED_WHOLE_FEW_GROUPS] = {
		.name = "few-groups",
		.why = "the device holds most of their work-groups at once",
		.fix = "have the program use more and shorter work-groups",
	},
	[XSCHED_WHOLE_NOT_READY] = {
		.name = "not-ready",
		.why = "the code for their pieces was still being built",
		.fix = "wait until that is done",
	},
	[XSCHED_WHOLE_NO_SOURCE] = {
		.name = "no-source",
		.why = "their code came as a binary",
		.fix = "have the program build from source, as by clearing its cache",
	},
	[XSCHED_WHOLE_FEATURE] = {
		.name = "feature",
		.why = "they use a feature that pieces would disturb",
	},
	[XSCHED_WHOLE_RENDER_PASS] = {
		.name = "render-pass",
		.why = "they are inside a render pass, a query or the like",
	},
	[XSCHED_WHOLE_INDIRECT] = {
		.name = "indirect",
		.why = "only the device knows their size",
	},
	[XSCHED_WHOLE_UNKNOWN_COMMAND] = {
		.name = "unknown-command",
		.why = "their buffer has a command that xsched does not know",
	},
	[XSCHED_WHOLE_FAILED] = {
		.name = "failed",
		.why = "the runtime refused something that pieces need",
	},
	[XSCHED_WHOLE_SHARED] = {
		.name = "shared",
		.why = "another thread was submitting to their queue",
	},
};

_Static_assert(sizeof(wholes) == XSCHED_NR_WHOLE * sizeof(*wholes),
	       "each reason needs its words");

/* The number comes from a program's own library, which may be newer. */
static const struct whole *whole_of(__u32 reason)
{
	static const struct whole unknown = { .name = "unknown" };

	return reason < XSCHED_NR_WHOLE ? &wholes[reason] : &unknown;
}

const char *whole_name(__u32 reason)
{
	return whole_of(reason)->name;
}

static bool is_long(const struct device *d, __u64 total_ns, __u64 times)
{
	return total_ns / (times ?: 1) >
	       LONG_DRAIN_BUDGETS * NSEC_PER_USEC * d->preempt_us;
}

static void name_culprit(const struct queue *q)
{
	const struct whole *whole = whole_of(q->whole);
	const struct xsched_info *info = &q->info;

	finding(VERDICT_NOTE, "delay",
		"%d (%s) delays more urgent work on %s, by %s for each preemption%s%s",
		info->pid, info->comm, info->key,
		time_text((double)q->delaying_ns / (info->preemptions ?: 1)),
		whole->why ? ". Its commands are not cut, because " : "",
		whole->why ?: "");
	advise("%s", whole->fix ?: SHORTEN);
}

static __u64 count_grants(const struct queue *q)
{
	__u64 grants = 0;

	for (int i = 0; i < XSCHED_WAIT_BUCKETS; i++)
		grants += q->waits[i];
	return grants;
}

void check_delays(const struct snapshot *snapshot, const struct device *d)
{
	const struct queue *victim = NULL;
	bool named = false;

	for (size_t i = 0; i < snapshot->nr_queues; i++) {
		const struct queue *q = &snapshot->queues[i];

		if (q->info.device != d->index)
			continue;
		if (is_long(d, q->delayed_ns, count_grants(q)))
			victim = q;
		if (is_long(d, q->delaying_ns, q->info.preemptions)) {
			name_culprit(q);
			named = true;
		}
	}
	if (!victim || named)
		return;
	finding(VERDICT_NOTE, "delay",
		"%d (%s) has spent %s on %s behind long commands, of a program that has ended or is not yours",
		victim->info.pid, victim->info.comm,
		time_text((double)victim->delayed_ns), d->key);
	advise("run 'xsched doctor' as root while it happens");
}
