// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Groups of files, and the gathering of their collectives. */
#include <linux/slab.h>

#include "vaccel.h"

static LIST_HEAD(members);

static bool gathering(const struct va_stream *stream)
{
	return stream->begun && va_first(stream)->waiting &&
	       va_first(stream)->args.op == VACCEL_OP_COLLECTIVE;
}

static bool present(const struct va_stream *stream,
		    const struct vaccel_submit *collective)
{
	return gathering(stream) && va_point_reached(stream) &&
	       va_first(stream)->args.group == collective->group &&
	       va_first(stream)->args.match == collective->match;
}

static bool intact(const struct va_client *client, u64 group)
{
	struct va_member *member;

	list_for_each_entry(member, &members, link)
		if (member->client == client && member->group == group)
			return !member->broken;
	return false;
}

/* Starts or fails the stream's collective. False if it goes on waiting. */
static bool gather(struct va_stream *stream)
{
	const struct va_command *command = va_first(stream);
	const struct vaccel_submit *args = &command->args;
	struct va_stream *peer;
	unsigned int ranks = 0;

	if (!intact(stream->client, args->group)) {
		va_retire(stream, ECONNRESET);
		return true;
	}
	if (args->timeout_ns &&
	    va_now >= command->record.start + args->timeout_ns) {
		va_retire(stream, ETIMEDOUT);
		return true;
	}
	list_for_each_entry(peer, &va_busy_streams, busy_link)
		ranks += present(peer, args);
	if (ranks < args->ranks)
		return false;
	list_for_each_entry(peer, &va_busy_streams, busy_link)
		if (present(peer, args))
			va_proceed(peer);
	return true;
}

/* Starts or fails one collective, if it can. */
bool va_gather(void)
{
	struct va_stream *stream;

	list_for_each_entry(stream, &va_busy_streams, busy_link)
		if (gathering(stream) && gather(stream))
			return true;
	return false;
}

void va_join(struct va_member *member)
{
	list_add(&member->link, &members);
}

/* Leaves @group once, or any group if that is NULL. False if there is none. */
bool va_leave(struct va_client *client, const u64 *group)
{
	struct va_member *member, *peer;

	list_for_each_entry(member, &members, link) {
		if (member->client != client ||
		    (group && member->group != *group))
			continue;
		list_del(&member->link);
		list_for_each_entry(peer, &members, link)
			peer->broken |= peer->group == member->group;
		kfree(member);
		return true;
	}
	return false;
}
