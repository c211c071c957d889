/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_GATES_H
#define XS_GATES_H

#include "watch.h"

/* gates.c */
static inline bool xs_gates_are_given_up(void)
{
	return READ_ONCE(xs_process.gates_given_up);
}

/*
 * Once standing gates are given up, those in the stream open without a grant.
 */
static inline bool xs_gate_must_open(const struct xs_stream *s)
{
	return s->pending && s->pending->gate_number && xs_gates_are_given_up();
}

bool xs_gates_stand(const struct xs_stream *s);
void xs_gates_check_siblings(const struct xs_stream *s, u64 now);
void xs_gates_read(struct xs_stream *s, u64 now);
void xs_gates_open(struct xs_stream *s, const struct xs_batch *b);
void xs_gates_shut(struct xs_stream *s, bool spare_oldest);

/* mark.c */
void xs_handle_take(struct xs_stream *s);
void xs_handle_drop(struct xs_stream *s);
void xs_handle_wait(struct xs_stream *s);
u64 xs_number_take(struct xs_stream *s);
bool xs_number_put(struct xs_stream *s, bool gate);
struct xs_watch *xs_mark(struct xs_stream *s);
void xs_mark_begin(struct xs_stream *s, struct xs_batch *b);
void xs_mark_end(struct xs_stream *s, struct xs_batch *b,
		 struct xs_watch *mark);
void xs_call_end(struct xs_stream *s, struct xs_batch *b);
void xs_seal(struct xs_stream *s);

#endif /* XS_GATES_H */
