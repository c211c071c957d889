/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_ROSTER_H
#define XS_CORE_ROSTER_H

#include "gang.h"

/**
 * DOC: Rosters
 *
 * A roster is a gang as programs know it: its names, and the processes that
 * have joined it. A job learns of its ranks bit by bit, one communicator at a
 * time, so a process that joins a second gang merges the two.
 *
 * Rosters need memory, which a host may be unable to allocate under the lock of
 * the core. So a host calls these functions under an outer lock, which also
 * covers adding and removing queues, and they take the core's through
 * &struct xs_roster_ops.
 */

#define XS_ROSTER_BUCKETS 256

/**
 * struct xs_roster_ops - what rosters need from their host
 * @zalloc: returns zeroed memory, or NULL
 * @free: gives memory back
 * @lock: optional: takes the core's lock, and calls xs_sched_begin()
 * @unlock: with @lock: calls xs_sched_end(), and drops the lock
 * @hash: spreads names over all the bits of its result
 * @charge: optional: counts a new gang towards the limit of @account, or
 *	returns a negative errno
 * @uncharge: with @charge: a gang of @account has gone
 */
struct xs_roster_ops {
	void *(*zalloc)(size_t size);
	void (*free)(void *memory);
	void (*lock)(void);
	void (*unlock)(void);
	u64 (*hash)(u64 name);
	int (*charge)(u32 account);
	void (*uncharge)(u32 account);
};

/**
 * struct xs_rosters - all the rosters of one scheduler
 * @sched: the scheduler
 * @ops: the host
 * @names: the names of all gangs, by their hash
 */
struct xs_rosters {
	struct xs_sched *sched;
	const struct xs_roster_ops *ops;
	struct xs_list names[XS_ROSTER_BUCKETS];
};

/**
 * struct xs_member - a process on all its devices, which may join a gang
 * @rosters: the rosters of its scheduler
 * @queues: all its queues, by &xs_queue.member_link; kept by the host
 * @roster: the gang that it has joined, or NULL
 * @link: in the members of @roster
 */
struct xs_member {
	struct xs_rosters *rosters;
	struct xs_list queues;
	struct xs_roster *roster;
	struct xs_list link;
};

void xs_rosters_init(struct xs_rosters *rosters, struct xs_sched *sched,
		     const struct xs_roster_ops *ops);
void xs_member_init(struct xs_member *member, struct xs_rosters *rosters);
int xs_member_join(struct xs_member *member, u64 name, u32 user, u32 account);
void xs_member_leave(struct xs_member *member);
int xs_member_seat(struct xs_member *member, struct xs_group *process);
void xs_rosters_unseat(struct xs_rosters *rosters, struct xs_group *process);
int xs_queue_collective(struct xs_queue *q,
			const struct xsched_collective *arg);

#endif /* XS_CORE_ROSTER_H */
