// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The loop that submits a command as pieces; see pieces.h.
 */
#include "pieces.h"

static u64 ask_engine(const struct xs_cl_cut *cut)
{
	const struct xs_cl_submission *whole = cut->whole;

	return xs_piece_units(whole->stream, whole->call.signature,
			      whole->call.units, cut->left, cut->least);
}

/* Whether the engine wants @whole cut. It must have a stream. Sets @cut up. */
bool xs_cl_is_long(struct xs_cl_cut *cut, const struct xs_cl_submission *whole,
		   u64 least)
{
	cut->whole = whole;
	cut->least = least;
	cut->left = whole->call.units;
	cut->want = ask_engine(cut);
	cut->started = false;
	cut->hurried = false;
	cut->first = NULL;
	cut->last = NULL;
	return cut->want < cut->left;
}

/* Reports why the command is not cut, and returns false. */
bool xs_cl_leave_whole(const struct xs_cl_cut *cut, enum xsched_whole reason)
{
	xs_ran_whole(cut->whole->stream, reason);
	return false;
}

static void begin_piece(struct xs_cl_cut *cut)
{
	const struct xs_cl_submission *whole = cut->whole;

	cut->piece = xs_cl_grid_next(&cut->grid, cut->want, cut->least);
	cut->sub = (struct xs_cl_submission){
		.stream = whole->stream,
		.call.signature = whole->call.signature,
		.call.units = xs_cl_volume(cut->piece.size),
		.call.total = whole->call.units,
		.count = cut->last ? 1 : whole->count,
		.list = cut->last ? &cut->last : whole->list,
		.event = &cut->next,
	};
	xs_cl_begin(&cut->sub);
}

static bool start(struct xs_cl_cut *cut)
{
	const struct xs_cl_submission *whole = cut->whole;
	struct xs_cl_piece piece;

	piece = xs_cl_grid_next(&cut->grid, cut->want, cut->least);
	if (xs_cl_volume(piece.size) == cut->left)
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_FEW_GROUPS);
	/*
	 * Runtimes differ in when such a call returns, and in what it returns
	 * if the work that it waits for fails. PoCL waits for the whole queue.
	 */
	if (whole->call.blocking &&
	    (whole->count || xs_stream_desc(whole->stream)->unordered ||
	     xs_stream_has_dependencies(whole->stream)))
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_FEATURE);
	if (!xs_cl_reserve(whole->stream))
		return xs_cl_leave_whole(cut, XSCHED_WHOLE_SHARED);

	/* A callback may drop the program's last reference meanwhile. */
	xs_stream_ref(whole->stream);
	cut->started = true;
	return true;
}

/* Returns whether another piece follows. */
static bool end_piece(struct xs_cl_cut *cut)
{
	if (xs_cl_end(&cut->sub, cut->err)) {
		if (!cut->first || cut->hurried)
			return false;
		/* The runtime may be short of room for so many commands. */
		cut->hurried = true;
	} else {
		if (cut->last != cut->first)
			REAL(clReleaseEvent)(cut->last);
		cut->first = cut->first ?: cut->next;
		cut->last = cut->next;
		cut->grid.done += cut->piece.cells;
		cut->left -= xs_cl_volume(cut->piece.size);
	}
	if (cut->left)
		cut->want = cut->hurried ? cut->left : ask_engine(cut);
	return cut->left;
}

/* Pieces never block, since other threads would be kept out meanwhile. */
static cl_int wait_for_pieces(const struct xs_cl_cut *cut)
{
	REAL(clFlush)(xs_stream_desc(cut->whole->stream)->handle);
	return REAL(clWaitForEvents)(1, &cut->last);
}

static void conclude(struct xs_cl_cut *cut)
{
	const struct xs_cl_submission *whole = cut->whole;
	bool accepted = !cut->err;

	if (whole->call.blocking) {
		cl_int err = wait_for_pieces(cut);

		cut->err = cut->err ?: err;
	}
	if (accepted && whole->event) {
		xs_cl_event_span(cut->first, cut->last);
		*whole->event = cut->last;
		return;
	}
	if (cut->last != cut->first)
		REAL(clReleaseEvent)(cut->last);
	REAL(clReleaseEvent)(cut->first);
}

/**
 * xs_cl_next_piece() - end the call for one piece, and begin the next
 * @cut: has its grid, and after the first time the real call's result
 *
 * Return: false when there is no further piece. If &xs_cl_cut.first is then
 * NULL, the command is still to be submitted whole.
 */
bool xs_cl_next_piece(struct xs_cl_cut *cut)
{
	struct xs_stream *stream = cut->whole->stream;

	if (cut->started ? end_piece(cut) : start(cut)) {
		begin_piece(cut);
		return true;
	}
	if (!cut->started)
		return false;

	xs_cl_unreserve(stream);
	if (cut->first)
		conclude(cut);
	else
		xs_cl_leave_whole(cut, XSCHED_WHOLE_FAILED);
	xs_stream_put(stream);
	return false;
}
