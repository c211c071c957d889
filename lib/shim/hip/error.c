// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The thread's last error, by which a program learns how kernel<<<>>>() went.
 * Every call may overwrite it, even with success, and no call sets it at will.
 * So an error that the shim's own calls displace is remembered here, and one
 * that is easy to provoke takes its place in the runtime.
 */
#include "hip.h"

typedef int error_fn(void);

static __thread int displaced;

static int ask(enum xs_function function)
{
	error_fn *real = xs_real(&xs_shim.symbols[function]);

	return real ? real() : XS_HIP_NOT_SUPPORTED;
}

int xs_hip_error_save(void)
{
	return ask(XS_hipPeekAtLastError);
}

void xs_hip_error_restore(int err)
{
	if (ask(XS_hipPeekAtLastError) == err)
		return;
	if (!err) {
		ask(XS_hipGetLastError);
		return;
	}
	if (err != XS_HIP_INVALID_VALUE)
		displaced = err;
	CALL(hipGetDevice, NULL);
}

/* One of the program's own calls has set it. */
void xs_hip_error_replaced(void)
{
	displaced = 0;
}

static int last_error(enum xs_function function)
{
	int err = ask(function);

	if (err == XS_HIP_INVALID_VALUE && displaced)
		err = displaced;
	if (function != XS_hipPeekAtLastError)
		displaced = 0;
	return err;
}

#define OWN(name, detail)                     \
	int name(void)                        \
	{                                     \
		return last_error(XS_##name); \
	}
#include "lib/shim/interpose/table.h"
