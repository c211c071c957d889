/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_POLICIES_H
#define XS_OBJECT_POLICIES_H

#include "kmod/policy/policy.h"

#define XS_POLICY_NAME_SIZE 28

extern const struct xs_policy *xs_default_policy, *xs_default_builtin;
const struct xs_policy *xs_policy_lookup(const char *name);
int xs_policies_list(char *buf, size_t size);
void xs_default_policy_drop(const struct xs_policy *policy);

#endif /* XS_OBJECT_POLICIES_H */
