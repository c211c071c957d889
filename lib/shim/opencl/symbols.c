// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h.
 */
#include "cut/pieces.h"

#define PARAMETERS(types, f)                                   \
	f(cl_command_queue, queue), XS_EACH(f, XS_LIST types), \
		f(cl_uint, count), f(const cl_event *, list),  \
		f(cl_event *, event)

/* The headers lack some extensions. Where they have one, the two must agree. */
#define ROW(name, symbol, detail, types, ...) \
	cl_int name(PARAMETERS(types, XS_PARAM));
#include "lib/shim/interpose/table.h"

/* The handlers. Each tells whether it has submitted the command, in pieces. */
#define command(name, blocking, shape)                                        \
	({                                                                    \
		xs_cl_prepare(&sub, queue, xs_cl_signature(XS_##name, shape), \
			      blocking, count, list, event);                  \
		false;                                                        \
	})
#define transfer(name, blocking, amount, ...)                                \
	({                                                                   \
		command(name, blocking, 0);                                  \
		sub.call.units = amount;                                     \
		xs_cl_transfer_is_long(&cut, &sub) &&                        \
			xs_cl_cut_##name(&cut, queue, XS_ARGS(__VA_ARGS__)); \
	})

#define FIND(name) REAL_FOR(name, queue, NULL)
/* The real call gets the wait list and the event that the submission has. */
#define AROUND(symbol, detail, real, real_call, handler, ...) \
	({                                                    \
		struct xs_cl_submission sub;                  \
		struct xs_cl_cut cut;                         \
                                                              \
		if (!handler(__VA_ARGS__)) {                  \
			xs_cl_begin(&sub);                    \
			count = sub.count;                    \
			list = sub.list;                      \
			event = sub.event;                    \
			cut.err = xs_cl_end(&sub, real_call); \
		}                                             \
		cut.err;                                      \
	})
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	/* TVM defines many cl* functions of its own, but not this one. */
	.anchors = XS_ANCHORS("clGetSamplerInfo"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
};
