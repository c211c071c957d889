/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The rule for hints that are set for a process and all its descendants: a
 * process gets each hint from the latest call that named it or an ancestor.
 * The host keeps the hints of each process that was named, and knows parents.
 */
#ifndef XS_CORE_LINEAGE_H
#define XS_CORE_LINEAGE_H

#include "hints.h"

/**
 * struct xs_dated_hints - hints, with the order in which they were set
 * @hints: the hints
 * @call: for each hint, the number of the call that set it, or 0
 */
struct xs_dated_hints {
	struct xsched_hints hints;
	__u64 call[XSCHED_NR_HINTS];
};

/*
 * Moves @process from itself through the ancestors whose hints reach it.
 * @parent_of gives 0 or NULL for a process that has no parent.
 */
#define xs_for_each_ancestor(process, parent_of)                \
	for (int generation = 0;                                \
	     (process) && generation <= XSCHED_GENERATIONS_MAX; \
	     generation++, (process) = parent_of(process))

/* @call must be above that of every earlier call, and above 0. */
static inline void xs_dated_hints_set(struct xs_dated_hints *dated,
				      const struct xsched_hints *hints,
				      __u64 call)
{
	xs_hints_merge(&dated->hints, hints);
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (hints->mask & XSCHED_HINT_BIT(i))
			dated->call[i] = call;
	}
}

/* Takes the hints that @from has had set later, and returns their mask. */
static inline __u64 xs_dated_hints_inherit(struct xs_dated_hints *to,
					   const struct xs_dated_hints *from)
{
	__u64 taken = 0;

	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (from->call[i] <= to->call[i])
			continue;
		xs_hints_put(&to->hints, i, from->hints.value[i]);
		to->call[i] = from->call[i];
		taken |= XSCHED_HINT_BIT(i);
	}
	return taken;
}

#endif /* XS_CORE_LINEAGE_H */
