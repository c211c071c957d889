/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OPENCL_PIECES_H
#define XS_OPENCL_PIECES_H

#include "grid.h"
#include "lib/shim/opencl/submit.h"
#include "uapi/xsched.h"

/**
 * DOC: Cutting OpenCL commands
 *
 * A long command is submitted as pieces, all within the program's own call::
 *
 *	if (xs_cl_is_long(&cut, &whole, least)) {
 *		cut.grid = ...;
 *		while (xs_cl_next_piece(&cut))
 *			cut.err = real call for cut.piece, with cut.sub;
 *	}
 *
 * The first piece waits for the program's wait list, and each other piece for
 * the one before, so a failure stops them all. The program gets the last
 * piece's event, which event.c makes look like the whole command's.
 *
 * If the runtime refuses the first piece, nothing has happened yet. The command
 * is then submitted whole, and the program gets the runtime's own answer. So
 * callers see to it that an invalid command has an invalid first piece.
 *
 * Copies and fills (transfer.c) need only an offset. A kernel (launch.c) may
 * also need a twin: see twin.h.
 */

/* Smaller pieces of a copy or fill would be mostly overhead. */
#define XS_CL_LEAST_TRANSFER (64 << 10)

/**
 * struct xs_cl_cut - a command that is being cut
 * @whole: the program's call, prepared and not begun
 * @grid: the command's work
 * @least: the fewest units that a piece should have
 * @want: how many units the next piece should have
 * @left: how many units the runtime has not accepted yet
 * @piece: the current piece
 * @sub: the call that submits @piece
 * @err: the result of that call, and in the end that of the command
 * @started: whether there has been a piece, accepted or not
 * @hurried: whether a piece was refused, so that the rest is cut no more than
 *	its shape requires
 * @first: the event of the first piece; NULL until the runtime accepts one
 * @last: the event of the latest accepted piece
 * @next: where the runtime puts the event of @piece
 */
struct xs_cl_cut {
	const struct xs_cl_submission *whole;
	struct xs_cl_grid grid;
	u64 least;
	u64 want;
	u64 left;
	struct xs_cl_piece piece;
	struct xs_cl_submission sub;
	cl_int err;
	bool started;
	bool hurried;
	cl_event first;
	cl_event last;
	cl_event next;
};

/* pieces.c */
bool xs_cl_is_long(struct xs_cl_cut *cut, const struct xs_cl_submission *whole,
		   u64 least);
bool xs_cl_next_piece(struct xs_cl_cut *cut);
bool xs_cl_leave_whole(const struct xs_cl_cut *cut, enum xsched_whole reason);

static inline bool xs_cl_transfer_is_long(struct xs_cl_cut *cut,
					  const struct xs_cl_submission *whole)
{
	return whole->call.units > XS_CL_LEAST_TRANSFER && whole->stream &&
	       xs_may_cut(whole->stream, &whole->call) &&
	       xs_cl_is_long(cut, whole, XS_CL_LEAST_TRANSFER);
}

/* event.c */
void xs_cl_event_span(cl_event first, cl_event last);
void xs_cl_events_reap(void);

/* transfer.c: each returns false if the command is still to be submitted. */
#define ROW(name, symbol, detail, types, handler, ...) \
	XS_CL_DECLARE_##handler(name, XS_LIST types)
#define XS_CL_DECLARE_command(...)
#define XS_CL_DECLARE_transfer(name, ...)                           \
	bool xs_cl_cut_##name(struct xs_cl_cut *, cl_command_queue, \
			      __VA_ARGS__);
#include "lib/shim/interpose/table.h"

#endif /* XS_OPENCL_PIECES_H */
