/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of Level Zero as the shim needs, so that it builds with no SDK.
 */
#ifndef XS_ZE_TYPES_H
#define XS_ZE_TYPES_H

#include <stdint.h>

#define XS_ZE_NOT_READY 1
#define XS_ZE_UNSUPPORTED 0x78000003

#define XS_ZE_LIST_DESC 0xf
#define XS_ZE_POOL_DESC 0x10
#define XS_ZE_EVENT_DESC 0x11
#define XS_ZE_FENCE_DESC 0x12
#define XS_ZE_PCI_PROPERTIES 0x10008

#define XS_ZE_SYNCHRONOUS 1
#define XS_ZE_HOST_VISIBLE 1

struct xs_ze_queue_desc {
	uint32_t stype;
	const void *next;
	uint32_t ordinal, index, flags, mode, priority;
};

struct xs_ze_list_desc {
	uint32_t stype;
	const void *next;
	uint32_t ordinal, flags;
};

struct xs_ze_pool_desc {
	uint32_t stype;
	const void *next;
	uint32_t flags, count;
};

struct xs_ze_event_desc {
	uint32_t stype;
	const void *next;
	uint32_t index, signal, wait;
};

struct xs_ze_fence_desc {
	uint32_t stype;
	const void *next;
	uint32_t flags;
};

struct xs_ze_pci {
	uint32_t stype;
	void *next;
	uint32_t domain, bus, device, function;
	int64_t speed[2];
};

struct xs_ze_groups {
	uint32_t x, y, z;
};

/* For XS_WORDS(): a parameter list that has structures in it. */
#define XS_WORDSARGUMENTS(m)                                                  \
	XS_WORDS2(m), m(struct xs_ze_groups, a3), m(struct xs_ze_groups, a4), \
		m(void *, a5), m(void *, a6), m(void *, a7), m(void *, a8),   \
		m(void *, a9)

#endif /* XS_ZE_TYPES_H */
