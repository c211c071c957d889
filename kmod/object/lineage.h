/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_LINEAGE_H
#define XS_OBJECT_LINEAGE_H

#include <linux/uidgid.h>

#include "uapi/xsched.h"

struct pid;

bool xs_lineage_includes(const struct pid *ancestor, struct pid *pid);
int xs_lineage_record(struct pid *ancestor, const struct xsched_hints *hints,
		      bool privileged);
u64 xs_lineage_inherit(struct pid *pid, kuid_t uid, bool privileged,
		       struct xsched_hints *hints);
void xs_lineages_exit(void);

#endif /* XS_OBJECT_LINEAGE_H */
