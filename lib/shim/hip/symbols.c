// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h.
 */
#include <stdio.h>

#include "hip.h"

#define NAME_SIZE 64

#define ENTRY(name, symbol, null, parameters, ...) \
	XS_EXPORT int name(XS_WORDS(parameters, XS_PARAM)) __asm__(symbol);
#define BY_HAND(name) XS_EXPORT int name(void);
#define USED(name)
#include "calls.h"

static struct xs_symbol symbols[XS_HIP_NR_FUNCTIONS] = {
#define ENTRY(name, symbol, ...) { symbol, name, NULL },
#define BY_HAND(name) { #name, name, NULL },
#define USED(name) { #name, NULL, NULL },
#include "calls.h"
};

const struct xs_shim xs_shim = {
	.prefix = "hip _Z24hip",
	.variable = "XSCHED_HIP_LIB",
	.soname = "libamdhip64.so",
	.anchor = "hipGetDevice",
	.symbols = symbols,
	.nr_symbols = XS_HIP_NR_FUNCTIONS,
	.polled = &xs_hip_runtime,
};

/* The runtime may have answered with the twin of what was asked for. */
static void looked_up(struct xs_polled_call *c, int err)
{
	void **found = c->pointer;
	char name[NAME_SIZE];

	for (int twin = 0; twin < 2 && !err; twin++) {
		struct xs_symbol *symbol;

		snprintf(name, sizeof(name), "%s%s", symbols[c->number].name,
			 twin ? "_spt" : "");
		symbol = xs_wrapped_symbol(name);
		if (symbol && *found && *found == xs_real(symbol))
			*found = symbol->wrapper;
	}
}

static void xs_hip_look_up(struct xs_polled_call *c, const char *name,
			   void **found)
{
	const struct xs_symbol *symbol = xs_wrapped_symbol(name);

	if (!symbol || !found)
		return;
	c->pointer = found;
	c->number = symbol - symbols;
	c->after = looked_up;
}

/* Shapes. */
static inline u64 volume(struct xs_hip_extent size)
{
	return xs_magnitude(size.width * size.height * size.depth);
}

#define grid xs_hip_grid

#define STREAM(stream) ((stream) ?: default_stream)

#define ENTRY(name, symbol, null, parameters, handler, ...)          \
	int name(XS_WORDS(parameters, XS_PARAM))                     \
	{                                                            \
		typeof(&name) real = xs_real(&symbols[XS_##name]);   \
		void *default_stream __attribute__((unused)) = null; \
		struct xs_polled_call call;                          \
		int err;                                             \
                                                                     \
		if (!real)                                           \
			return XS_HIP_NOT_SUPPORTED;                 \
		xs_polled_begin(&call, real, NULL);                  \
		if (!call.nested)                                    \
			xs_hip_##handler(&call, ##__VA_ARGS__);      \
		err = real(XS_WORDS(parameters, XS_ARG));            \
		xs_hip_error_replaced();                             \
		return xs_polled_end(&call, err);                    \
	}
#define BY_HAND(name)
#define USED(name)
#include "calls.h"
