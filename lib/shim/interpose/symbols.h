/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Makes a shim's wrappers, and the array for &xs_shim.symbols, from its table.
 * One file of the shim includes this, after defining what wrappers.h needs.
 */
#include "wrappers.h"

_Static_assert(XS_NR_FUNCTIONS <= XS_SYMBOLS_MAX, "the table is too long");

static struct xs_symbol symbols[XS_NR_FUNCTIONS] = {
#define ROW(name, symbol, ...) { symbol, wrap_##name, NULL },
#define OWN(name, detail) { #name, name, NULL },
#define USED(name) { #name, NULL, NULL },
#include "table.h"
};
