/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_SESSION_H
#define XS_SESSION_H

#include "kmod/core/base/list.h"
#include "lib/base/lock.h"
#include "socket.h"

/**
 * DOC: Outliving the server
 *
 * The engine never learns that a server has gone. The transport keeps a record
 * of all that it has told the server, and is in one of two states::
 *
 *	           the socket closes, or a request is not answered
 *	ATTACHED --------------------------------------------------> DETACHED
 *	         <--------------------------------------------------
 *	             a server answers, and has been told the record
 *
 * The slots stay at one address, and each change of state puts other memory
 * there in one step. While the process is detached that memory is its own, and
 * says that every queue may run. So a server that was only stopped cannot take
 * a grant back when it continues.
 */

/**
 * struct xs_record - what the next server must be told of a queue
 * @create: the request that made it, with its present id, but with no hints
 * @bell: its last doorbell
 * @channels: the channels that were opened through it
 */
struct xs_record {
	struct xsched_create create;
	struct xsched_doorbell bell;
	struct xs_list channels;
};

struct xs_open_channel {
	struct xs_list link;
	u64 name;
};

/**
 * struct xs_session - a process's dealings with one server after another
 * @lock: covers all the rest, and is held from a request to its reply
 * @place: where servers are; constant
 * @slots: the slots; the pointer is constant
 * @requests: the connection, while the process is attached
 * @wakeups: where the server wakes the process. Only the thread that waits
 *	closes it, once the engine has seen the slots of the detached state.
 * @error: a negative errno once the process has failed to detach
 * @strict: whether the loss of a server is an error, and sets no queue free
 * @warned: whether the user has been told that a server was lost
 * @nr_names: how many times the process has joined a gang
 * @names: the latest names that it joined by, as a ring
 * @end: no slot from this one on has ever been used
 * @records: its queues, by slot
 */
struct xs_session {
	struct xs_mutex lock;
	struct xs_place place;
	struct xs_slots *slots;
	struct xs_socket requests;
	struct xs_socket wakeups;
	int error;
	bool strict;
	bool warned;
	u64 nr_names;
	u64 names[XSCHED_GANG_NAMES_MAX];
	u32 end;
	struct xs_record *records[XS_SERVER_SLOTS];
};

static inline bool xs_session_is_attached(const struct xs_session *s)
{
	return s->requests.inode;
}

int xs_session_init(struct xs_session *s);
int xs_session_attach(struct xs_session *s);
int xs_session_detach(struct xs_session *s, int why);
int xs_session_call(struct xs_session *s, u32 op, u32 flags, void *arg);
void xs_slots_set_free(struct xs_slots *slots, u32 slot,
		       const struct xsched_hints *hints);

#endif /* XS_SESSION_H */
