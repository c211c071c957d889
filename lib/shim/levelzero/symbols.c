// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h. They stand
 * in front of the loader, whose own look-ups of its drivers' tables pass by.
 */
#include "rows.h"

#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("zeGetGlobalProcAddrTable"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_ze_runtime,
};
