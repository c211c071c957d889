// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * In place of lib/base/os.c: threads that are coroutines, and a clock that
 * leaps when they all sleep. Code takes no time, so it is as if each thread had
 * a CPU. The seed picks among those that can run.
 */
#include <link.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "sim.h"

#define THREADS_MAX 128
#define STACK_SIZE (128UL << 10)
#define TLS_MAX 256
#define ARENA_SIZE (256UL << 20)
/* From a wake-up until the thread runs. */
#define WAKE_NS US(3)
/* More switches than this at one instant mean that a thread never sleeps. */
#define SWITCHES_MAX 1000000

/**
 * struct sim_thread - a thread
 * @name: for messages
 * @run: its function
 * @data: the argument for that
 * @channel: what it is waiting for, or NULL
 * @wake_at: when it can next run, or U64_MAX
 * @nr_locks: how many of the engine's it holds
 * @ended: whether its function has returned
 * @stack: the lowest address of its stack
 * @stack_size: the size of that
 * @context: its registers, while another runs
 * @tls: its thread-local variables, while another runs
 */
struct sim_thread {
	const char *name;
	void *(*run)(void *data);
	void *data;
	const void *channel;
	u64 wake_at;
	u32 nr_locks;
	bool ended;
	const void *stack;
	size_t stack_size;
	ucontext_t context;
	char tls[TLS_MAX];
};

struct sim sim = {
	.seed = 1,
	.patience_ns = MS(200),
	.now = SECONDS(1000),
	.queues = XS_LIST_INIT(sim.queues),
};

static struct sim_thread first = { .name = "main" };
static struct sim_thread *threads[THREADS_MAX] = { &first };
static struct sim_thread *current = &first, *previous;
static int nr_threads = 1;
static u32 nr_switches;
/* The program's block of thread-local variables, and how that starts out. */
static struct {
	void *live;
	const void *image;
	size_t image_size;
	size_t size;
} tls;

/* Zeroed and never reused, so a late use can be seen; and not on the heap. */
void *sim_alloc(size_t size)
{
	static size_t used;
	static char *arena;

	if (!arena)
		arena = mmap(NULL, ARENA_SIZE, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
			     0);
	size = (size + 63) & ~63UL;
	used += size;
	sim_assert(arena != MAP_FAILED && used <= ARENA_SIZE);
	return arena + used - size;
}

static int find_tls(struct dl_phdr_info *program, size_t size, void *unused)
{
	for (int i = 0; i < program->dlpi_phnum; i++) {
		const Elf64_Phdr *header = &program->dlpi_phdr[i];

		if (header->p_type != PT_TLS)
			continue;
		tls.live = program->dlpi_tls_data;
		tls.image = (void *)(program->dlpi_addr + header->p_vaddr);
		tls.image_size = header->p_filesz;
		tls.size = header->p_memsz;
	}
	sim_assert(tls.live && tls.size <= TLS_MAX);
	return 1;
}

static void arrive(void)
{
	__sanitizer_finish_switch_fiber(NULL, &previous->stack,
					&previous->stack_size);
}

/* Not swapcontext(), at which AddressSanitizer forgets the whole stack. */
static void switch_to(struct sim_thread *next)
{
	struct sim_thread *self = current;

	previous = self;
	memcpy(self->tls, tls.live, tls.size);
	memcpy(tls.live, next->tls, tls.size);
	getcontext(&self->context);
	if (READ_ONCE(previous) == self) {
		current = next;
		__sanitizer_start_switch_fiber(NULL, next->stack,
					       next->stack_size);
		setcontext(&next->context);
	}
	arrive();
}

/* Returns a thread that can run, or NULL and the time when one can. */
static struct sim_thread *pick(u64 *when)
{
	struct sim_thread *ready[THREADS_MAX];
	int count = 0;

	for (int i = 0; i < nr_threads; i++) {
		if (threads[i]->wake_at <= sim.now)
			ready[count++] = threads[i];
		*when = min(*when, threads[i]->wake_at);
	}
	return count ? ready[sim_draw(&sim.seed, count)] : NULL;
}

static void schedule(void)
{
	struct sim_thread *next;

	if (++nr_switches > SWITCHES_MAX)
		sim_fail("a thread never sleeps");
	for (;;) {
		u64 when = sim_devices_dispatch(), leap;

		next = pick(&when);
		if (next)
			break;
		if (when == U64_MAX)
			sim_fail("every thread sleeps for ever");
		leap = when - sim.now;
		sim.now = when;
		nr_switches = 0;
		sim_check_leap(leap, sim_devices_run(leap));
	}
	if (next != current)
		switch_to(next);
}

/* Sleeps until sim_wake() of @channel. Returns false if @until came first. */
bool sim_block(const void *channel, u64 until)
{
	bool woken;

	current->channel = channel;
	current->wake_at = until;
	schedule();
	woken = !current->channel;
	current->channel = NULL;
	return woken;
}

static void wake(const void *channel, int count)
{
	int start = (int)sim_draw(&sim.seed, nr_threads);

	for (int i = 0; i < nr_threads && count; i++) {
		struct sim_thread *t = threads[(start + i) % nr_threads];

		if (t->channel != channel)
			continue;
		t->channel = NULL;
		t->wake_at = min(t->wake_at, sim.now + WAKE_NS);
		count--;
	}
}

void sim_wake(const void *channel)
{
	wake(channel, THREADS_MAX);
}

void sim_sleep(u64 ns)
{
	sim_block(NULL, sim.now + ns);
}

/* The same, for a delay that is the program's own and not the engine's. */
void sim_pause(u64 ns)
{
	sim.nr_excuses++;
	sim_sleep(ns);
	sim.nr_excuses--;
}

/* A place where another thread, or a device, may get ahead of this one. */
void sim_preempt(void)
{
	/* The engine's handlers for fork() come before the world has begun. */
	if (nr_threads == 1)
		return;
	if (sim_mishap(3000))
		sim_pause(sim_draw(&sim.seed, MS(15)));
	else if (sim_mishap(20))
		sim_sleep(sim_draw(&sim.seed, US(10)));
	else if (!sim_draw(&sim.seed, 4))
		sim_sleep(0);
}

/* Waits, for at most @ns, until nothing will ever happen again by itself. */
bool sim_settle(u64 ns)
{
	for (u64 until = sim.now + ns; sim.now < until;) {
		u64 when = sim_devices_dispatch();

		current->wake_at = U64_MAX;
		pick(&when);
		if (when == U64_MAX)
			return true;
		sim_pause(max(when, sim.now) - sim.now + 1);
	}
	return false;
}

static void run_thread(void)
{
	int i = 0;

	arrive();
	current->run(current->data);
	current->ended = true;
	sim_wake(current);
	while (threads[i] != current)
		i++;
	threads[i] = threads[--nr_threads];
	schedule();
}

struct sim_thread *sim_spawn(const char *name, void *(*run)(void *), void *data)
{
	struct sim_thread *t = sim_alloc(sizeof(*t));

	sim_assert(nr_threads < THREADS_MAX);
	if (!tls.live)
		dl_iterate_phdr(find_tls, NULL);
	memcpy(t->tls, tls.image, tls.image_size);
	t->name = name;
	t->run = run;
	t->data = data;
	t->wake_at = sim.now + WAKE_NS;
	getcontext(&t->context);
	t->context.uc_stack.ss_sp = sim_alloc(STACK_SIZE);
	t->context.uc_stack.ss_size = STACK_SIZE;
	t->stack = t->context.uc_stack.ss_sp;
	t->stack_size = STACK_SIZE;
	makecontext(&t->context, run_thread, 0);
	threads[nr_threads++] = t;
	return t;
}

void sim_join(struct sim_thread *thread)
{
	while (!thread->ended)
		sim_block(thread, U64_MAX);
}

void sim_name_thread(pthread_t self, const char *name)
{
	current->name = name;
}

const char *sim_thread_name(void)
{
	return current->name;
}

void sim_dump_threads(void)
{
	for (int i = 0; i < nr_threads; i++)
		fprintf(stderr, "# thread %s: waits for %p%s, with %u locks\n",
			threads[i]->name, threads[i]->channel,
			threads[i]->wake_at == U64_MAX ? "" : " or a time",
			threads[i]->nr_locks);
}

void sim_lock(struct xs_mutex *mutex)
{
	sim_preempt();
	(xs_mutex_lock)(mutex);
	current->nr_locks++;
}

void sim_unlock(struct xs_mutex *mutex)
{
	sim_assert(current->nr_locks);
	sim_check_unlock(mutex);
	current->nr_locks--;
	(xs_mutex_unlock)(mutex);
	sim_preempt();
}

u32 sim_locks_held(void)
{
	return current->nr_locks;
}

u64 xs_clock_ns(void)
{
	return sim.now;
}

static bool is_hold(const u32 *word)
{
	const struct sim_queue *q;

	xs_list_for_each(q, &sim.queues, link) {
		if (q->engine && word == &q->engine->launched.seq)
			return true;
	}
	return false;
}

bool xs_futex_wait(u32 *word, u32 value, u64 until)
{
	bool held = is_hold(word), in_time;
	u64 began = sim.now;

	if (*word != value || sim_mishap(100))
		return true;
	in_time = sim_block(word, until);
	if (held)
		sim.counts.held_ns += sim.now - began;
	return in_time;
}

void xs_futex_wake(u32 *word, int count)
{
	wake(word, count);
	sim_preempt();
}

int xs_thread_start(void *(*run)(void *), void *data)
{
	sim_spawn("helper", run, data);
	return 0;
}
