/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A library beside CANN's own, whose name the shim does not know. */
#ifndef ASCEND_VENDOR_H
#define ASCEND_VENDOR_H

#include <stdint.h>

/* aclnnVendor0 and so on: more than the shim has stubs for. */
#define VENDOR_OPERATORS 5000

#pragma GCC visibility push(default)

/* An executor. The operator launches a kernel before and after @between. */
struct vendor_plan {
	void (*between)(void);
};

int vendor_operator(void *workspace, uint64_t size, void *plan, void *stream);

/* A group's work is one kernel on the default stream, launched at its end. */
int HcclGroupStart(void);
int HcclGroupEnd(void);

#pragma GCC visibility pop

#endif /* ASCEND_VENDOR_H */
