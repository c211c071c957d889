// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Channels, which a process can disable to stop the streams that are attached
 * to them. nvidia.c gives them their interface.
 */
#include <linux/module.h>

#include "vaccel.h"

#define MAX_CHANNELS 16384

static unsigned int nr_disabled;
module_param(nr_disabled, uint, 0444);
MODULE_PARM_DESC(nr_disabled, "Channels that are disabled now");

static unsigned int nr_freed_disabled;
module_param(nr_freed_disabled, uint, 0444);
MODULE_PARM_DESC(nr_freed_disabled, "Channels that were freed while disabled");

/* By id. The first stays free: it is that of a stream with no channel. */
static u8 states[MAX_CHANNELS];

bool va_is_disabled(const struct va_stream *stream)
{
	enum va_channel_state state = states[stream->channel];

	return state == VA_CHANNEL_DISABLED ||
	       (state == VA_CHANNEL_UNSCHEDULED && !stream->begun);
}

/* Returns its id, or 0 if there are too many. */
u32 va_channel_new(void)
{
	u8 *state = memchr(states + 1, VA_CHANNEL_FREE, MAX_CHANNELS - 1);

	if (!state)
		return 0;
	*state = VA_CHANNEL_ENABLED;
	return state - states;
}

void va_channel_set(u32 id, enum va_channel_state state)
{
	bool was_disabled = states[id] > VA_CHANNEL_ENABLED;

	nr_disabled += (state > VA_CHANNEL_ENABLED) - was_disabled;
	nr_freed_disabled += was_disabled && state == VA_CHANNEL_FREE;
	states[id] = state;
	for (unsigned int i = 0; i < va_nr_devices; i++) {
		struct va_stream *stream = va_devices[i].stream;

		if (stream && va_is_disabled(stream))
			va_switch_out(&va_devices[i]);
	}
}

/* Ends the commands of the channel's streams, unrun. */
void va_channel_discard(u32 id)
{
	struct va_stream *stream, *next;

	list_for_each_entry_safe(stream, next, &va_busy_streams, busy_link) {
		while (stream->channel == id && !list_empty(&stream->commands))
			va_retire(stream, ECANCELED);
	}
}

int va_channel_attach(struct va_stream *stream, u32 id)
{
	if (id >= MAX_CHANNELS || states[id] == VA_CHANNEL_FREE)
		return -ENOENT;
	stream->channel = id;
	return 0;
}
