// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The list of built-in policies.
 */
#include "policy.h"

/* In the order of XSched's XPolicyType, and then our own. */
static const struct xs_policy *const policies[] = {
	&xs_policy_hpf, &xs_policy_hhpf, &xs_policy_chpf, &xs_policy_up,
	&xs_policy_pup, &xs_policy_spup, &xs_policy_kedf, &xs_policy_lax,
	&xs_policy_awf, &xs_policy_cfs,	 &xs_policy_mlfq, &xs_policy_fair,
};

const char *xs_policy_name(unsigned int index)
{
	return index < ARRAY_SIZE(policies) ? policies[index]->name : NULL;
}

/* Takes the name in any letter case. Returns NULL if there is none such. */
const struct xs_policy *xs_policy_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		if (!strcasecmp(name, policies[i]->name))
			return policies[i];
	}
	return NULL;
}
