/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The preloaded shim's own table of functions. */
#ifndef ASCEND_TABLE_H
#define ASCEND_TABLE_H

#include <dlfcn.h>
#include <stdlib.h>

#include "lib/front/front.h"

static inline struct xs_symbol *row_of(const char *name)
{
	struct xs_runtime **runtime = dlsym(RTLD_DEFAULT, XS_RUNTIME_SYMBOL);
	const struct xs_shim *shim = (*runtime)->shim;

	for (size_t i = 0; i < shim->nr_symbols; i++) {
		if (!strcmp(shim->symbols[i].name, name))
			return &shim->symbols[i];
	}
	abort();
}

/* Makes the stand-in seem an older CANN, which lacks these functions. */
static inline void hide_functions(const char *names)
{
	char *rest = strdupa(names), *name;

	while ((name = strsep(&rest, " "))) {
		if (*name)
			row_of(name)->real = NULL;
	}
}

#endif /* ASCEND_TABLE_H */
