/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_PROCESS_H
#define XS_PROCESS_H

#include "engine.h"
#include "lib/transport/transport.h"

enum xs_gangs {
	XS_GANGS_AUTO,
	XS_GANGS_NAMED,
	XS_GANGS_OFF
};

/**
 * struct xs_process - the engine's state in one process
 * @settings: from the environment; constant once connected
 * @transport: the way to the scheduler; constant once connected
 * @gangs: what XSCHED_GANG says; constant once connected
 * @generation: rises in a forked child, so that callbacks for the parent's
 *	watches can be ignored
 * @syncs: atomic: counts calls of xs_sync_begin(), whose tickets come from it
 * @gates_given_up: atomic: whether standing gates have become unsafe, so that
 *	all are opened and new batches are held instead
 * @failed: atomic: whether an error has ended scheduling, so that all work runs
 *	freely
 * @disconnected: atomic: whether the transport has failed, and must not be
 *	called again
 */
struct xs_process {
	struct xs_settings settings;
	const struct xs_transport *transport;
	enum xs_gangs gangs;
	u32 generation;
	u64 syncs;
	bool gates_given_up;
	bool failed;
	bool disconnected;
};

extern struct xs_process xs_process;

static inline bool xs_failed(void)
{
	return READ_ONCE(xs_process.failed);
}

static inline bool xs_has_gangs(void)
{
	return xs_process.gangs != XS_GANGS_OFF && !xs_failed() &&
	       xs_process.transport->join;
}

void xs_join_gang(u64 name);
void xs_fail(const char *what, int err);
void xs_disconnect(int err);

#endif /* XS_PROCESS_H */
