/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_GANG_H
#define XS_CORE_GANG_H

#include "kmod/core/sched.h"

/**
 * DOC: Gangs
 *
 * A collective occupies its device until every rank has joined it, so two jobs
 * that each start one on half of the devices wait for each other for ever. A
 * gang is such a job. Gangs are admitted in one machine-wide order, by priority
 * and then in turns, and those that share a device never overlap.
 *
 * The queues of an admitted gang compete on their devices as any others do, and
 * are granted together once every device has chosen one. When a device chooses
 * otherwise, all lose their grants, except that a rank keeps its own while it
 * is behind: until it has launched every collective that a peer has.
 */

/* In time slices. A switch costs a drain on every device, so turns are long. */
#define XS_GANG_TURN_SLICES 4

/**
 * enum xs_gang_phase - how far a gang is from running
 * @XS_GANG_OUT: it is not admitted, and none of its queues compete
 * @XS_GANG_GATHER: all compete, and devices that have chosen it wait for others
 * @XS_GANG_LURK: it waits for one device, and leaves the others alone meanwhile
 * @XS_GANG_RUN: all are granted
 */
enum xs_gang_phase {
	XS_GANG_OUT,
	XS_GANG_GATHER,
	XS_GANG_LURK,
	XS_GANG_RUN,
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
 * @nr_behind: on how many channels it is behind
 * @ready: whether any of its queues would compete
 * @reluctant: whether one would not, and has work all the same
 * @borrowed: whether its last grant was only for being behind
 * @overdrawn: whether its tenant is too deep in debt to be granted out of turn
 * @nr_channels: how many channels it has open
 * @channels: those
 */
struct xs_rank {
	struct xs_group *process;
	struct xs_gang *gang;
	struct xs_list link;
	u32 nr_behind;
	bool ready;
	bool reluctant;
	bool borrowed;
	bool overdrawn;
	u32 nr_channels;
	struct xs_channel channels[XSCHED_CHANNELS_MAX];
};

/**
 * struct xs_gang - the ranks of one job
 * @sched: its scheduler
 * @link: in &xs_sched.gangs, while it has ranks
 * @ranks: those
 * @phase: see there
 * @lurks_on: the domain that it waits for in XS_GANG_LURK
 * @gather: ends XS_GANG_GATHER
 * @slice: ends its turn among gangs of its priority
 * @turn_left: what remains of a turn that was cut short, or 0
 * @surveyed: the last round of decisions that looked at its queues
 * @priority: the highest effective priority among its queues
 * @ready: whether it would run if it were let
 * @in_line: whether it is ready, or kept from that by a cap
 * @impatient: whether @gather has fired
 * @has_run: whether it has run in this turn
 * @occupies: whether other gangs must keep off its devices
 * @evicted: whether it has done that for so long that, under fair, they do not
 * @changed: whether its queues' states may have to follow it
 * @broken: whether it has lost a rank and opened no channel since, so that
 *	the others are on their own
 */
struct xs_gang {
	struct xs_sched *sched;
	struct xs_list link;
	struct xs_list ranks;
	enum xs_gang_phase phase;
	const struct xs_domain *lurks_on;
	struct xs_timer gather;
	struct xs_timer slice;
	u64 turn_left;
	u64 surveyed;
	s32 priority;
	bool ready;
	bool in_line;
	bool impatient;
	bool has_run;
	bool occupies;
	bool evicted;
	bool changed;
	bool broken;
};

/* The gang that decides for a queue, or NULL. */
static inline struct xs_gang *xs_gang_of(const struct xs_queue *q)
{
	const struct xs_rank *rank = q->process->rank;

	return rank && !rank->gang->broken ? rank->gang : NULL;
}

#define xs_gang_for_each_queue(gang, rank, q)        \
	xs_list_for_each(rank, &(gang)->ranks, link) \
		xs_list_for_each(q, &rank->process->queues, process_link)

/* rank.c */
void xs_gang_init(struct xs_gang *gang, struct xs_sched *sched);
void xs_gang_merge(struct xs_gang *into, struct xs_gang *from);
void xs_rank_add(struct xs_rank *rank, struct xs_gang *gang);
void xs_rank_remove(struct xs_rank *rank);
int xs_rank_collective(struct xs_rank *rank, enum xsched_collective_op op,
		       u64 key);

#endif /* XS_CORE_GANG_H */
