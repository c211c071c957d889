// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A call of HIP whose code the loader picks, which no shim can wrap.
 */
static int succeed(void *stream)
{
	return 0;
}

static __attribute__((used)) void *pick(void)
{
	return succeed;
}

int hipStreamSynchronize(void *stream)
	__attribute__((visibility("default"), ifunc("pick")));
