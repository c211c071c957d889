// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The twins, and cuGetProcAddress(). It never gives an exported address, since
 * the real driver does not promise to. Arguments are passed on as words, so this
 * file does without cuda.h.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/shim/args.h"

#define EXPORT __attribute__((visibility("default")))
#define NOT_FOUND 500
#define PER_THREAD_DEFAULT_STREAM 2
#define TWINS_SINCE 7000

/* Older versions come first. The last stands for one that no shim knows. */
/* clang-format off */
#define FUNCTIONS(one, two)				\
	one(cuGetProcAddress, 11030, 4)			\
	one(cuGetProcAddress_v2, 12000, 5)		\
	one(cuCtxGetDevice, 2000, 1)			\
	one(cuStreamDestroy_v2, 4000, 1)		\
	two(cuLaunchKernel, 4000, 11, _ptsz)		\
	two(cuLaunchKernelEx, 11060, 4, _ptsz)		\
	two(cuGraphLaunch, 10000, 2, _ptsz)		\
	two(cuMemcpy, 4000, 3, _ptds)			\
	two(cuMemcpyAsync, 4000, 4, _ptsz)		\
	two(cuMemcpyBatchAsync, 12080, 9, _ptsz)	\
	two(cuMemcpyBatchAsync_v2, 13000, 8, _ptsz)	\
	two(cuMemsetD8Async, 3020, 4, _ptsz)		\
	two(cuStreamSynchronize, 2000, 1, _ptsz)	\
	two(cuStreamWaitEvent, 3020, 3, _ptsz)		\
	two(cuStreamBeginCapture_v2, 10010, 2, _ptsz)	\
	two(cuEventRecord, 2000, 2, _ptsz)		\
	one(cuMemsetD8Async_v9, 99000, 4)
/* clang-format on */

__thread bool per_thread;

#define DEFINE(linkage, name, callee, count, twin)     \
	linkage int name(XS_WORDS(count, XS_PARAM));   \
	linkage int name(XS_WORDS(count, XS_PARAM))    \
	{                                              \
		int err;                               \
                                                       \
		per_thread = twin;                     \
		err = callee(XS_WORDS(count, XS_ARG)); \
		per_thread = false;                    \
		return err;                            \
	}
#define DEFINE_ONE(name, since, count)              \
	EXPORT int name(XS_WORDS(count, XS_PARAM)); \
	DEFINE(static, entry_##name, name, count, false)
#define DEFINE_TWO(name, since, count, suffix)          \
	DEFINE_ONE(name, since, count)                  \
	DEFINE(EXPORT, name##suffix, name, count, true) \
	DEFINE(static, twin_##name, name, count, true)
FUNCTIONS(DEFINE_ONE, DEFINE_TWO)

#define ROW_ONE(name, since, ...) { #name, since, entry_##name, NULL },
#define ROW_TWO(name, since, ...) { #name, since, entry_##name, twin_##name },

static const struct row {
	const char *name;
	int since;
	void *entry;
	void *twin;
} rows[] = { FUNCTIONS(ROW_ONE, ROW_TWO){} };

static void *find(const char *base, int version, uint64_t flags)
{
	bool twin = flags & PER_THREAD_DEFAULT_STREAM;
	void *found = NULL;

	for (const struct row *row = rows; row->name; row++) {
		if (strcspn(row->name, "_") != strlen(base) ||
		    strncmp(row->name, base, strlen(base)) ||
		    row->since > version)
			continue;
		if (!twin || !row->twin)
			found = row->entry;
		else if (version >= TWINS_SINCE)
			found = row->twin;
	}
	return found;
}

int cuGetProcAddress(void *name, void *found, void *version, void *flags)
{
	*(void **)found = find(name, (int)(intptr_t)version, (uintptr_t)flags);
	return *(void **)found ? 0 : NOT_FOUND;
}

/* Succeeds even if there is no such function. */
int cuGetProcAddress_v2(void *name, void *found, void *version, void *flags,
			void *status)
{
	int err = cuGetProcAddress(name, found, version, flags);

	if (status)
		*(int *)status = !!err;
	return 0;
}

int cuMemsetD8Async_v9(void *to, void *value, void *size, void *stream)
{
	return cuMemsetD8Async(to, value, size, stream);
}

EXPORT void *standin_entry(const char *name);

void *standin_entry(const char *name)
{
	return find(name, 10020, 0);
}
