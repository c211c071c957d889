// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The options that set a device's knobs.
 */
#include "knobs.h"
#include "sysfs.h"
#include "cli.h"

static const struct knob_option {
	const char *name;
	const char *file;
	/* The microseconds in the file's unit, or 0 for a percentage. */
	__u32 unit_us;
} options[XS_NR_KNOBS] = {
	[XS_KNOB_TIMESLICE_US] = { "--timeslice", "timeslice_us", 1 },
	[XS_KNOB_PREEMPT_US] = { "--preempt", "preempt_us", 1 },
	[XS_KNOB_GRACE_US] = { "--grace", "grace_us", 1 },
	[XS_KNOB_STALL_MS] = { "--stall", "stall_ms", 1000 },
	[XS_KNOB_FLOOR_PERCENT] = { "--floor", "floor_percent", 0 },
};

/* Takes a knob's value as the user typed it, or exits with advice. */
void knobs_read(struct knobs *knobs, enum xs_knob knob, const char *text)
{
	const struct xs_knob_range *range = &xs_knob_ranges[knob];
	const struct knob_option *option = &options[knob];
	const char *unit = option->unit_us == 1 ? "us" : "ms";
	__s64 value, scale = option->unit_us ?: 1;

	if (xs_parse_number(text,
			    option->unit_us ? XS_UNIT_TIME : XS_UNIT_PERCENT,
			    &value) &&
	    !(value % scale) && value / scale >= range->min &&
	    value / scale <= range->max) {
		knobs->given[knob] = true;
		knobs->value[knob] = value / scale;
		return;
	}
	if (!option->unit_us)
		usage_err("bad value '%s' for %s: expected a percentage from %u to %u",
			  xs_echo(text), option->name, range->min, range->max);
	usage_err("bad value '%s' for %s: expected a time from %u%s to %u%s, in whole %s",
		  xs_echo(text), option->name, range->min, unit, range->max,
		  unit, unit);
}

bool knobs_any(const struct knobs *knobs)
{
	for (int i = 0; i < XS_NR_KNOBS; i++) {
		if (knobs->given[i])
			return true;
	}
	return false;
}

/*
 * Sets them on @device, which is created if need be; or with NULL on all, and
 * with @later also on those that appear later.
 */
void knobs_write(const struct knobs *knobs, const char *device, bool later)
{
	int *devices = sysfs_choose(device, true);
	int changes = 0;

	for (int i = 0; i < XS_NR_KNOBS; i++) {
		char *text;

		if (!knobs->given[i])
			continue;
		text = format_text("%u", knobs->value[i]);
		if (later)
			sysfs_change_default(options[i].file, text);
		else
			changes += sysfs_change(devices, options[i].file, text);
		free(text);
	}
	free(devices);
	if (!changes && !later)
		cli_err("no device is in use; name one with --device KEY");
	sysfs_warn_if_absent(device);
}
