// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finding functions: for the shim, and for programs that ask the driver, as
 * every CUDA runtime since 11.3 does.
 */
#include "driver.h"

/* The first CUDA to have per-thread default streams. */
#define PER_THREAD_SINCE 7000

/* What the driver answers when it is asked for exactly this symbol. */
static void *entry_point(const char *base, size_t index)
{
	u64 flags = XS_CU_GET_PROC_ADDRESS_LEGACY_STREAM;
	int version = xs_cu_since[index], status;
	void *found = NULL;

	if (xs_cu_is_per_thread(xs_shim.symbols[index].name)) {
		flags = XS_CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
		version = max(version, PER_THREAD_SINCE);
	}
	if (xs_optional(XS_cuGetProcAddress_v2))
		CALL(cuGetProcAddress_v2, base, &found, version, flags,
		     &status);
	else
		CALL(cuGetProcAddress, base, &found, version, flags);
	return found;
}

/*
 * The driver has chosen a version of @base, and its address tells which. That
 * need not be the address that it exports. A version that is newer than the
 * shim may take other arguments, so it gets no wrapper.
 */
static void *wrapper_of(const char *base, void *found)
{
	size_t length = strlen(base);
	bool known = false;

	for (size_t i = 0; i < xs_shim.nr_symbols; i++) {
		struct xs_symbol *symbol = &xs_shim.symbols[i];
		void *real;

		if (!xs_cu_since[i] ||
		    strncmp(symbol->name, base, length) != 0 ||
		    (symbol->name[length] && symbol->name[length] != '_'))
			continue;
		real = xs_optional(i);
		if (real && (found == real || found == xs_wrapper(symbol) ||
			     found == entry_point(base, i)))
			return xs_wrapper(symbol);
		known = true;
	}
	if (known) {
		xs_warn("this version of %s is unknown, and runs unscheduled",
			base);
		xs_end_if_strict();
	}
	return found;
}

static int answer(int err, const char *name, void **function)
{
	if (!err && name && function && *function && xs_cu_in_charge())
		*function = wrapper_of(name, *function);
	return err;
}

int cuGetProcAddress(const char *name, void **function, int version, u64 flags)
{
	return answer(CALL(cuGetProcAddress, name, function, version, flags),
		      name, function);
}

int cuGetProcAddress_v2(const char *name, void **function, int version,
			u64 flags, int *status)
{
	return answer(CALL(cuGetProcAddress_v2, name, function, version, flags,
			   status),
		      name, function);
}
