/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TRANSPORT_H
#define XS_TRANSPORT_H

#include "lib/base/base.h"
#include "lib/config/settings.h"
#include "uapi/xsched.h"

/**
 * struct xs_link - a queue, as a scheduler's client sees it
 * @id: the scheduler's number for the queue
 * @grant: its grant slot
 * @progress: its progress slot
 */
struct xs_link {
	u32 id;
	const struct xsched_grant_slot *grant;
	struct xsched_progress_slot *progress;
};

/**
 * struct xs_transport - the way to a scheduler
 * @open: connects the process. On failure it returns false, after a warning
 *	that gives the cause and ends with @otherwise, which says what happens
 *	instead.
 * @forget: in a forked child, drops the parent's connection
 * @create: as XSCHED_IOC_CREATE, with XSCHED_CREATE_TOGETHER added to @flags
 * @destroy: as XSCHED_IOC_DESTROY
 * @doorbell: as XSCHED_IOC_DOORBELL
 * @set: as XSCHED_IOC_SET for a queue, so @flags is 0 or XSCHED_SET_RESET
 * @wait: as XSCHED_IOC_WAIT, with no timeout
 * @bind: optional: as XSCHED_IOC_BIND
 * @join: optional: as XSCHED_IOC_GANG
 * @collective: with @join: as XSCHED_IOC_COLLECTIVE
 *
 * Every function that returns an int gives a negative errno on failure.
 */
struct xs_transport {
	bool (*open)(const struct xs_settings *settings, const char *otherwise);
	void (*forget)(void);
	int (*create)(struct xs_link *link, const char *key, u32 flags,
		      const struct xsched_hints *hints);
	void (*destroy)(const struct xs_link *link);
	int (*doorbell)(const struct xs_link *link, u64 submitted,
			u64 completed);
	int (*set)(const struct xs_link *link, u32 flags,
		   const struct xsched_hints *hints);
	int (*wait)(u64 *seq);
	int (*bind)(const struct xs_link *link, int file, u64 cookie);
	int (*join)(u64 name);
	int (*collective)(const struct xs_link *link,
			  enum xsched_collective_op op, u64 channel);
};

extern const struct xs_transport xs_kernel_transport;
extern const struct xs_transport xs_local_transport;

const struct xs_transport *
xs_global_transport(const struct xs_settings *settings);
void xs_local_adopt_policy(const struct xs_settings *settings);

#endif /* XS_TRANSPORT_H */
