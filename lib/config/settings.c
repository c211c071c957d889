// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The settings that the library takes from the environment, and the command
 * from its options as well.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kmod/core/hints.h"
#include "kmod/policy/names.h"
#include "settings.h"

/* The longest time slice that XSched takes. */
#define LONGEST_SLICE_US 10000000
#define ALLOWED_SIZE 160
#define TIME_ADVICE " whole microseconds, such as 200us, 5ms or 0.5s"

const struct xs_hint_setting xs_hint_settings[] = {
	{ XSCHED_HINT_PRIORITY, XS_UNIT_NONE, "priority",
	  "XSCHED_AUTO_XQUEUE_PRIORITY", "larger is more urgent" },
	{ XSCHED_HINT_SHARE, XS_UNIT_PERCENT, "share",
	  "XSCHED_AUTO_XQUEUE_UTILIZATION", "part of the device" },
	{ XSCHED_HINT_TIMESLICE, XS_UNIT_TIME, "timeslice",
	  "XSCHED_AUTO_XQUEUE_TIMESLICE", "length of a turn" },
	{ XSCHED_HINT_DEADLINE, XS_UNIT_TIME, "deadline",
	  "XSCHED_AUTO_XQUEUE_DEADLINE", "when work is due; 0 is none" },
	{ XSCHED_HINT_LAXITY, XS_UNIT_TIME, "laxity",
	  "XSCHED_AUTO_XQUEUE_LAXITY", "how long work may wait; -1 is none" },
	{ XSCHED_HINT_KDEADLINE, XS_UNIT_NONE, "kdeadline",
	  "XSCHED_AUTO_XQUEUE_KDEADLINE", "queues run at once by deadline" },
	{ XSCHED_HINT_LEVEL, XS_UNIT_NONE, "level", "XSCHED_AUTO_XQUEUE_LEVEL",
	  "deepest preemption level" },
	{ XSCHED_HINT_THRESHOLD, XS_UNIT_NONE, "threshold",
	  "XSCHED_AUTO_XQUEUE_THRESHOLD", "most commands in flight" },
	{ XSCHED_HINT_BATCH_SIZE, XS_UNIT_NONE, "batch-size",
	  "XSCHED_AUTO_XQUEUE_BATCH_SIZE", "most commands in a batch" },
	{ XSCHED_HINT_CAP, XS_UNIT_PERCENT, "cap", "XSCHED_AUTO_XQUEUE_CAP",
	  "most of the device, even if idle" },
	{ XSCHED_HINT_LAX_PRIORITY, XS_UNIT_NONE, "lax-priority",
	  "XSCHED_AUTO_XQUEUE_LAX_PRIORITY", "priority while laxity is left" },
	{ XSCHED_HINT_SUSPENDED, XS_UNIT_NONE, "suspended",
	  "XSCHED_AUTO_XQUEUE_SUSPENDED", "start no more work" },
	{}
};

/*
 * XSched takes some values beyond our ranges. They mean "without limit" in
 * practice, and so does our largest. Any other value is returned as it is.
 */
__s64 xs_hint_fit(enum xsched_hint hint, __s64 value)
{
	__s64 max = xs_hint_ranges[hint].max;

	switch (hint) {
	case XSCHED_HINT_TIMESLICE:
		return value > max && value <= LONGEST_SLICE_US ? max : value;
	case XSCHED_HINT_DEADLINE:
		if (value == -1)
			return 0; /* XSched's word for none, and ours */
		return value > max ? max : value;
	case XSCHED_HINT_LAXITY:
	case XSCHED_HINT_KDEADLINE:
	case XSCHED_HINT_THRESHOLD:
	case XSCHED_HINT_BATCH_SIZE:
		return value > max ? max : value;
	default:
		return value;
	}
}

static void refuse(const char *name, const char *text, const char *allowed,
		   xs_complain_fn *complain)
{
	char message[ALLOWED_SIZE + XS_ECHO_SIZE + 96];

	snprintf(message, sizeof(message), "bad value '%s' for %s: expected %s",
		 xs_echo(text), name, allowed);
	if (complain)
		complain(message);
}

/**
 * xs_settings_hint() - read one hint
 * @hints: gets the hint, and is left alone on failure
 * @row: which hint
 * @name: the variable or option that @text came from
 * @text: what the user typed
 * @complain: hears what is wrong with a bad value, unless it is NULL
 *
 * Return: whether the value was good.
 */
bool xs_settings_hint(struct xsched_hints *hints,
		      const struct xs_hint_setting *row, const char *name,
		      const char *text, xs_complain_fn *complain)
{
	static const char *const kinds[][2] = {
		[XS_UNIT_NONE] = { "a whole number", "" },
		[XS_UNIT_PERCENT] = { "a whole percentage", "" },
		[XS_UNIT_TIME] = { "a time", TIME_ADVICE },
	};
	const struct xs_hint_range *range = &xs_hint_ranges[row->hint];
	char allowed[ALLOWED_SIZE];
	__s64 value;
	bool on;

	if (xs_hint_is_switch(row)) {
		if (xs_parse_bool(text, &on)) {
			xs_hints_put(hints, row->hint, on);
			return true;
		}
		refuse(name, text, "on or off", complain);
		return false;
	}
	if (xs_parse_number(text, row->unit, &value)) {
		value = xs_hint_fit(row->hint, value);
		if (value >= range->min && value <= range->max) {
			xs_hints_put(hints, row->hint, value);
			return true;
		}
	}
	snprintf(allowed, sizeof(allowed), "%s from %lld to %lld%s",
		 kinds[row->unit][0], (long long)range->min,
		 (long long)range->max, kinds[row->unit][1]);
	refuse(name, text, allowed, complain);
	return false;
}

static bool read_auto_queue(struct xs_settings *s, const char *text)
{
	return xs_parse_bool(text, &s->auto_queue);
}

static bool read_scheduler(struct xs_settings *s, const char *text)
{
	if (xs_is_word(text, "glb") || xs_is_word(text, "global"))
		s->scheduler = XS_SCHEDULER_GLOBAL;
	else if (xs_is_word(text, "lcl") || xs_is_word(text, "local"))
		s->scheduler = XS_SCHEDULER_LOCAL;
	else if (xs_is_word(text, "app"))
		s->scheduler = XS_SCHEDULER_APP;
	else
		return false;
	return true;
}

static bool read_server(struct xs_settings *s, const char *text)
{
	bool on;

	if (xs_is_word(text, "auto"))
		s->server = XS_SERVER_AUTO;
	else if (xs_parse_bool(text, &on))
		s->server = on ? XS_SERVER_ON : XS_SERVER_OFF;
	else
		return false;
	return true;
}

static bool read_policy(struct xs_settings *s, const char *text)
{
	for (unsigned int i = 0; xs_policy_name(i); i++) {
		if (xs_is_word(text, xs_policy_name(i))) {
			s->policy = xs_policy_name(i);
			s->scheduler = XS_SCHEDULER_LOCAL;
			return true;
		}
	}
	return false;
}

static bool read_method(struct xs_settings *s, const char *text)
{
	if (xs_is_word(text, "gate"))
		s->method = XS_METHOD_GATE;
	else if (xs_is_word(text, "hold"))
		s->method = XS_METHOD_HOLD;
	else
		return false;
	return true;
}

static bool read_cut(struct xs_settings *s, const char *text)
{
	bool on;

	if (xs_is_word(text, "force"))
		s->cut = XS_CUT_FORCE;
	else if (xs_parse_bool(text, &on))
		s->cut = on ? XS_CUT_ON : XS_CUT_OFF;
	else
		return false;
	return true;
}

static bool read_strict(struct xs_settings *s, const char *text)
{
	return xs_parse_bool(text, &s->strict);
}

/* Read in this order, so that a policy overrides the scheduler. */
static const struct choice {
	const char *variable;
	bool (*read)(struct xs_settings *s, const char *text);
	const char *allowed; /* NULL for the names of the policies */
} choices[] = { { "XSCHED_AUTO_XQUEUE", read_auto_queue, "on or off" },
		{ "XSCHED_SCHEDULER", read_scheduler, "GLB, LCL or APP" },
		{ "XSCHED_SERVER", read_server, "auto, on or off" },
		{ "XSCHED_POLICY", read_policy, NULL },
		{ "XSCHED_METHOD", read_method, "gate or hold" },
		{ "XSCHED_CUT", read_cut, "on, off or force" },
		{ "XSCHED_STRICT", read_strict, "on or off" },
		{} };

static const char *list_policies(char *buf, size_t size)
{
	size_t len = 0;

	for (unsigned int i = 0; xs_policy_name(i) && len < size; i++) {
		const char *glue = xs_policy_name(i + 1) ? ", " : " or ";

		len += snprintf(buf + len, size - len, "%s%s", i ? glue : "",
				xs_policy_name(i));
	}
	return buf;
}

/* Scripts write "VARIABLE=" to mean unset. */
static const char *lookup(const char *variable)
{
	const char *text = secure_getenv(variable);

	return text && !xs_is_word(text, "") ? text : NULL;
}

/**
 * xs_settings_from_env() - read every setting
 * @s: gets the settings, with the default in place of each bad value
 * @complain: hears about each bad value, unless it is NULL
 *
 * Return: how many values were bad.
 */
int xs_settings_from_env(struct xs_settings *s, xs_complain_fn *complain)
{
	const struct xs_hint_setting *row;
	char policies[ALLOWED_SIZE] = "";
	const char *text;
	int bad = 0;

	*s = (struct xs_settings){ .auto_queue = true };

	for (const struct choice *c = choices; c->variable; c++) {
		text = lookup(c->variable);
		if (!text || c->read(s, text))
			continue;
		refuse(c->variable, text,
		       c->allowed ?: list_policies(policies, sizeof(policies)),
		       complain);
		bad++;
	}
	for (row = xs_hint_settings; row->option; row++) {
		text = lookup(row->variable);
		if (text && !xs_settings_hint(&s->hints, row, row->variable,
					      text, complain))
			bad++;
	}
	return bad;
}

/**
 * xs_settings_path() - read a variable that names a file
 * @variable: such as XSCHED_OPENCL_LIB
 * @buf: gets its value, without white space around it
 * @size: of @buf; PATH_MAX holds any path that can be opened
 *
 * Return: false if the variable is unset, empty or too long for @buf.
 */
bool xs_settings_path(const char *variable, char *buf, size_t size)
{
	const char *text = lookup(variable);
	size_t len;

	if (!text)
		return false;
	text = xs_trim(text, &len);
	if (len >= size)
		return false;
	memcpy(buf, text, len);
	buf[len] = '\0';
	return true;
}
