// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the cases work with. Opening a real runtime takes seconds in a guest, so
 * one worker and one peer serve many cases.
 */
#include <semaphore.h>
#include <string.h>
#include <sys/mman.h>

#include "suite.h"
#include "tools/testbed/raw/server.h"

#define MAX_LANES 4
#define MAX_QUEUES 64
#define TASK_KERNELS 8
#define TEACHING_TASKS 4
#define KERNEL_NS (2 * RAW_MS)

struct raw_client observer;
pid_t server;

static struct lane lanes[MAX_LANES];
static unsigned int nr_lanes;
static bool has_module;

struct shared {
	struct peer peer;
	sem_t go, idle;
};

static struct shared *shared;

void set_hint(uint32_t queue, enum xsched_hint hint, int value)
{
	MUST(raw_set(&observer, 0, queue, hint, value));
}

uint32_t newest_queue(void)
{
	struct xsched_info infos[MAX_QUEUES];
	int count = raw_queues_of(&observer, getpid(), infos, MAX_QUEUES);

	CHECK(count > 0 && count <= MAX_QUEUES);
	while (strcmp(infos[--count].key, runtime.key) != 0)
		CHECK(count);
	return infos[count].id;
}

/* A shim may make the queue only with the first work. */
struct lane *lane_new(void)
{
	struct lane *lane = &lanes[nr_lanes];

	CHECK(nr_lanes < MAX_LANES);
	*lane = (struct lane){ .cell = nr_lanes++ };
	lane->stream = runtime.stream_create();
	lane->expected = runtime.read(lane->stream, lane->cell);
	lane_launch(lane, 1, 0);
	lane_check(lane);
	if (has_module)
		lane->queue = newest_queue();
	return lane;
}

void lane_destroy(struct lane *lane)
{
	runtime.stream_destroy(lane->stream);
	lane->stream = NULL;
}

void lane_launch(struct lane *lane, unsigned int count, uint32_t ns)
{
	while (count--) {
		uint32_t value = 1 + lane->expected % 251;

		if (lane->kernel)
			runtime.launch_kernel(lane->stream, lane->kernel,
					      lane->cell, value, ns);
		else
			runtime.launch(lane->stream, lane->cell, value, ns);
		lane->expected = fold(lane->expected, value);
	}
}

void lane_task(struct lane *lane, uint32_t ns)
{
	lane_launch(lane, TASK_KERNELS, ns);
	runtime.sync(lane->stream);
}

/* One that the process has never launched, and so has no estimate for. */
unsigned int fresh_kernel(void)
{
	static unsigned int last;

	return ++last;
}

/* Gives the lane a kernel of its own, which has always taken @ns. */
void lane_teach(struct lane *lane, uint32_t ns)
{
	lane->kernel = fresh_kernel();
	for (int i = 0; i < TEACHING_TASKS; i++)
		lane_task(lane, ns);
}

/* Nothing else runs until it is destroyed. The scheduler cannot see it. */
struct vaccel_stream *plug_in(int device)
{
	const struct vaccel_work work = { .ns = VACCEL_MAX_NS };
	struct vaccel_stream *plug;

	MUST(vaccel_stream_create(device, &plug));
	MUST(vaccel_submit(plug, &work));
	return plug;
}

void lane_check(struct lane *lane)
{
	MUST_EQ(runtime.read(lane->stream, lane->cell), lane->expected);
}

static void *lane_thread(void *arg)
{
	struct lane *lane = arg;

	lane->work(lane);
	runtime.sync(lane->stream);
	poke(lane->done, true);
	return NULL;
}

/* Does @work and waits for it, on a thread that the shim is free to hold. */
void lane_start(struct lane *lane, void (*work)(struct lane *lane))
{
	lane->work = work;
	lane->submitted = false;
	lane->done = false;
	MUST(pthread_create(&lane->thread, NULL, lane_thread, lane));
}

void lane_join(struct lane *lane)
{
	EVENTUALLY(peek(lane->done));
	MUST(pthread_join(lane->thread, NULL));
	lane_check(lane);
}

static void open_device(void)
{
	if (has_module)
		MUST(raw_open(&observer));
	runtime.open();
}

/* The length to ask for to get kernels of about KERNEL_NS. */
static uint32_t calibrate(struct lane *lane)
{
	uint64_t start = raw_now();

	if (runtime.stand_in)
		return KERNEL_NS;
	lane_task(lane, LONG_NS);
	return LONG_NS * KERNEL_NS * TASK_KERNELS / (raw_now() - start);
}

static void be_peer(struct peer *peer)
{
	struct lane *lane = NULL;

	while (!sem_wait(&shared->go)) {
		if (!lane) {
			open_device();
			lane = lane_new();
			peer->ns = calibrate(lane);
			peer->queue = lane->queue;
		}
		MUST(sem_post(&shared->idle));
		while (peek(peer->busy)) {
			lane_task(lane, peer->ns);
			poke(peer->tasks, peer->tasks + 1);
		}
		lane_check(lane);
		MUST(sem_post(&shared->idle));
	}
	_exit(1);
}

/* The peer is busy until the case ends, or sets its pid to 0. */
struct peer *peer_start(void)
{
	CHECK(shared->peer.pid);
	poke(shared->peer.busy, true);
	MUST(sem_post(&shared->go));
	MUST(sem_wait(&shared->idle));
	return &shared->peer;
}

static void peer_stop(struct peer *peer)
{
	if (!peer->pid || !peer->busy)
		return;
	poke(peer->busy, false);
	MUST(sem_wait(&shared->idle));
}

/* Replaces the server, and the observer with it. */
void rig_start_server(void)
{
	raw_close(&observer);
	server = raw_server_start();
	MUST(raw_open(&observer));
}

void rig_start(bool module, bool with_server)
{
	pid_t pid;

	has_module = module;
	if (with_server)
		server = raw_server_start();
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	CHECK(shared != MAP_FAILED);
	MUST(sem_init(&shared->go, 1, 0));
	MUST(sem_init(&shared->idle, 1, 0));
	pid = fork();
	CHECK(pid >= 0);
	if (!pid) {
		close(STDIN_FILENO);
		be_peer(&shared->peer);
	}
	shared->peer.pid = pid;
	open_device();
}

void rig_run(const struct test_case *test)
{
	if (has_module) {
		if (raw_device(runtime.key) < 0)
			MUST(raw_pin(runtime.key));
		MUST(raw_attr_write(runtime.key, "policy", "hpf"));
		/* The watchdog would let through what a case means to hold. */
		MUST(raw_attr_set(runtime.key, "stall_ms", 600000));
	}
	test->run();
	peer_stop(&shared->peer);
	for (; nr_lanes; nr_lanes--)
		if (lanes[nr_lanes - 1].stream)
			lane_destroy(&lanes[nr_lanes - 1]);
}
