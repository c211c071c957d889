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
 * @generation: how many forks lie between this process and the first
 * @syncs: atomic: counts calls of xs_sync_begin()
 * @gates_given_up: atomic: whether it has no more use for standing gates
 * @failed: atomic: whether scheduling has been given up
 * @disconnected: atomic: whether the transport has been given up too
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
