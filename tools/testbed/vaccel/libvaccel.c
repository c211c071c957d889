// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams, events and gates, and the effects of commands. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

struct effect {
	struct effect *next;
	uint64_t count;
	int (*apply)(void *arg);
	max_align_t arg[];
};

struct vaccel_gate {
	struct vaccel_stream *stream;
	uint64_t base;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct vaccel_stream streams[VACCEL_MAX_STREAMS];
static const struct vaccel_ring *ring;
static uint32_t nr_submitted, tail;
static int file = -1;

uint64_t vaccel_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

int va_ioctl(unsigned long cmd, void *arg)
{
	while (ioctl(file, cmd, arg))
		if (errno != EINTR)
			return -errno;
	return 0;
}

static void forget(void)
{
	pthread_mutex_init(&lock, NULL);
	if (file < 0)
		return;
	close(file);
	file = -1;
	ring = NULL;
	nr_submitted = 0;
	tail = 0;
	memset(streams, 0, sizeof(streams));
}

static __attribute__((constructor)) void init(void)
{
	pthread_atfork(NULL, NULL, forget);
}

static int open_locked(void)
{
	int fd = open("/dev/vaccel", O_RDWR | O_CLOEXEC);
	void *map;

	if (fd < 0)
		return -errno;
	map = mmap(NULL, sizeof(*ring), PROT_READ, MAP_SHARED, fd, 0);
	if (map == MAP_FAILED) {
		close(fd);
		return -ENOMEM;
	}
	ring = map;
	file = fd;
	return 0;
}

int vaccel_open(void)
{
	struct vaccel_info info = {};
	int err;

	pthread_mutex_lock(&lock);
	err = file < 0 ? open_locked() : 0;
	pthread_mutex_unlock(&lock);
	return err ?: va_ioctl(VACCEL_IOC_INFO, &info) ?: (int)info.devices;
}

static void apply_locked(void)
{
	/* Pairs with the kernel's releasing store. */
	while (ring && tail != __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE)) {
		struct vaccel_end end =
			ring->ends[tail++ % VACCEL_MAX_COMMANDS];
		struct vaccel_stream *stream = &streams[end.stream];
		struct effect *effect = stream->effects;
		int err = -end.error;

		stream->ended++;
		if (effect && effect->count == stream->ended) {
			stream->effects = effect->next;
			err = err ?: effect->apply(effect->arg);
			free(effect);
		}
		if (!stream->error)
			stream->error = err;
	}
}

static void enter(void)
{
	pthread_mutex_lock(&lock);
	apply_locked();
}

static void leave(void)
{
	pthread_mutex_unlock(&lock);
}

static int create(uint32_t device, struct vaccel_stream **stream)
{
	struct vaccel_create args = { .device = device };
	int err;

	enter();
	err = va_ioctl(VACCEL_IOC_CREATE, &args);
	if (!err) {
		*stream = &streams[args.stream];
		**stream = (struct vaccel_stream){
			.submitted = args.count,
			.ended = args.count,
		};
	}
	leave();
	return err;
}

int vaccel_stream_create(int device, struct vaccel_stream **stream)
{
	return device < 0 ? -ENODEV : create(device, stream);
}

void vaccel_stream_destroy(struct vaccel_stream *stream)
{
	struct vaccel_point point = { .stream = stream - streams };
	struct vaccel_stream gone;

	enter();
	gone = *stream;
	va_ioctl(VACCEL_IOC_DESTROY, &point);
	apply_locked();
	leave();
	/* From a copy, because the id may have a new owner already. */
	va_end_calls(&gone);
}

int vaccel_stream_binding(struct vaccel_stream *stream, int *fd,
			  uint64_t *cookie)
{
	*fd = file;
	*cookie = stream - streams;
	return file < 0 ? -EBADF : 0;
}

int vaccel_stream_attach(struct vaccel_stream *stream, uint32_t channel)
{
	struct vaccel_attach args = { stream - streams, channel };

	return va_ioctl(VACCEL_IOC_ATTACH, &args);
}

static struct vaccel_event event_at(struct vaccel_stream *stream,
				    uint64_t count)
{
	return (struct vaccel_event){
		.point = { .stream = stream - streams, .count = count },
	};
}

/* The ring must have room for every end that has not been read. */
static bool has_room(unsigned int count)
{
	return nr_submitted - tail + count <= VACCEL_MAX_COMMANDS;
}

int va_issue(struct vaccel_stream *stream, struct vaccel_submit *command,
	     const struct vaccel_work *work, struct vaccel_event *done)
{
	struct effect *effect = NULL;
	int err = -EAGAIN;

	if (work && work->effect) {
		effect = malloc(sizeof(*effect) + work->size);
		if (!effect)
			return -ENOMEM;
		effect->next = NULL;
		effect->apply = work->effect;
		if (work->size)
			memcpy(effect->arg, work->arg, work->size);
	}
	command->stream = stream - streams;

	enter();
	if (has_room(1))
		err = va_ioctl(VACCEL_IOC_SUBMIT, command);
	if (err) {
		leave();
		free(effect);
		return err;
	}
	nr_submitted++;
	stream->submitted++;
	if (effect) {
		effect->count = stream->submitted;
		if (stream->effects)
			stream->last_effect->next = effect;
		else
			stream->effects = effect;
		stream->last_effect = effect;
	}
	if (done)
		*done = event_at(stream, stream->submitted);
	leave();
	return 0;
}

int vaccel_submit(struct vaccel_stream *stream, const struct vaccel_work *work)
{
	struct vaccel_submit command = {
		.op = VACCEL_OP_RUN,
		.ns = work->ns,
		.tag = work->tag,
		.fault = work->fault,
		.flags = work->fatal ? VACCEL_FATAL : 0,
	};

	return va_issue(stream, &command, work, NULL);
}

int vaccel_word_ops(struct vaccel_stream *stream,
		    const struct vaccel_word_op *ops, unsigned int count)
{
	struct vaccel_submit commands[VACCEL_MAX_BATCH];
	struct vaccel_batch batch = { (uintptr_t)commands, count };
	int err = -EAGAIN;

	if (count > VACCEL_MAX_BATCH)
		return -EINVAL;
	for (unsigned int i = 0; i < count; i++)
		commands[i] = (struct vaccel_submit){
			.stream = stream - streams,
			.op = ops[i].op,
			.ns = ops[i].deaf_ns,
			.tag = ops[i].value,
			.word = (uintptr_t)ops[i].word,
			.value = ops[i].value,
			.flags = ops[i].counts ? VACCEL_COUNTS : 0,
		};
	enter();
	if (has_room(count))
		err = va_ioctl(VACCEL_IOC_BATCH, &batch);
	if (!err) {
		nr_submitted += count;
		stream->submitted += count;
	}
	leave();
	return err;
}

int vaccel_stream_wait(struct vaccel_stream *stream, struct vaccel_event event)
{
	struct vaccel_submit command = {
		.op = VACCEL_OP_WAIT,
		.after = event.point,
	};

	return va_issue(stream, &command, NULL, NULL);
}

int vaccel_stream_error(struct vaccel_stream *stream, bool clear)
{
	int err;

	enter();
	err = stream->error;
	if (clear)
		stream->error = 0;
	leave();
	return err;
}

struct vaccel_event vaccel_event_record(struct vaccel_stream *stream)
{
	struct vaccel_event event;

	enter();
	event = event_at(stream, stream->submitted);
	leave();
	event.recorded = vaccel_now();
	return event;
}

static bool complete(struct vaccel_point point)
{
	bool done;

	enter();
	done = streams[point.stream].ended >= point.count;
	leave();
	return done;
}

int vaccel_event_sync(struct vaccel_event event, int64_t timeout_ns)
{
	struct vaccel_wait args = { event.point, UINT64_MAX };
	int err;

	if (complete(event.point))
		return 0;
	if (!timeout_ns)
		return -ETIME;
	if (timeout_ns > 0)
		args.deadline = vaccel_now() + timeout_ns;
	err = va_ioctl(VACCEL_IOC_WAIT, &args);
	enter();
	leave();
	return err == -ETIMEDOUT ? -ETIME : err;
}

int vaccel_stream_sync(struct vaccel_stream *stream, int64_t timeout_ns)
{
	return vaccel_event_sync(vaccel_event_record(stream), timeout_ns);
}

int vaccel_gate_create(struct vaccel_gate **gate)
{
	struct vaccel_gate *made = malloc(sizeof(*made));
	int err = made ? create(VACCEL_HOST, &made->stream) : -ENOMEM;

	if (err) {
		free(made);
		return err;
	}
	made->base = made->stream->ended;
	*gate = made;
	return 0;
}

int vaccel_gate_signal(struct vaccel_gate *gate, uint64_t value)
{
	struct vaccel_event event = event_at(gate->stream, gate->base + value);
	int err;

	enter();
	err = va_ioctl(VACCEL_IOC_SIGNAL, &event.point);
	if (!err && gate->stream->ended < event.point.count)
		gate->stream->ended = event.point.count;
	leave();
	return err;
}

struct vaccel_event vaccel_gate_event(struct vaccel_gate *gate, uint64_t value)
{
	enter();
	if (gate->stream->submitted < gate->base + value)
		gate->stream->submitted = gate->base + value;
	leave();
	return event_at(gate->stream, gate->base + value);
}

void vaccel_gate_destroy(struct vaccel_gate *gate)
{
	vaccel_gate_signal(gate, gate->stream->submitted - gate->base);
	vaccel_stream_destroy(gate->stream);
	free(gate);
}
