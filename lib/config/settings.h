/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_SETTINGS_H
#define XS_SETTINGS_H

#include "parse.h"
#include "uapi/xsched.h"

enum xs_scheduler {
	XS_SCHEDULER_GLOBAL,
	XS_SCHEDULER_LOCAL,
	XS_SCHEDULER_APP,
};

enum xs_server_use {
	XS_SERVER_AUTO,
	XS_SERVER_ON,
	XS_SERVER_OFF,
};

enum xs_method {
	XS_METHOD_DEFAULT,
	XS_METHOD_GATE,
	XS_METHOD_HOLD,
};

enum xs_cut {
	XS_CUT_ON,
	XS_CUT_OFF,
	XS_CUT_FORCE,
};

/**
 * struct xs_settings - what the environment asks of a process
 * @auto_queue: whether every runtime queue is scheduled
 * @scheduler: who decides: the module, a policy in the process, or the program
 *	itself
 * @server: whether the user's server stands in for the module
 * @policy: the in-process policy's canonical name, or NULL
 * @method: how batches are kept back: by gates or by holds
 * @cut: whether long commands are cut into pieces
 * @strict: whether the program is ended rather than run unscheduled
 * @hints: the hints that the environment sets
 */
struct xs_settings {
	bool auto_queue;
	enum xs_scheduler scheduler;
	enum xs_server_use server;
	const char *policy;
	enum xs_method method;
	enum xs_cut cut;
	bool strict;
	struct xsched_hints hints;
};

/**
 * struct xs_hint_setting - how users name and write a hint
 * @hint: the hint; its range is in xs_hint_ranges
 * @unit: its kind of value
 * @option: its long option, without the dashes
 * @variable: its environment variable
 * @help: a few words for --help
 */
struct xs_hint_setting {
	enum xsched_hint hint;
	enum xs_unit unit;
	const char *option;
	const char *variable;
	const char *help;
};

/* Ends with a row whose option is NULL. */
extern const struct xs_hint_setting xs_hint_settings[];

/* Whether the hint is written as on or off, not as a number. */
static inline bool xs_hint_is_switch(const struct xs_hint_setting *row)
{
	return row->hint == XSCHED_HINT_SUSPENDED;
}

/* The message is one line of plain text, with no prefix and no newline. */
typedef void xs_complain_fn(const char *message);

/* The exit status of a strict program that would have run unscheduled. */
#define XS_EXIT_UNSCHEDULED 125

/* Lists the unknown variables that are not to be mentioned. */
#define XS_IGNORE_VARIABLE "XSCHED_IGNORE"

__s64 xs_hint_fit(enum xsched_hint hint, __s64 value);
void xs_settings_unknown(xs_complain_fn *complain, char *names, size_t size);
int xs_settings_from_env(struct xs_settings *s, xs_complain_fn *complain);
bool xs_settings_path(const char *variable, char *buf, size_t size);
bool xs_settings_hint(struct xsched_hints *hints,
		      const struct xs_hint_setting *row, const char *name,
		      const char *text, xs_complain_fn *complain);

#endif /* XS_SETTINGS_H */
