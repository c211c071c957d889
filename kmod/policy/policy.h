/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POLICY_POLICY_H
#define XS_POLICY_POLICY_H

#include "kmod/core/sched.h"
#include "names.h"

/**
 * struct xs_policy - a rule for who runs
 * @name: in lower case
 * @attach: links the queue's node, through any groups, to its domain's root
 * @rank: sets the level and order of the queue's node, when it competes
 */
struct xs_policy {
	const char *name;
	void (*attach)(struct xs_queue *q);
	void (*rank)(struct xs_queue *q);
};

extern const struct xs_policy xs_policy_hpf;

const struct xs_policy *xs_policy_find(const char *name);

#endif /* XS_POLICY_POLICY_H */
