// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Losing a server, and moving to the next; session.h has the overview.
 */
#include <sys/mman.h>
#include <sys/socket.h>

#include "kmod/core/rq.h"
#include "lib/config/advice.h"
#include "session.h"

static struct xs_slots *map_private_slots(void)
{
	void *slots = mmap(NULL, sizeof(struct xs_slots),
			   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (slots == MAP_FAILED)
		return NULL;
	madvise(slots, sizeof(struct xs_slots), MADV_DONTFORK);
	return slots;
}

/*
 * Other threads go on using the slots meanwhile. What they write just before
 * the switch is lost, but the engine writes it again when it is woken.
 */
static int switch_slots(struct xs_session *s, struct xs_slots *slots)
{
	if (mremap(slots, sizeof(*slots), sizeof(*slots),
		   MREMAP_MAYMOVE | MREMAP_FIXED, s->slots) != MAP_FAILED)
		return 0;
	munmap(slots, sizeof(*slots));
	return -ENOMEM;
}

/* Makes a slot that no server writes say that its queue may run. */
void xs_slots_set_free(struct xs_slots *slots, u32 slot,
		       const struct xsched_hints *hints)
{
	slots->grants[slot].slot = (struct xsched_grant_slot){
		.flags = XSCHED_GRANT_RUN | XSCHED_GRANT_UNRIVALLED,
		.batch_us = xs_knob_ranges[XS_KNOB_PREEMPT_US].initial,
		.level = 1,
		.holders = 1,
	};
	slots->progress[slot].slot = (struct xsched_progress_slot){};
	slots->hints[slot] = *hints;
}

/* Starts a zeroed session, detached. Returns 0 or a negative errno. */
int xs_session_init(struct xs_session *s)
{
	int err = xs_place_find(&s->place);

	if (err)
		return err;
	s->slots = map_private_slots();
	return s->slots ? 0 : -ENOMEM;
}

static int set_all_free(struct xs_session *s)
{
	struct xs_slots *slots = map_private_slots();

	if (!slots)
		return -ENOMEM;
	for (u32 i = 0; i < s->end; i++)
		xs_slots_set_free(slots, i, &s->slots->hints[i]);
	return switch_slots(s, slots);
}

/**
 * xs_session_detach() - let every queue run, unless that has been done
 * @s: the session, locked
 * @why: the error that showed the server to be lost
 *
 * Return: 0, or a negative errno if the engine has to fail open by itself.
 */
int xs_session_detach(struct xs_session *s, int why)
{
	xs_assert_locked(&s->lock);
	if (!xs_session_is_attached(s))
		return s->error;

	xs_socket_close(&s->requests);
	if (xs_socket_is_ours(&s->wakeups))
		shutdown(s->wakeups.fd, SHUT_RDWR);
	s->error = s->strict ? why : set_all_free(s);
	if (!s->warned && !s->error)
		xs_warn("%s; running unscheduled until another is started",
			xs_advise_server(-why));
	s->warned = true;
	return s->error;
}

/* Makes a request. With no server, that succeeds and does nothing. */
int xs_session_call(struct xs_session *s, u32 op, u32 flags, void *arg)
{
	int ret;

	xs_assert_locked(&s->lock);
	if (!xs_session_is_attached(s))
		return s->error;
	ret = xs_server_call(&s->requests, op, flags, arg);
	return xs_server_is_lost(ret) ? xs_session_detach(s, ret) : ret;
}

static int replay_names(const struct xs_session *s,
			const struct xs_socket *sock)
{
	u64 i = s->nr_names - min_t(u64, s->nr_names, ARRAY_SIZE(s->names));
	int err = 0;

	for (; !err && i < s->nr_names; i++) {
		struct xsched_gang gang = {
			.size = sizeof(gang),
			.name = s->names[i % ARRAY_SIZE(s->names)],
		};

		err = xs_server_call(sock, XSCHED_IOC_GANG, 0, &gang);
	}
	return err;
}

/* Collectives are counted from zero again, which at worst slows one stop. */
static int replay_channels(struct xs_record *record,
			   const struct xs_socket *sock)
{
	struct xs_open_channel *channel;
	int err = 0;

	xs_list_for_each(channel, &record->channels, link) {
		struct xsched_collective open = {
			.size = sizeof(open),
			.id = record->create.id,
			.op = XSCHED_COLLECTIVE_OPEN,
			.channel = channel->name,
		};

		err = xs_server_call(sock, XSCHED_IOC_COLLECTIVE, 0, &open);
		if (xs_server_is_lost(err))
			return err;
	}
	return 0;
}

static int replay_queue(struct xs_record *record,
			const struct xsched_hints *hints,
			const struct xs_socket *sock)
{
	struct xsched_create create = record->create;
	int err;

	create.hints = *hints;
	err = xs_server_call(sock, XSCHED_IOC_CREATE, 0, &create);
	if (err)
		return err;
	record->create.id = create.id;
	record->bell.id = create.id;
	return replay_channels(record, sock) ?:
		       min(xs_server_call(sock, XSCHED_IOC_DOORBELL, 0,
					  &record->bell),
			   0);
}

/* Tells a server the record, and switches to its @slots or unmaps them. */
static int replay(struct xs_session *s, const struct xs_socket *sock,
		  struct xs_slots *slots)
{
	int err = replay_names(s, sock);

	for (u32 i = 0; !err && i < s->end; i++) {
		if (s->records[i])
			err = replay_queue(s->records[i], &s->slots->hints[i],
					   sock);
	}
	if (!err)
		return switch_slots(s, slots);
	munmap(slots, sizeof(*slots));
	return err;
}

/**
 * xs_session_attach() - move to the server that is there now
 * @s: a detached session with no socket for wake-ups, not locked
 *
 * The lock is taken only once the server has answered, so that one which is
 * stopped does not hold the program up at every try.
 *
 * Return: 0 or a negative errno.
 */
int xs_session_attach(struct xs_session *s)
{
	struct xs_socket requests, wakeups = {};
	struct xs_slots *slots;
	int err = xs_server_connect(&requests, &s->place);

	err = err ?: xs_server_attach(&requests, &slots, &wakeups);
	if (!err) {
		xs_mutex_lock(&s->lock);
		err = replay(s, &requests, slots);
		if (!err) {
			s->requests = requests;
			s->wakeups = wakeups;
		}
		xs_mutex_unlock(&s->lock);
	}
	if (err) {
		xs_socket_close(&requests);
		xs_socket_close(&wakeups);
	}
	return err;
}
