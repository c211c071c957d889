// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdlib.h>

#include "lib/engine/engine.h"
#include "lib/include/xsched/libxsched.h"
#include "rig.h"
#include "tools/testbed/vaccel/libvaccel.h"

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
	return raw_queues_of(&observer, getpid(), NULL, 0);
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
	unsigned long before = standin_calls();

	MUST(!raw_eventually(standin_calls() > before + 10));
}

static bool is_waiting(void)
{
	struct xsched_info infos[QUEUES_MAX];
	int count = raw_queues_of(&observer, getpid(), infos, QUEUES_MAX);

	for (int i = 0; i < count && i < QUEUES_MAX; i++)
		if (infos[i].state == XSCHED_STATE_WAITING)
			return true;
	return false;
}

static void *resume_later(void *data)
{
	struct suspension *s = data;

	MUST(!raw_eventually(s->called || is_waiting()));
	raw_sleep(ESCAPE_NS);
	s->resumed = vaccel_now();
	suspend(false);
	return NULL;
}

void suspension_begin(struct suspension *s)
{
	s->called = false;
	suspend(true);
	MUST(pthread_create(&s->thread, NULL, resume_later, s));
}

uint64_t suspension_end(struct suspension *s)
{
	s->called = true;
	MUST(pthread_join(s->thread, NULL));
	return s->resumed;
}

bool is_scheduled(int (*command)(void *stream), void *stream)
{
	struct vaccel_record *records;
	uint64_t mark, resumed;
	struct suspension suspension;
	bool waited;

	MUST(command(stream));
	MUST(cuCtxSynchronize());
	mark = vaccel_record_mark();
	suspension_begin(&suspension);
	MUST(command(stream));
	MUST(cuCtxSynchronize());
	resumed = suspension_end(&suspension);
	MUST_EQ(vaccel_record_read(mark, &records), 1);
	waited = records->start >= resumed;
	free(records);
	return waited;
}
