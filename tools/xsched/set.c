// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched set: change the hints of a running program, or the knobs of a device.
 */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>

#include "cli.h"
#include "knobs.h"
#include "sysfs.h"

/* The key of a knob's option. */
#define KNOB(knob) ('0' + XS_KNOB_##knob)

static _Noreturn void explain(const struct xsched_set *set)
{
	const char *kind = set->flags & XSCHED_SET_PID ? "process" : "queue";

	switch (errno) {
	case ENOENT:
		cli_err("queue %u does not exist, or is not yours; see 'xsched list'",
			set->id);
	case ESRCH:
		if (set->flags & XSCHED_SET_DESCENDANTS)
			cli_err("process %u does not exist", set->id);
		cli_err("process %u does not exist, or is not scheduled; see 'xsched list', or start it with 'xsched run'",
			set->id);
	case EPERM:
		cli_err("%s %u belongs to someone else; changing it needs root or CAP_SYS_NICE",
			kind, set->id);
	case EOPNOTSUPP:
		cli_err("the module does not know one of these hints; load a newer one");
	case EINVAL:
		cli_err("the module cannot reach descendants; load a newer one, or give --no-descendants");
	case EDQUOT:
		cli_err("you have set the hints of too many processes; let some end, or have root raise user_max_clients");
	default:
		cli_err("cannot change %s %u: %m", kind, set->id);
	}
}

static void set_hints(struct xsched_set *set, const struct knobs *knobs)
{
	int reached;

	if (knobs_any(knobs))
		usage_err("knobs belong to devices, not to a --pid or --queue");
	if (!set->hints.mask)
		usage_err("give at least one hint, such as --priority");

	reached = control_request(XSCHED_IOC_SET, set);
	if (reached < 0)
		explain(set);
	/* It may be a server between jobs, or else a mistake. */
	if (!reached && (set->flags & XSCHED_SET_DESCENDANTS))
		fprintf(stderr,
			"xsched: process %u and its descendants are not scheduled now; the hints will hold for their later queues\n",
			set->id);
}

static void set_knobs(const char *device, bool later, struct knobs *knobs,
		      const struct xsched_hints *hints)
{
	const __u64 slice = XSCHED_HINT_BIT(XSCHED_HINT_TIMESLICE);

	if (!device && !later && !knobs_any(knobs))
		usage_err("say what to change, with --pid or --queue, or with --device");
	if (hints->mask & ~slice)
		usage_err("hints belong to a --pid or --queue, not to devices");
	/* The hint and the knob have one option, and one range. */
	knobs->given[XS_KNOB_TIMESLICE_US] = hints->mask;
	knobs->value[XS_KNOB_TIMESLICE_US] =
		hints->value[XSCHED_HINT_TIMESLICE];
	if (!knobs_any(knobs))
		usage_err("give at least one knob, such as --preempt");
	knobs_write(knobs, device, sysfs_means_default(device, later));
}

static int set_main(int argc, char **argv)
{
	struct xsched_set set = { .size = sizeof(set) };
	const char *device = NULL;
	bool descendants = true, later = false;
	struct knobs knobs = {};
	int key;

	while ((key = next_option(argc, argv, &set.hints))) {
		if (key == 'n') {
			descendants = false;
		} else if (key == 'D') {
			later = true;
		} else if (key != 'p' && key != 'q' && key != 'd') {
			knobs_read(&knobs, key - '0', optarg);
		} else if (set.id || device) {
			usage_err("give only one --pid, --queue or --device");
		} else if (key == 'p') {
			set.flags = XSCHED_SET_PID;
			set.id = option_number("--pid", 1, INT32_MAX);
		} else if (key == 'q') {
			set.id = option_number("--queue", 1, UINT32_MAX);
		} else {
			device = option_device();
		}
	}
	if (set.flags && descendants)
		set.flags |= XSCHED_SET_DESCENDANTS;

	if (set.id && later)
		usage_err("--default is for devices, not for a --pid or --queue");
	if (set.id)
		set_hints(&set, &knobs);
	else
		set_knobs(device, later, &knobs, &set.hints);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "pid", 'p', "PID", "a process and its descendants, now and later" },
	{ "no-descendants", 'n', NULL, "only that process" },
	{ "queue", 'q', "ID", "one queue, as 'xsched list' numbers it" },
	{ "device", 'd', "KEY|N", "one device; it also takes --timeslice" },
	{ "default", 'D', NULL, "all devices, and those that appear later" },
	{ "preempt", KNOB(PREEMPT_US), "TIME",
	  "knob: how long urgent work may have to wait" },
	{ "grace", KNOB(GRACE_US), "TIME",
	  "knob: how long an idle queue keeps the device" },
	{ "stall", KNOB(STALL_MS), "TIME",
	  "knob: how long a holder may show no sign of life" },
	{ "floor", KNOB(FLOOR_PERCENT), "PERCENT",
	  "knob: what starving queues get" },
	{}
};

const struct command set_command = {
	.name = "set",
	.summary = "Change a running program's hints, or a device's knobs",
	.arguments =
		"(--pid PID | --queue ID) HINT... | [--device KEY|N] KNOB...",
	.options = options,
	.takes_hints = true,
	.examples = "  xsched set --pid 4242 --priority -20\n"
		    "  xsched set --queue 7 --priority -256    # pause it\n"
		    "  xsched set --device pci:0000:3b:00.0 --preempt 200us\n",
	.main = set_main,
};
