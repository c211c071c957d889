/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_LEDGER_H
#define XS_CORE_LEDGER_H

#include "kmod/core/base/timer.h"

/**
 * enum xs_stance - whether a tenant's gangs keep another gang off a device
 * @XS_STANCE_AWAY: they do not
 * @XS_STANCE_IN_TURN: one does, since it is admitted
 * @XS_STANCE_OUT_OF_TURN: one does, since it is behind or drains
 */
enum xs_stance {
	XS_STANCE_AWAY,
	XS_STANCE_IN_TURN,
	XS_STANCE_OUT_OF_TURN,
};

/**
 * struct xs_ledger_clock - virtual time among the gangs of sibling groups
 * @now: the time; may wrap
 * @round: the last review that set it
 */
struct xs_ledger_clock {
	u64 now;
	u64 round;
};

/**
 * struct xs_ledger - the account of the gangs in and below a group
 * @time: for how long they have kept others out, over its weight
 * @round: the last review that settled @time
 * @stance: what they have been doing since
 * @members: the clock of the groups that are part of it
 */
struct xs_ledger {
	u64 time;
	u64 round;
	enum xs_stance stance;
	struct xs_ledger_clock members;
};

/**
 * struct xs_audit - the last review of all ledgers
 * @round: its number, or 0 if it found no gang under fair
 * @at: when it was
 * @timer: brings on the next, while a gang stays past its turn
 * @current_decision: whether it belongs to the decision that is being made
 */
struct xs_audit {
	u64 round;
	u64 at;
	struct xs_timer timer;
	bool current_decision;
};

#endif /* XS_CORE_LEDGER_H */
