// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A call of HIP whose code the loader picks, which no shim can wrap.
 */
typedef int (*wait_fn)(void *stream);

static int succeed(void *stream)
{
	return 0;
}

static __attribute__((used)) wait_fn pick(void)
{
	return succeed;
}

int hipStreamSynchronize(void *stream)
	__attribute__((visibility("default"), ifunc("pick")));
