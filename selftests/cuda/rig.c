// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <pthread.h>
#include <stdlib.h>

#include "lib/engine.h"
#include "lib/include/xsched/libxsched.h"
#include "rig.h"
#include "selftests/vaccel/libvaccel.h"

#define QUEUES_MAX 8
/* Work that ignores a suspension has this long to show itself. */
#define ESCAPE_NS (30 * RAW_MS)

void *context;
uint32_t *cells;
struct raw_client observer;
typeof(cuLaunchKernel) *launcher = cuLaunchKernel;

void start(int device)
{
	MUST(raw_open(&observer));
	MUST(cuInit(0));
	MUST(cuDevicePrimaryCtxRetain(&context, device));
	MUST(cuCtxSetCurrent(context));
	MUST(cuMemAlloc_v2((void **)&cells, RUNTIME_CELLS * sizeof(*cells)));
}

void *stream_new(unsigned int flags)
{
	void *stream;

	MUST(cuStreamCreate(&stream, flags));
	return stream;
}

int launch(void *stream, uint32_t value, uint32_t ns)
{
	void *params[] = { &cells, &value, &ns };

	return launcher(STANDIN_FOLD, 1, 1, 1, 1, 1, 1, 0, stream, params,
			NULL);
}

int one_launch(void *stream)
{
	return launch(stream, 1, 1000);
}

int nr_queues(void)
{
	struct xsched_info infos[QUEUES_MAX];

	return raw_queues_of(&observer, getpid(), infos, QUEUES_MAX);
}

static void set_suspended(struct xs_stream *s, void *suspended)
{
	xsched_set_hint(xs_stream_desc(s)->handle, XSCHED_HINT_SUSPENDED,
			*(bool *)suspended);
}

void suspend(bool suspended)
{
	xs_streams_visit(NULL, set_suspended, &suspended);
}

void await_polls(void)
{
	unsigned long before = standin_event_queries();

	MUST(!raw_eventually(standin_event_queries() > before + 3));
}

void *resume_later(void *when)
{
	raw_sleep(ESCAPE_NS);
	*(uint64_t *)when = vaccel_now();
	suspend(false);
	return NULL;
}

bool is_scheduled(int (*command)(void *stream), void *stream)
{
	struct vaccel_record *records;
	uint64_t mark, resumed;
	pthread_t thread;
	bool waited;

	MUST(command(stream));
	MUST(cuCtxSynchronize());
	suspend(true);
	mark = vaccel_record_mark();
	MUST(pthread_create(&thread, NULL, resume_later, &resumed));
	MUST(command(stream));
	MUST(cuCtxSynchronize());
	MUST(pthread_join(thread, NULL));
	MUST_EQ(vaccel_record_read(mark, &records), 1);
	waited = records->start >= resumed;
	free(records);
	return waited;
}
