// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The twins, and cuGetProcAddress(). It never gives an exported address, since
 * the real driver does not promise to. Arguments are passed on as words, so
 * this file does without cuda.h.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/shim/interpose/args.h"
#include "tools/testbed/standin/calls.h"

#define EXPORT __attribute__((visibility("default")))
#define NOT_FOUND 500
#define PER_THREAD_DEFAULT_STREAM 2
#define TWINS_SINCE 7000

/* Older versions come first. The last stands for one that no shim knows. */
/* clang-format off */
#define FUNCTIONS(one, two)				\
	one(cuGetProcAddress, 4, 11030)			\
	one(cuGetProcAddress_v2, 5, 12000)		\
	one(cuCtxGetDevice, 1, 2000)			\
	one(cuDevicePrimaryCtxReset, 1, 7000)		\
	one(cuStreamDestroy_v2, 1, 4000)		\
	two(cuLaunchKernel, 11, 4000, _ptsz)		\
	two(cuLaunchKernelEx, 4, 11060, _ptsz)		\
	two(cuGraphLaunch, 2, 10000, _ptsz)		\
	two(cuMemcpy, 3, 4000, _ptds)			\
	two(cuMemcpyAsync, 4, 4000, _ptsz)		\
	two(cuMemcpyBatchAsync, 9, 12080, _ptsz)	\
	two(cuMemcpyBatchAsync_v2, 8, 13000, _ptsz)	\
	two(cuMemsetD8Async, 4, 3020, _ptsz)		\
	two(cuStreamSynchronize, 1, 2000, _ptsz)	\
	two(cuStreamQuery, 1, 2000, _ptsz)		\
	two(cuStreamGetFlags, 2, 5050, _ptsz)		\
	two(cuStreamWaitValue32_v2, 4, 11070, _ptsz)	\
	two(cuStreamWriteValue32_v2, 4, 11070, _ptsz)	\
	two(cuStreamBatchMemOp_v2, 4, 11070, _ptsz)	\
	two(cuLaunchHostFunc, 3, 10000, _ptsz)		\
	two(cuStreamWaitEvent, 3, 3020, _ptsz)		\
	two(cuStreamBeginCapture_v2, 2, 10010, _ptsz)	\
	two(cuEventRecord, 2, 2000, _ptsz)		\
	one(cuMemsetD8Async_v9, 4, 99000)
/* clang-format on */

__thread bool per_thread;

static int leave(int err)
{
	per_thread = false;
	return err;
}

#define DEFINE(linkage, name, callee, count, twin)             \
	linkage int name(XS_WORDS(count, XS_PARAM));           \
	linkage int name(XS_WORDS(count, XS_PARAM))            \
	{                                                      \
		per_thread = twin;                             \
		return leave(callee(XS_WORDS##count(XS_ARG))); \
	}
#define DEFINE_ONE(name, count, ...)                \
	EXPORT int name(XS_WORDS(count, XS_PARAM)); \
	DEFINE(static, entry_##name, name, count, false)
#define DEFINE_TWO(name, count, since, suffix)          \
	DEFINE_ONE(name, count, since)                  \
	DEFINE(EXPORT, name##suffix, name, count, true) \
	DEFINE(static, twin_##name, name, count, true)
FUNCTIONS(DEFINE_ONE, DEFINE_TWO)

#define ROW(name, count, since, twin) \
	{ #name, since, entry_##name, twin, count },
#define ROW_ONE(...) ROW(__VA_ARGS__, NULL)
#define ROW_TWO(name, count, since, ...) ROW(name, count, since, twin_##name)

static const struct row {
	const char *name;
	int since;
	void *entry;
	void *twin;
	int count;
} rows[] = { FUNCTIONS(ROW_ONE, ROW_TWO) };

#define NR_ROWS (sizeof(rows) / sizeof(struct row))

static void *find(const char *base, int version, uint64_t flags)
{
	bool twin = flags & PER_THREAD_DEFAULT_STREAM;
	void *found = NULL;

	for (const struct row *row = rows; row < rows + NR_ROWS; row++) {
		if (strcspn(row->name, "_") != strlen(base) ||
		    strncmp(row->name, base, strlen(base)) != 0 ||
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
	ENTRY;

	*(void **)found = find(name, (int)(intptr_t)version, (uintptr_t)flags);
	return *(void **)found ? 0 : NOT_FOUND;
}

/* Succeeds even if there is no such function. */
int cuGetProcAddress_v2(void *name, void *found, void *version, void *flags,
			void *status)
{
	ENTRY;
	int err = cuGetProcAddress(name, found, version, flags);

	if (status)
		*(int *)status = !!err;
	return 0;
}

int cuMemsetD8Async_v9(void *to, void *value, void *size, void *stream)
{
	ENTRY;

	return cuMemsetD8Async(to, value, size, stream);
}

EXPORT void *standin_entry(const char *name);

void *standin_entry(const char *name)
{
	return find(name, 10020, 0);
}
