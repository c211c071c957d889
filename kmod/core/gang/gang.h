/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_GANG_H
#define XS_CORE_GANG_H

#include "kmod/core/gang_hooks.h"

/**
 * DOC: Gangs
 *
 * A collective occupies its device until every rank has joined it, so two jobs
 * that each start one on half of the devices wait for each other for ever. A
 * gang is such a job. Three rules keep gangs moving:
 *
 * 1. Gangs claim devices in one machine-wide order, by priority and then in
 *    turns (order.c, tenant.c). An admitted gang's queues compete like any
 *    others, and are granted once each device with work of it has chosen it
 *    (admit.c, neighbours.c).
 * 2. A gang occupies the devices on which it has a grant or unfinished work. It
 *    starts on a device only while no other gang occupies any of its devices
 *    (occupy.c). So nobody ever waits for a gang that is waiting for them.
 *    A chief that works alone has a weaker rule, which is as safe.
 *    Devices that time-slice are left out of this: nothing blocks them.
 * 3. A gang that must stop loses its grants. Work that does not finish soon may
 *    be waiting for a rank that we hold back, in a way that we cannot see. So
 *    the other ranks run on until it has, and then we try again (stop.c).
 *
 * Counting collectives (rank.c) makes most stops succeed at the first try.
 * Nothing else depends on the counts being right.
 */

/* In time slices. A switch costs a drain on every device, so turns are long. */
#define XS_GANG_TURN_SLICES 4

/**
 * enum xs_gang_phase - how far a gang is from running
 * @XS_GANG_OUT: it has no work, or another gang is in its way
 * @XS_GANG_GATHER: all its queues compete, and devices that have chosen it wait
 *	for the others
 * @XS_GANG_LURK: it competes for one device, and leaves the others alone
 * @XS_GANG_RUN: all its queues are granted
 *
 * ::
 *
 *	OUT ---> GATHER <--> RUN	Each phase can also go to OUT.
 *	          ^  |        |
 *	          |  v        |
 *	          LURK <------+
 */
enum xs_gang_phase {
	XS_GANG_OUT,
	XS_GANG_GATHER,
	XS_GANG_LURK,
	XS_GANG_RUN,
};

/**
 * enum xs_stop_state - the steps that take a gang off its devices
 * @XS_STOP_NONE: it runs, or has nothing on any device
 * @XS_STOP_CATCH_UP: ranks go on until they have launched the collectives that
 *	their peers have
 * @XS_STOP_DRAIN: no rank may launch anything
 * @XS_STOP_RUN_ON: some queues have not drained in time, so all others go on
 *
 * ::
 *
 *	NONE ---> CATCH_UP ---> DRAIN ---> NONE
 *	             |           |  ^
 *	     timeout |   timeout |  | an undrained queue finishes
 *	             |           v  |
 *	             +--------> RUN_ON
 */
enum xs_stop_state {
	XS_STOP_NONE,
	XS_STOP_CATCH_UP,
	XS_STOP_DRAIN,
	XS_STOP_RUN_ON,
};

/**
 * struct xs_stop - a gang's attempt to get off its devices
 * @state: how far it has come
 * @began: when the gang's stop began
 * @usual_ns: the longest that its recent drains have taken with no help
 * @patience_ns: how long the present try may hold a rank back
 * @since: when the try first held a rank back, or gave way to XS_STOP_RUN_ON
 * @timeout: ends the try
 * @entitled: whether the order lets the ranks that go on compete for devices
 * @borrow_at: from when they may go on against a device's policy
 * @charged_at: when @borrow_at was last put off for the time that they did so
 * @in_urgent_way: whether an undrained queue keeps more urgent work off a
 *	device
 * @tick: has the gang decided again, once a time slice, while ranks go on
 */
struct xs_stop {
	enum xs_stop_state state;
	u64 began;
	u64 usual_ns;
	u64 patience_ns;
	u64 since;
	struct xs_timer timeout;
	bool entitled;
	u64 borrow_at;
	u64 charged_at;
	bool in_urgent_way;
	struct xs_timer tick;
};

/**
 * struct xs_channel - a sequence of collectives that some ranks share
 * @key: its name
 * @launched: how many of them this rank has launched
 * @behind: whether a peer has launched more
 */
struct xs_channel {
	u64 key;
	u64 launched;
	bool behind;
};

/**
 * struct xs_rank - a process of a gang, on one device
 * @process: the process; set by the host
 * @gang: the gang
 * @link: in &xs_gang.ranks
 * @occupant_link: in &xs_claim.occupants, while it occupies its device
 * @exclusive: whether its device runs one command at a time, as far as we know
 * @ready: whether any of its queues would compete, if it were in no gang
 * @pending: whether it has work outside its undrained queues, even if that is
 *	suspended or capped
 * @reluctant: whether it has work that is suspended or capped
 * @undrained: whether its gang runs on because a queue of it has not drained
 * @launched: whether it had work in flight at the last survey, in any state
 * @outranked: whether it has a rival of higher priority on its own device
 * @goes_on: whether it may launch work although its gang is stopping
 * @borrowed: whether its last grant did not come from the device's policy
 * @cut_short: whether a queue went with work left, since its last collective
 * @charged_ns: how much of its device time has gone into its gang's debt
 * @nr_solos: how many gaps its gang has had in its work since another rank was
 *	last ready
 * @nr_behind: on how many channels a peer has launched more
 * @nr_channels: how many channels it has open
 * @channels: the open channels
 */
struct xs_rank {
	struct xs_group *process;
	struct xs_gang *gang;
	struct xs_list link;
	struct xs_list occupant_link;
	bool exclusive;
	bool ready;
	bool pending;
	bool reluctant;
	bool undrained;
	bool launched;
	bool outranked;
	bool goes_on;
	bool borrowed;
	bool cut_short;
	u64 charged_ns;
	u32 nr_solos;
	u32 nr_behind;
	u32 nr_channels;
	struct xs_channel channels[XSCHED_CHANNELS_MAX];
};

/**
 * struct xs_gang - the ranks of one job
 * @sched: its scheduler
 * @link: in &xs_sched.gangs, while it has ranks
 * @ranks: its ranks
 * @changed: whether its queues' states may have to follow it
 * @surveyed: the last round of decisions that looked at its queues
 * @nr_moves: how often it has changed course in this decision
 * @priority: the highest effective priority among its queues
 * @ready: whether it would run if it were let
 * @capped: whether a cap throttles one of its queues that has work
 * @has_idle_rank: whether one of its ranks has no work at all
 * @restrained: whether anyone could want it off one of its devices
 * @phase: how far it is from running
 * @lurks_on: the domain that it waits for in XS_GANG_LURK
 * @has_lurked: whether its last phase was XS_GANG_LURK
 * @stretch_ns: for how long it may run before its time slices end
 * @gather: ends XS_GANG_GATHER, or a wait in XS_GANG_OUT that no gang will end
 * @turn: ends its turn among gangs of its priority
 * @has_run: whether it has run in this turn
 * @debt_ns: the device time that it has had beyond its rivals, over its share;
 *	negative if they have run while it was obstructed
 * @charged_at: when @debt_ns was last brought up to date
 * @keeps_until: until when a rival stays out of the gap in its work
 * @out_until: until when it is not admitted, although its devices may be free
 * @nr_occupants: how many of its ranks occupy their devices
 * @barred: whether another gang occupies one of its devices
 * @tangled_at: since when it and a gang that bars it may be waiting for each
 *	other, or 0
 * @obstructed: whether it is next for its devices, and waits for other gangs to
 *	leave them
 * @clearing: is armed while it keeps its free devices empty meanwhile
 * @nr_clearings: how often it has done that since it last ran
 * @stop: its attempt to stop
 */
struct xs_gang {
	struct xs_sched *sched;
	struct xs_list link;
	struct xs_list ranks;
	bool changed;
	u64 surveyed;
	u32 nr_moves;
	s32 priority;
	bool ready;
	bool capped;
	bool has_idle_rank;
	bool restrained;

	enum xs_gang_phase phase;
	const struct xs_domain *lurks_on;
	bool has_lurked;
	u64 stretch_ns;
	struct xs_timer gather;
	struct xs_timer turn;
	bool has_run;
	s64 debt_ns;
	u64 charged_at;
	u64 keeps_until;
	u64 out_until;

	u32 nr_occupants;
	bool barred;
	u64 tangled_at;
	bool obstructed;
	struct xs_timer clearing;
	u32 nr_clearings;

	struct xs_stop stop;
};

/* For the host. */
void xs_gang_init(struct xs_gang *gang, struct xs_sched *sched);
void xs_gang_merge(struct xs_gang *into, struct xs_gang *from);
void xs_rank_add(struct xs_rank *rank, struct xs_gang *gang);
void xs_rank_remove(struct xs_rank *rank);
int xs_rank_collective(struct xs_rank *rank, enum xsched_collective_op op,
		       u64 key);

#endif /* XS_CORE_GANG_H */
