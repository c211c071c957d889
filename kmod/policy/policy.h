/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The built-in policies, and the pieces that they share.
 */
#ifndef XS_POLICY_POLICY_H
#define XS_POLICY_POLICY_H

#include "kmod/core/policy.h"
#include "names.h"

extern const struct xs_policy xs_policy_hpf, xs_policy_hhpf, xs_policy_chpf,
	xs_policy_up, xs_policy_pup, xs_policy_spup, xs_policy_kedf,
	xs_policy_lax, xs_policy_awf, xs_policy_cfs, xs_policy_mlfq,
	xs_policy_fair;

/* Pieces that policies share. */
void xs_attach_to_root(struct xs_queue *q);
void xs_attach_to_owner(struct xs_queue *q);
void xs_rank_at(struct xs_queue *q, s32 effective, s32 priority);
void xs_rank_by_priority(struct xs_queue *q);

const struct xs_policy *xs_policy_find(const char *name);

#endif /* XS_POLICY_POLICY_H */
