/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_FRONT_STUBS_H
#define XS_FRONT_STUBS_H

#define XS_NR_STUBS 2048
#define XS_STUB_STRIDE 32
#define XS_ENTRY_SIZE 24

#ifndef __ASSEMBLER__

#include "lib/base/base.h"

/**
 * struct xs_entry - what the stub of the same index stands for
 * @target: atomic: where the stub jumps to: the wrapper, or xs_stub_router
 * @library: the library that has the function, or NULL if the stub is free
 * @index: the function's place in the shim's table
 */
struct xs_entry {
	void *target;
	struct xs_library *library;
	size_t index;
};

_Static_assert(sizeof(struct xs_entry) == XS_ENTRY_SIZE, "stubs.S needs it");

#pragma GCC visibility push(hidden)

extern struct xs_entry xs_entries[XS_NR_STUBS];
extern char xs_stubs[XS_NR_STUBS][XS_STUB_STRIDE];
extern char xs_stub_router[];

void *xs_route(const struct xs_entry *entry, const void *caller);

#pragma GCC visibility pop

/* The entry of the stub at @address, or NULL if that is no stub. */
static inline struct xs_entry *xs_entry_at(uintptr_t address)
{
	size_t index = (address - (uintptr_t)xs_stubs) / XS_STUB_STRIDE;

	return index < XS_NR_STUBS ? &xs_entries[index] : NULL;
}

#endif /* __ASSEMBLER__ */
#endif /* XS_FRONT_STUBS_H */
