// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The list of built-in policies.
 */
#include "policy.h"

static const struct xs_policy *const policies[] = {
	&xs_policy_hpf,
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
