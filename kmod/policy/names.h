/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POLICY_NAMES_H
#define XS_POLICY_NAMES_H

/* The name of each built-in policy in turn, and then NULL. */
const char *xs_policy_name(unsigned int index);

#endif /* XS_POLICY_NAMES_H */
