// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which requests are valid, and what a client is told about a queue.
 */
#include "internal.h"
#include "request.h"

static bool is_key_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
	       (c >= '0' && c <= '9') || (c && strchr(":._-/", c));
}

/* @key has XSCHED_KEY_SIZE bytes. */
bool xs_key_valid(const char *key)
{
	size_t len = strnlen(key, XSCHED_KEY_SIZE);

	for (size_t i = 0; i < XSCHED_KEY_SIZE; i++) {
		if (i < len ? !is_key_character(key[i]) : key[i] != '\0')
			return false;
	}
	return len && len < XSCHED_KEY_SIZE;
}

int xs_check_create(const struct xsched_create *create)
{
	return xs_key_valid(create->key) ? xs_hints_check(&create->hints) :
					   -EINVAL;
}

int xs_check_doorbell(const struct xsched_doorbell *bell)
{
	return bell->reserved || bell->completed > bell->submitted ? -EINVAL :
								     0;
}

static int check_reset(const struct xsched_set *set)
{
	if (set->hints.mask & ~XS_KNOWN_HINTS)
		return -EOPNOTSUPP;
	for (int i = 0; i < XSCHED_MAX_HINTS; i++) {
		if (set->hints.value[i])
			return -EINVAL;
	}
	return set->flags == XSCHED_SET_RESET ? 0 : -EINVAL;
}

int xs_check_set(const struct xsched_set *set)
{
	if (set->reserved || set->flags == XSCHED_SET_DESCENDANTS)
		return -EINVAL;
	if (set->flags & XSCHED_SET_RESET)
		return check_reset(set);
	return xs_hints_check(&set->hints);
}

int xs_check_collective(const struct xsched_collective *collective)
{
	return collective->op > XSCHED_COLLECTIVE_UNDO ? -EINVAL : 0;
}

int xs_check_announce(const struct xsched_announce *announce)
{
	if (announce->reserved ||
	    (announce->priority && (announce->flags & XSCHED_ANNOUNCE_ZERO)))
		return -EINVAL;
	if (announce->priority < XSCHED_PRIORITY_NEVER ||
	    announce->priority > XSCHED_PRIORITY_MAX)
		return -ERANGE;
	return 0;
}

/* The kernel cuts a long name by bytes, perhaps within a UTF-8 character. */
void xs_comm_trim(char comm[XSCHED_COMM_SIZE])
{
	size_t have = 1, end = XSCHED_COMM_SIZE - 1;
	u8 first;

	if (strlen(comm) < end)
		return;
	while (have < 3 && (comm[end - have] & 0xc0) == 0x80)
		have++;
	first = comm[end - have];
	/* A first byte starts with as many ones as its character has bytes. */
	if (first >= 0xc2 && first <= 0xf4 && first >= (u8)(0xff80 >> have))
		memset(comm + end - have, 0, have);
}

/* Gives its XSCHED_CREATE_* flags to a queue that has yet to be added. */
void xs_queue_take_flags(struct xs_queue *q, u32 flags)
{
	q->together = flags & XSCHED_CREATE_TOGETHER;
	q->timesliced = flags & XSCHED_CREATE_TIMESLICED;
}

/* Fills in all of @info but what only the host knows: names and numbers. */
void xs_queue_describe(struct xs_queue *q, struct xsched_info *info)
{
	info->state = q->state;
	info->effective_priority = q->effective;
	info->device_ns = xs_queue_device_ns(q);
	info->wait_ns = xs_queue_wait_ns(q);
	info->preemptions = q->preemptions;
	memset(&info->hints, 0, sizeof(info->hints));
	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		xs_hints_put(&info->hints, i, q->hint[i]);
}

/* The inverse of XSCHED_WAIT_BUCKET_US(). */
static unsigned int bucket_of(u64 ns)
{
	u64 us = div_u64(ns, NSEC_PER_USEC);
	unsigned int shift;

	if (us < 4)
		return us;
	shift = ilog2(us) - 2;
	return min_t(u64, 4 * shift + (us >> shift), XSCHED_WAIT_BUCKETS - 1);
}

/**
 * xs_queue_count_wait() - keep a wait histogram, from &xs_host_ops.event
 * @q: the queue
 * @event: what has happened to it
 * @state: the state that it is about to enter
 * @waits: its histogram
 */
void xs_queue_count_wait(const struct xs_queue *q, enum xsched_event event,
			 enum xsched_state state,
			 u64 waits[XSCHED_WAIT_BUCKETS])
{
	if (q->state == XSCHED_STATE_WAITING && state != q->state)
		waits[bucket_of(xs_now(q->rq) - q->since)]++;
	else if (state == XSCHED_STATE_GRANTED && xs_queue_has_work(q) &&
		 event != XSCHED_EVENT_THROTTLED)
		waits[0]++;
}
