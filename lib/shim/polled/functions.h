/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POLLED_FUNCTIONS_H
#define XS_POLLED_FUNCTIONS_H

/* The places in &xs_shim.symbols of the functions in XS_CALLS. */
enum xs_function {
#define ROW(name, ...) XS_##name,
#define OWN ROW
#define USED ROW
#include "table.h"
	XS_NR_FUNCTIONS
};

#endif /* XS_POLLED_FUNCTIONS_H */
