/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_CAUSES_H
#define XS_TOOL_CAUSES_H

#include <sys/types.h>

#include "cli.h"

/* Why a program is not scheduled. The first that applies is reported. */
enum cause_id {
	CAUSE_ENDED,
	CAUSE_FOREIGN,
	CAUSE_PRIVILEGED,
	CAUSE_HIDDEN,
	CAUSE_STATIC,
	CAUSE_MUSL,
	CAUSE_PRELOAD_FAILED,
	CAUSE_UNKNOWN_RUNTIME,
	CAUSE_SUDO,
	CAUSE_CONTAINER,
	CAUSE_CLEARED,
	CAUSE_DROPPED,
	CAUSE_NO_SHIM,
	CAUSE_SWITCHED_OFF,
	CAUSE_IN_PROCESS,
	CAUSE_WRONG_SHIM,
	CAUSE_OTHER_SERVER,
	CAUSE_NO_SERVER,
	CAUSE_NO_MODULE,
	CAUSE_NO_DEVICE,
	CAUSE_NO_RUNTIME,
	CAUSE_NO_QUEUE,
};

struct patient;

/**
 * struct cause - a reason why a program is not scheduled
 * @applies: whether it is so for a running process
 * @word: its kind, which scripts rely on
 * @why: the reason, in which "it" is the program
 * @fix: what the user can do
 */
struct cause {
	bool (*applies)(const struct patient *p);
	const char *word;
	const char *why;
	const char *fix;
};

extern const struct cause causes[];

const struct cause *cause_of(pid_t pid, bool has_scheduler,
			     xs_complain_fn *bad_setting);

#endif /* XS_TOOL_CAUSES_H */
