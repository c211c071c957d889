// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Standing gates: one cuStreamBatchMemOp() writes a number to host memory, and
 * waits for another word there. A context gets them only if a trial shows that
 * a gate stops its stream, and that a plain store opens the gate.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "driver.h"

/* Streams beyond this many in a context use holds. Slot 0 is the trial's. */
#define NR_SLOTS 8192
#define WORDS_BYTES (NR_SLOTS * sizeof(struct xs_gate_words))

/*
 * The trial waits by counting naps, so that a pause of the whole machine does
 * not fail it. Other processes may have the device for some milliseconds.
 */
#define NAP_NS 10000
#define NAPS_MAX 2000

/**
 * struct xs_cu_gates - the standing gates of one context
 * @next: in the list of contexts
 * @context: the CUDA context
 * @device: its device
 * @in_doubt: whether it may have gone since the trial
 * @passed: whether it passed the trial
 * @words: a pair for each slot
 * @address: of @words, for the device
 * @stream: the trial's stream, kept for asking whether the context has failed
 * @last_slot: the slot that was last given out
 * @taken: atomic: whether each slot belongs to a stream
 *
 * Never freed: the shim cannot always tell whether a context has gone, and with
 * it every wait for these words. The next context with its handle takes over.
 */
struct xs_cu_gates {
	struct xs_cu_gates *next;
	void *context;
	int device;
	bool in_doubt;
	bool passed;
	struct xs_gate_words *words;
	u64 address;
	void *stream;
	unsigned int last_slot;
	bool taken[NR_SLOTS];
};

/* Covers the list, and the giving out of slots. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct xs_cu_gates *contexts;

static bool put_number(void *stream, u64 words, u32 number, bool gate)
{
	int (*batch)(void *stream, u32 count, const void *ops, u32 flags) =
		xs_optional(XS_cuStreamBatchMemOp_v2) ?:
			xs_optional(XS_cuStreamBatchMemOp);
	const struct xs_cu_mem_op ops[] = {
		{
			.operation = XS_CU_STREAM_MEM_OP_WRITE_VALUE_32,
			.address =
				words + offsetof(struct xs_gate_words, reached),
			.value = number,
		},
		{
			.operation = XS_CU_STREAM_MEM_OP_WAIT_VALUE_32,
			.address = words + offsetof(struct xs_gate_words, open),
			.value = number,
			.flags = XS_CU_STREAM_WAIT_VALUE_GEQ,
		},
	};

	return batch && !batch(stream, 1 + gate, ops, 0);
}

static void nap(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
}

/* Waits a while for the device to write a number, and returns what it has. */
static u32 await_number(const struct xs_gate_words *words, u32 number)
{
	for (int i = 0; i < NAPS_MAX && READ_ONCE(words->reached) < number; i++)
		nap();
	return READ_ONCE(words->reached);
}

static bool passes_trial(struct xs_cu_gates *g)
{
	struct xs_gate_words *words = g->words;
	bool stopped;

	*words = (struct xs_gate_words){};
	stopped = put_number(g->stream, g->address, 1, true) &&
		  put_number(g->stream, g->address, 2, false) &&
		  await_number(words, 1) == 1;
	if (stopped) {
		nap();
		stopped = READ_ONCE(words->reached) == 1;
	}
	/* Also after a failure, or the context could never become idle. */
	__atomic_store_n(&words->open, 1, __ATOMIC_SEQ_CST);
	return stopped && await_number(words, 2) == 2;
}

static bool has_address(struct xs_cu_gates *g)
{
	return !CALL(cuMemHostGetDevicePointer_v2, &g->address,
		     (void *)g->words, 0U);
}

static void set_up(struct xs_cu_gates *g)
{
	struct xs_borrowed saved;

	if (!xs_polled_borrow(g->context, XS_FOR_EVENTS, &saved)) {
		g->passed = false;
		return;
	}
	/* A context that has gone has taken the mapping with it. */
	if (!g->stream || !has_address(g))
		g->passed = !CALL(cuMemHostRegister_v2, (void *)g->words,
				  WORDS_BYTES,
				  XS_CU_MEMHOSTREGISTER_DEVICEMAP) &&
			    has_address(g) &&
			    !CALL(cuStreamCreate, &g->stream,
				  XS_CU_STREAM_NON_BLOCKING) &&
			    passes_trial(g);
	xs_polled_give_back(&saved);
}

static struct xs_cu_gates *gates_new_locked(void *context)
{
	struct xs_cu_gates *g = calloc(1, sizeof(*g));

	if (!g)
		return NULL;
	/* Shared, so that a fork never moves a page from under the device. */
	g->words = mmap(NULL, WORDS_BYTES, PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (g->words == MAP_FAILED) {
		free(g);
		return NULL;
	}
	g->context = context;
	g->in_doubt = true;
	g->taken[0] = true;
	g->next = contexts;
	contexts = g;
	return g;
}

static struct xs_cu_gates *gates_of_locked(const struct xs_polled *h)
{
	struct xs_cu_gates *g = contexts;

	while (g && g->context != h->context)
		g = g->next;
	g = g ?: gates_new_locked(h->context);
	if (g && g->in_doubt) {
		g->in_doubt = false;
		g->device = h->device;
		set_up(g);
	}
	return g;
}

/* Slots go round, so a last write to one has long landed when it is reused. */
static unsigned int take_slot_locked(struct xs_cu_gates *g)
{
	for (int i = 0; i < NR_SLOTS; i++) {
		g->last_slot = (g->last_slot + 1) % NR_SLOTS;
		if (!__atomic_exchange_n(&g->taken[g->last_slot], true,
					 __ATOMIC_ACQUIRE))
			return g->last_slot;
	}
	return 0;
}

struct xs_gate_words *xs_cu_gate_words(struct xs_polled *h)
{
	struct xs_cu_stream *st = container_of(h, typeof(*st), polled);
	struct xs_cu_gates *g;

	pthread_mutex_lock(&lock);
	g = gates_of_locked(h);
	st->slot = g && g->passed ? take_slot_locked(g) : 0;
	pthread_mutex_unlock(&lock);
	if (!st->slot)
		return NULL;
	st->gates = g;
	g->words[st->slot] = (struct xs_gate_words){};
	return &g->words[st->slot];
}

/* Takes no lock, whose holder might be waiting for the driver. */
void xs_cu_gate_close(struct xs_polled *h)
{
	struct xs_cu_stream *st = container_of(h, typeof(*st), polled);

	if (st->gates)
		__atomic_store_n(&st->gates->taken[st->slot], false,
				 __ATOMIC_RELEASE);
}

bool xs_cu_gate_number(struct xs_polled *h, u32 number, bool gate)
{
	struct xs_cu_stream *st = container_of(h, typeof(*st), polled);
	u64 words = st->gates->address + st->slot * sizeof(*st->gates->words);

	/* A capture may have begun by a call that has no wrapper. */
	return !xs_cu_is_capturing(h->stream) &&
	       put_number(h->stream, words, number, gate);
}

/* After a kernel's fault, every call on its context gives that error. */
bool xs_cu_gate_broken(struct xs_polled *h)
{
	struct xs_cu_stream *st = container_of(h, typeof(*st), polled);
	int err = CALL(cuStreamQuery, st->gates->stream);

	return err && err != XS_CUDA_ERROR_NOT_READY;
}

/* These contexts may be about to go, and their mappings with them. */
void xs_cu_gates_drop(struct xs_polled_scope *scope)
{
	pthread_mutex_lock(&lock);
	for (struct xs_cu_gates *g = contexts; g; g = g->next) {
		if (xs_polled_in_scope(scope, g->context, g->device))
			g->in_doubt = true;
	}
	pthread_mutex_unlock(&lock);
}

void xs_cu_gates_forget(void)
{
	pthread_mutex_init(&lock, NULL);
	contexts = NULL;
}
