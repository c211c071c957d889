/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Compares a shim's own declarations with a vendor's, as it is compiled. */
#ifndef SELFTESTS_LAYOUT_H
#define SELFTESTS_LAYOUT_H

#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((ours) == (theirs), #ours)
#define SAME_SIZE(ours, theirs) SAME(sizeof(struct ours), sizeof(theirs))
#define SAME_FIELD(ours, field, theirs, their_field) \
	SAME(offsetof(struct ours, field), offsetof(theirs, their_field))

#endif /* SELFTESTS_LAYOUT_H */
