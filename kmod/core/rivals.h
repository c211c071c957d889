/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_RIVALS_H
#define XS_CORE_RIVALS_H

#include "tree.h"

/**
 * DOC: Rivals
 *
 * A queue that holds the device is restrained, and so keeps little in flight,
 * only while a rival exists who could take the device from it. Whether the
 * rival has work does not matter: once it has, it is too late to shorten the
 * backlog.
 *
 * A rival is a bundle of queues, a queue that is in no bundle, or an
 * announcement. Rivals are kept in sets that know their two most urgent
 * members. That tells any member how urgent the most urgent of the others is,
 * and grants need to be published again only when one of the two changes.
 */

/**
 * struct xs_rival - a member of one set of rivals
 * @link: in &xs_rivals.heap
 * @urgency: higher is more urgent; 0 while it is not in the set
 */
struct xs_rival {
	struct xs_heap_node link;
	u32 urgency;
};

/**
 * struct xs_rivals - a set of rivals, empty when zeroed
 * @heap: its members, the most urgent on top
 * @first: the urgency of the most urgent member, or 0
 * @second: the urgency of the next member, which may be as high, or 0
 */
struct xs_rivals {
	struct xs_heap heap;
	u32 first;
	u32 second;
};

/**
 * struct xs_rivalry - the two sets that each rival is in
 * @of_all: among everyone, where priorities count up to their ceilings
 * @of_owner: among its owner's, where priorities count in full
 */
struct xs_rivalry {
	struct xs_rival of_all;
	struct xs_rival of_owner;
};

/**
 * struct xs_owner - a user in one PID namespace, on one device or on all
 * @node: its place in the tree, under policies that give it one
 * @rivals: its queues and bundles in the domain that @node belongs to
 * @announced: for an owner on all devices, its announcements
 * @nr_queues: for an owner on one device, how many queues it has there
 */
struct xs_owner {
	struct xs_node node;
	struct xs_rivals rivals;
	struct xs_rivals announced;
	u32 nr_queues;
};

/* A host ends an announcement after this long, or when its process exits. */
#define XS_ANNOUNCEMENT_LIFETIME_MS 60000
/* How often it looks for that. */
#define XS_ANNOUNCEMENT_REVIEW_MS 100
/* A queue also ends the announcements of this many of its ancestors. */
#define XS_ANNOUNCEMENT_GENERATIONS 8

/**
 * struct xs_announcement - a process that expects to use some device soon
 * @machine_owner: its owner on all devices; set by the host
 * @process_id: the &xs_group.id that its process has; set by the host
 * @rivalry: in &xs_sched.announced and &xs_owner.announced
 */
struct xs_announcement {
	struct xs_owner *machine_owner;
	u64 process_id;
	struct xs_rivalry rivalry;
};

#endif /* XS_CORE_RIVALS_H */
