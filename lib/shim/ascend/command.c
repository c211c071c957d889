// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls that give a stream work. The thread is held before the real call, so
 * its arguments, its result and the runtime's thread-local state stay its own.
 */
#include "ascend.h"

static void leave(struct xs_acl_call *c, int err)
{
	if (c->channels.count)
		xs_leave_collective(c->stream, &c->work, c->channels.ids,
				    c->channels.count, !err);
	else
		xs_leave(c->stream, &c->work, !err, NULL);
	if (c->work.blocking)
		xs_stream_check(c->stream);
}

/* The ids of @channels must last until the call ends. */
void xs_acl_submit(struct xs_acl_call *c, void *stream, u64 shape,
		   bool blocking, struct xs_acl_channels channels)
{
	if (c->nested)
		return;
	c->stream = xs_acl_stream(stream);
	if (!c->stream)
		return;

	c->channels = channels;
	c->work.signature = xs_hash((uintptr_t)c->function, 64) + shape;
	c->work.blocking = blocking;
	c->work.no_gate = false;
	if (channels.count ? xs_enter_collective(c->stream, &c->work,
						 channels.ids, channels.count) :
			     xs_enter(c->stream, &c->work))
		c->after = leave;
}

void xs_acl_command(struct xs_acl_call *c, void *stream, u64 shape)
{
	xs_acl_submit(c, stream, shape, false, (struct xs_acl_channels){});
}

void xs_acl_blocking(struct xs_acl_call *c, void *stream, u64 shape)
{
	xs_acl_submit(c, stream, shape, true, (struct xs_acl_channels){});
}
