// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Priority inheritance. While one stream waits for an event of another, it
 * lends that stream its priority. On the same device it lends its grant too,
 * which is what helps under policies that do not go by priority.
 */
#include <stdlib.h>

#include "internal.h"

/* The watches that count in a loan hold references to both its streams. */
struct loan {
	struct xs_list link;
	struct xs_stream *waiter;
	struct xs_stream *source;
	unsigned int events;
};

static struct xs_mutex loans_lock;
static struct xs_list loans = XS_LIST_INIT(loans);
static u64 searches;

static void tell_scheduler(struct xs_stream *s)
{
	struct xsched_hints hints = {};
	int err;

	if (s->borrower.next == s->borrower.inherited || xs_failed())
		return;
	s->borrower.inherited = s->borrower.next;
	xs_hints_put(&hints, XSCHED_HINT_INHERITED, s->borrower.inherited);
	err = xs_process.transport->set(&s->link, &hints);
	if (err)
		xs_disconnect(err);
}

static s32 priority_of(const struct xs_stream *s)
{
	return max(READ_ONCE(s->link.grant->priority), s->borrower.next);
}

/* From scratch, because streams may wait for each other in a ring. */
static void update_locked(void)
{
	struct loan *loan;
	bool raised;

	xs_list_for_each(loan, &loans, link) {
		loan->waiter->borrower.next = XSCHED_PRIORITY_NEVER;
		loan->source->borrower.next = XSCHED_PRIORITY_NEVER;
	}
	do {
		raised = false;
		xs_list_for_each(loan, &loans, link) {
			s32 priority = priority_of(loan->waiter);

			if (loan->events &&
			    priority > priority_of(loan->source)) {
				loan->source->borrower.next = priority;
				raised = true;
			}
		}
	} while (raised);
	xs_list_for_each(loan, &loans, link)
		tell_scheduler(loan->source);
}

/* To be called when priorities may have changed. */
void xs_loans_update(void)
{
	xs_mutex_lock(&loans_lock);
	update_locked();
	xs_mutex_unlock(&loans_lock);
}

static struct loan *find(const struct xs_stream *waiter,
			 const struct xs_stream *source)
{
	struct loan *loan;

	xs_list_for_each(loan, &loans, link) {
		if (loan->waiter == waiter && loan->source == source)
			break;
	}
	return loan;
}

static void count_loans(struct xs_stream *source, int change)
{
	WRITE_ONCE(source->borrower.nr_loans,
		   source->borrower.nr_loans + change);
}

bool xs_loan_add(struct xs_stream *waiter, struct xs_stream *source)
{
	struct loan *loan;

	xs_mutex_lock(&loans_lock);
	loan = find(waiter, source) ?: calloc(1, sizeof(*loan));
	if (loan && !loan->events++) {
		loan->waiter = waiter;
		loan->source = source;
		xs_list_add_tail(&loan->link, &loans);
		count_loans(source, 1);
		update_locked();
	}
	xs_mutex_unlock(&loans_lock);
	return loan;
}

void xs_loan_drop(struct xs_stream *waiter, struct xs_stream *source)
{
	struct loan *loan;

	xs_mutex_lock(&loans_lock);
	loan = find(waiter, source);
	if (loan && !--loan->events) {
		update_locked();
		count_loans(source, -1);
		xs_list_del(&loan->link);
		free(loan);
	}
	xs_mutex_unlock(&loans_lock);
}

static bool holds_device(const struct xs_stream *s)
{
	u32 flags = READ_ONCE(s->link.grant->flags);

	return (flags & XSCHED_GRANT_RUN) && !(flags & XSCHED_GRANT_STALLED);
}

static bool holder_waits_for(const struct xs_stream *s)
{
	struct loan *loan;

	xs_list_for_each(loan, &loans, link) {
		struct xs_stream *waiter = loan->waiter;

		if (loan->source != s || waiter->device != s->device ||
		    waiter->borrower.visit == searches)
			continue;
		waiter->borrower.visit = searches;
		if (holds_device(waiter) || holder_waits_for(waiter))
			return true;
	}
	return false;
}

/* Whether a stream with no grant may run on that of one which waits for it. */
bool xs_loan_covers(const struct xs_stream *s)
{
	bool covered;

	if (!READ_ONCE(s->borrower.nr_loans))
		return false;

	xs_mutex_lock(&loans_lock);
	searches++;
	covered = holder_waits_for(s);
	xs_mutex_unlock(&loans_lock);
	return covered;
}

void xs_loans_forget(void)
{
	loans_lock = (struct xs_mutex){};
	xs_list_init(&loans);
}
