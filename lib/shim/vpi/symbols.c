// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers of the algorithms, and the table of functions.
 *
 * Every algorithm begins with a stream and its backends. Both architectures
 * place integers and floating-point numbers independently of each other, so one
 * signature with enough of each passes any algorithm's arguments on unchanged.
 */
#include "calls.h"
#include "vpi.h"

#define PARAMS                                                         \
	void *stream, u64 backends, XS_WORDS(10, XS_PARAM), double f1, \
		double f2, double f3, double f4, double f5, double f6, \
		double f7, double f8
#define ARGS \
	stream, backends, XS_WORDS(10, XS_ARG), f1, f2, f3, f4, f5, f6, f7, f8

typedef int submit_fn(PARAMS);

#define DECLARE(name) XS_EXPORT submit_fn vpiSubmit##name;
#define INDEX(name) XS_##name,
#define USED(name) { #name, NULL, NULL },
#define WRAPPED(name) { #name, name, NULL },
#define ALGORITHM(name) WRAPPED(vpiSubmit##name)

/* clang-format off */
XS_VPI_ALGORITHMS(DECLARE)

enum {
	LAST_OTHER = XS_vpiContextPop,
	XS_VPI_ALGORITHMS(INDEX)
	NR_FUNCTIONS
};

struct xs_symbol xs_vpi_symbols[NR_FUNCTIONS] = {
	XS_VPI_WRAPPED(WRAPPED)
	XS_VPI_USED(USED)
	XS_VPI_ALGORITHMS(ALGORITHM)
};

/* clang-format on */

const struct xs_shim xs_shim = {
	.prefix = "vpi",
	.variable = "XSCHED_VPI_LIB",
	.soname = "libnvvpi.so",
	.anchor = "vpiEventQuery",
	.symbols = xs_vpi_symbols,
	.nr_symbols = NR_FUNCTIONS,
	.polled = &xs_vpi_runtime,
};

/* Its third argument is an image or a payload, which sets its size. */
static int submit(PARAMS, struct xs_symbol *symbol)
{
	struct xs_call call = {
		.signature = xs_hash((uintptr_t)symbol, 64) + (uintptr_t)a1,
	};
	submit_fn *real = xs_real(symbol);
	struct xs_stream *s;
	bool entered;
	int err;

	if (!real)
		return VPI_ERROR_NOT_IMPLEMENTED;
	s = xs_vpi_stream(stream, backends);
	entered = s && xs_enter(s, &call);
	err = real(ARGS);
	if (entered)
		xs_leave(s, &call, !err, NULL);
	xs_stream_put(s);
	return err;
}

#define DEFINE(name)                                             \
	int vpiSubmit##name(PARAMS)                              \
	{                                                        \
		return submit(ARGS, &xs_vpi_symbols[XS_##name]); \
	}

XS_VPI_ALGORITHMS(DEFINE)
