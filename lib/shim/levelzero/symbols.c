// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h. They stand
 * in front of the loader, whose own look-ups of its drivers' tables pass by.
 */
#include "levelzero.h"

/* A wrapper takes words, so its C name must not be the one in the header. */
#define WRAP(name, count, ...) \
	XS_EXPORT int wrap_##name(XS_WORDS(count, XS_PARAM)) __asm__(#name);
#define USED(name)
#include "calls.h"

static struct xs_symbol symbols[XS_ZE_NR_FUNCTIONS] = {
#define WRAP(name, ...) { #name, wrap_##name, NULL },
#define USED(name) { #name, NULL, NULL },
#include "calls.h"
};

const struct xs_shim xs_shim = {
	.prefix = "ze",
	.variable = "XSCHED_LEVELZERO_LIB",
	.soname = "libze_loader.so.1",
	.anchor = "zeInit",
	.symbols = symbols,
	.nr_symbols = XS_ZE_NR_FUNCTIONS,
	.polled = &xs_ze_runtime,
};

/* Shapes. */
static inline u64 kernel(const void *handle, const ze_group_count_t *size)
{
	return size ? xs_launch_shape(handle, size->groupCountX,
				      size->groupCountY, size->groupCountZ) :
		      object(handle);
}

#define STREAM(handle) handle
#define EVENTS(signal, count, waits)                                        \
	((struct xs_ze_events){ signal, (waits) ? xs_u32(count) : 0, waits, \
				NULL })

#define WRAP(name, count, handler, ...)                                   \
	int wrap_##name(XS_WORDS(count, XS_PARAM))                        \
	{                                                                 \
		typeof(&wrap_##name) real = xs_real(&symbols[XS_##name]); \
		struct xs_ze_call call;                                   \
                                                                          \
		if (!real)                                                \
			return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;       \
		xs_polled_begin(&call.polled, real, NULL);                \
		if (!call.polled.nested)                                  \
			xs_ze_##handler(&call, ##__VA_ARGS__);            \
		return xs_polled_end(&call.polled,                        \
				     real(XS_WORDS(count, XS_ARG)));      \
	}
#define USED(name)
#include "calls.h"
