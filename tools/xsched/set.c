// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched set: change the hints of a running program.
 */
#include <errno.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli.h"
#include "module.h"

static _Noreturn void explain(const struct xsched_set *set)
{
	const char *kind = set->flags & XSCHED_SET_PID ? "process" : "queue";

	switch (errno) {
	case ENOENT:
		cli_err("queue %u does not exist, or is not yours; see 'xsched list'",
			set->id);
	case ESRCH:
		cli_err("process %u does not exist, or is not scheduled; see 'xsched list', or start it with 'xsched run'",
			set->id);
	case EPERM:
		cli_err("%s %u belongs to someone else; changing it needs root or CAP_SYS_NICE",
			kind, set->id);
	case EOPNOTSUPP:
		cli_err("the module does not know one of these hints; load a newer one");
	default:
		cli_err("cannot change %s %u: %m", kind, set->id);
	}
}

static int set_main(int argc, char **argv)
{
	struct xsched_set set = { .size = sizeof(set) };
	int key, fd;

	while ((key = next_option(argc, argv, &set.hints))) {
		if (set.id)
			usage_err("give only one --pid or --queue");
		if (key == 'p') {
			set.flags = XSCHED_SET_PID;
			set.id = option_number("--pid", 1, INT32_MAX);
		} else {
			set.id = option_number("--queue", 1, UINT32_MAX);
		}
	}
	if (!set.id)
		usage_err("say what to change, with --pid or --queue");
	if (!set.hints.mask)
		usage_err("give at least one hint, such as --priority");

	fd = module_open();
	if (ioctl(fd, XSCHED_IOC_SET, &set))
		explain(&set);
	close(fd);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "pid", 'p', "PID", "all of a process's queues, and its later ones" },
	{ "queue", 'q', "ID", "one queue, as 'xsched list' numbers it" },
	{}
};

const struct command set_command = {
	.name = "set",
	.summary = "Change the priority or other hints of a running program",
	.arguments = "(--pid PID | --queue ID) HINT...",
	.options = options,
	.takes_hints = true,
	.examples = "  xsched set --pid 4242 --priority -20\n"
		    "  xsched set --queue 7 --priority -256    # pause it\n",
	.main = set_main,
};
