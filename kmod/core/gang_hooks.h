/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * All that the rest of the core knows of gangs. gang/gang.h has their rules.
 */
#ifndef XS_CORE_GANG_HOOKS_H
#define XS_CORE_GANG_HOOKS_H

#include "sched.h"

/**
 * struct xs_gang_terms - what a queue's gang adds to the terms of its grant
 * @stretch_ns: the device time that it may have before its turn ends
 * @restrained: someone may want the gang off one of its devices
 * @stepwise: each batch is one command, so that it does not overtake its peers
 * @borrowed: its last grant did not come from the device's policy
 * @may_append: it may launch behind its own work, which stands still
 */
struct xs_gang_terms {
	u64 stretch_ns;
	bool restrained;
	bool stepwise;
	bool borrowed;
	bool may_append;
};

/* The gang that decides for a queue, or NULL. */
static inline struct xs_gang *xs_gang_of(const struct xs_queue *q)
{
	return q->process->gang;
}

/* For a queue of a gang. */
bool xs_gang_lets_compete(const struct xs_queue *q);
struct xs_gang_terms xs_gang_terms(const struct xs_queue *q);
void xs_gang_drop_work(const struct xs_queue *q);

void xs_gang_touch(struct xs_gang *gang);
void xs_gangs_touch(struct xs_sched *sched);
void xs_gangs_decide(struct xs_sched *sched);

#endif /* XS_CORE_GANG_HOOKS_H */
