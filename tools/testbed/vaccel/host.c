// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Calls on the host in stream order: a sleeping thread per stream with any. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "internal.h"

struct call {
	struct call *next;
	struct vaccel_event after;
	void (*fn)(void *arg);
	void *arg;
};

struct caller {
	pthread_t thread;
	pthread_cond_t changed;
	struct vaccel_gate *gate; /* counts the calls made */
	uint64_t asked;
	struct call *calls;
	struct call *last_call;
	bool ending;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct call *next_call(struct caller *caller)
{
	struct call *call;

	pthread_mutex_lock(&lock);
	while (!caller->calls && !caller->ending)
		pthread_cond_wait(&caller->changed, &lock);
	call = caller->calls;
	if (call)
		caller->calls = call->next;
	pthread_mutex_unlock(&lock);
	return call;
}

static void *make_calls(void *arg)
{
	struct caller *caller = arg;
	struct call *call;

	for (uint64_t made = 1; (call = next_call(caller)); made++) {
		vaccel_event_sync(call->after, VACCEL_FOREVER);
		call->fn(call->arg);
		vaccel_gate_signal(caller->gate, made);
		free(call);
	}
	return NULL;
}

static int start(struct vaccel_stream *stream)
{
	struct caller *caller = calloc(1, sizeof(*caller));
	int err = caller ? vaccel_gate_create(&caller->gate) : -ENOMEM;
	sigset_t all, old;

	if (err) {
		free(caller);
		return err;
	}
	pthread_cond_init(&caller->changed, NULL);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = -pthread_create(&caller->thread, NULL, make_calls, caller);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (err) {
		vaccel_gate_destroy(caller->gate);
		free(caller);
		return err;
	}
	stream->caller = caller;
	return 0;
}

int va_call_later(struct vaccel_stream *stream, void (*fn)(void *arg),
		  void *arg, struct vaccel_event *done)
{
	struct call *call = malloc(sizeof(*call));
	struct caller *caller;
	int err;

	if (!call)
		return -ENOMEM;
	pthread_mutex_lock(&lock);
	err = stream->caller ? 0 : start(stream);
	if (err) {
		pthread_mutex_unlock(&lock);
		free(call);
		return err;
	}
	caller = stream->caller;
	*call = (struct call){ NULL, vaccel_event_record(stream), fn, arg };
	if (caller->calls)
		caller->last_call->next = call;
	else
		caller->calls = call;
	caller->last_call = call;
	*done = vaccel_gate_event(caller->gate, ++caller->asked);
	pthread_cond_signal(&caller->changed);
	pthread_mutex_unlock(&lock);
	return 0;
}

void va_end_calls(struct vaccel_stream *stream)
{
	struct caller *caller = stream->caller;

	if (!caller)
		return;
	pthread_mutex_lock(&lock);
	caller->ending = true;
	pthread_cond_signal(&caller->changed);
	pthread_mutex_unlock(&lock);
	pthread_join(caller->thread, NULL);
	vaccel_gate_destroy(caller->gate);
	free(caller);
}

int vaccel_host_call(struct vaccel_stream *stream, void (*fn)(void *arg),
		     void *arg)
{
	struct vaccel_event done;
	int err = va_call_later(stream, fn, arg, &done);

	return err ?: vaccel_stream_wait(stream, done);
}

static void forget(void)
{
	pthread_mutex_init(&lock, NULL);
}

static __attribute__((constructor)) void init(void)
{
	pthread_atfork(NULL, NULL, forget);
}
