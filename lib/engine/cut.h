/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CUT_H
#define XS_CUT_H

#include "batch.h"

/**
 * DOC: Cutting
 *
 * The window cannot be shorter than one command. So while a stream is
 * restrained, a shim that is able to submits a long command as several pieces,
 * and the engine says how large each should be. A piece is a batch by itself.
 *
 * A piece should take the window's budget. It is longer in three cases:
 *
 * - Each piece has an overhead, which must stay a small part of its time. To
 *   measure that, one piece in many is a probe, with as little work as can be.
 * - A device may alternate between processes at every command. Pieces that are
 *   shorter than another holder's commands would then lose most of the device.
 *   There, a probe shows how much of a piece's time is its own.
 * - Pieces take memory, so they grow with the backlog.
 */

/**
 * enum xs_company - who else held the device while a batch ran
 * @XS_ALONE: nobody
 * @XS_WITH_SIBLINGS: other streams of this process
 * @XS_WITH_OTHERS: other processes
 */
enum xs_company {
	XS_ALONE,
	XS_WITH_SIBLINGS,
	XS_WITH_OTHERS,
};

/**
 * struct xs_cutter - how a stream's commands are cut; the stream's lock
 * @piece_ns: atomic: how long a piece should take, or 0 with no reason to cut
 * @unsure_ns: atomic: what @piece_ns would be, if that is 0 only for want of
 *	news: the scheduler tells an idle stream of no rivals. Otherwise 0.
 * @overhead_ns: what a piece takes beyond its work, or 0 until that is measured
 * @turn_ns: how long each other holder of the device has lately delayed a batch
 * @last: the last piece that finished, and could be timed by itself
 * @last.kind: its kind
 * @last.scale: its &xs_mix_run.scale, or 0 if there is no such piece
 * @last.ns: how long it took
 * @last.company: who else held the device meanwhile
 * @longest_at: when &xsched_progress_slot.longest_us was last set
 * @until_probe: how many pieces must finish before the next probe
 */
struct xs_cutter {
	u64 piece_ns;
	u64 unsure_ns;
	u64 overhead_ns;
	u64 turn_ns;
	struct {
		u32 kind;
		u64 scale;
		u64 ns;
		enum xs_company company;
	} last;
	u64 longest_at;
	u32 until_probe;
};

void xs_cut_follow(struct xs_stream *s);
void xs_cut_learn(struct xs_stream *s, const struct xs_batch *b,
		  const struct xs_sample *sample, enum xs_company company);
void xs_cut_report(struct xs_stream *s, const struct xs_batch *b,
		   const struct xs_sample *sample);

#endif /* XS_CUT_H */
