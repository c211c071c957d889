// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h.
 */
#include <stdio.h>

#include "hip.h"

#define NAME_SIZE 64

/* The runtime may have answered with the per-thread variant of the function. */
static void looked_up(struct xs_polled_call *c, int err)
{
	void **found = c->pointer;
	char name[NAME_SIZE];

	for (int variant = 0; variant < 2 && !err; variant++) {
		struct xs_symbol *symbol;

		snprintf(name, sizeof(name), "%s%s",
			 xs_shim.symbols[c->number].name,
			 variant ? "_spt" : "");
		symbol = xs_wrapped_symbol(name);
		if (symbol && *found && *found == xs_real(symbol))
			*found = xs_wrapper(symbol);
	}
}

static void xs_hip_look_up(struct xs_polled_call *c, const char *name,
			   void **found)
{
	const struct xs_symbol *symbol = xs_wrapped_symbol(name);

	if (!symbol || !found)
		return;
	c->pointer = found;
	c->number = symbol - xs_shim.symbols;
	c->after = looked_up;
}

/* Shapes. */
static inline u64 volume(struct xs_hip_extent size)
{
	return xs_magnitude(size.width * size.height * size.depth);
}

#define grid xs_hip_grid

#define STREAM(stream) ((stream) ?: default_stream)

#define AROUND(symbol, null, real, real_call, handler, ...)          \
	({                                                           \
		void *default_stream __attribute__((unused)) = null; \
		struct xs_polled_call call;                          \
		int err;                                             \
                                                                     \
		xs_polled_begin(&call, real, NULL);                  \
		if (!call.nested)                                    \
			xs_hip_##handler(&call, ##__VA_ARGS__);      \
		err = real_call;                                     \
		xs_hip_error_replaced();                             \
		xs_polled_end(&call, err);                           \
	})
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("hipDeviceGetPCIBusId"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_hip_runtime,
};
