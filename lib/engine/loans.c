// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Priority inheritance. While one stream waits for an event of another, it
 * lends that stream its priority.
 */
#include <stdlib.h>

#include "kmod/core/hints.h"
#include "lib/base/fork.h"
#include "stream.h"

/*
 * @waiter has @events unfinished dependencies on @source. Their watches keep
 * both streams alive.
 */
struct loan {
	struct xs_list link;
	struct xs_stream *waiter;
	struct xs_stream *source;
	unsigned int events;
};

static struct xs_mutex loans_lock;
static struct xs_list loans = XS_LIST_INIT(loans);

static void tell_scheduler(struct xs_stream *s)
{
	struct xsched_hints hints = {};
	int err;

	if (s->borrower.next == s->borrower.inherited || xs_failed())
		return;
	s->borrower.inherited = s->borrower.next;
	xs_hints_put(&hints, XSCHED_HINT_INHERITED, s->borrower.inherited);
	err = xs_process.transport->set(&s->link, 0, &hints);
	if (err)
		xs_disconnect(err);
}

static s32 priority_of(const struct xs_stream *s)
{
	return max(READ_ONCE(s->link.grant->priority), s->borrower.next);
}

static void reset(struct xs_borrower *borrower)
{
	borrower->next = XSCHED_PRIORITY_NEVER + borrower->reprieved;
}

/*
 * Works every inherited priority out from scratch. Streams may wait for each
 * other in a cycle, where a priority would otherwise outlive its lender.
 */
static void update_locked(void)
{
	struct loan *loan;
	bool raised;

	xs_assert_locked(&loans_lock);
	xs_list_for_each(loan, &loans, link) {
		reset(&loan->waiter->borrower);
		reset(&loan->source->borrower);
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

/*
 * Lets a stream run at the lowest priority, suspended or not; see reprieve.c.
 */
void xs_loans_reprieve(struct xs_stream *s, bool reprieved)
{
	xs_mutex_lock(&loans_lock);
	if (s->borrower.reprieved != reprieved) {
		s->borrower.reprieved = reprieved;
		reset(&s->borrower);
		update_locked();
		tell_scheduler(s);
	}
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

bool xs_loan_add(struct xs_stream *waiter, struct xs_stream *source)
{
	struct loan *loan;

	xs_mutex_lock(&loans_lock);
	loan = find(waiter, source) ?: calloc(1, sizeof(*loan));
	if (loan && !loan->events++) {
		loan->waiter = waiter;
		loan->source = source;
		xs_list_add_tail(&loan->link, &loans);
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
		xs_list_del(&loan->link);
		free(loan);
	}
	xs_mutex_unlock(&loans_lock);
}

static void forget_loans(void)
{
	loans_lock = (struct xs_mutex){};
	xs_list_init(&loans);
}

XS_RESET_ON_FORK(forget_loans)
