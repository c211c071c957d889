// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched focus: tell awf whose window has the focus.
 */
#include <errno.h>
#include <stdint.h>

#include "cli.h"
#include "control.h"

static __s32 read_pid(const char *text)
{
	__s64 pid;

	if (!text)
		usage_err("name a process, or none");
	if (xs_is_word(text, "none"))
		return 0;
	if (!xs_parse_number(text, XS_UNIT_NONE, &pid) || pid < 1 ||
	    pid > INT32_MAX)
		usage_err("bad process '%s': expected a PID, or none",
			  xs_echo(text));
	return (__s32)pid;
}

static _Noreturn void explain(__s32 pid)
{
	if (errno == ESRCH)
		cli_err("process %d does not exist", pid);
	if (errno == EPERM)
		cli_err("process %d belongs to someone else; focusing it needs root or CAP_SYS_NICE",
			pid);
	cli_err("cannot set the focus: %m");
}

static int focus_main(int argc, char **argv)
{
	struct xsched_focus focus = { .size = sizeof(focus) };

	next_option(argc, argv, NULL);
	focus.pid = read_pid(subject);

	if (control_request(XSCHED_IOC_FOCUS, &focus))
		explain(focus.pid);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = { {} };

const struct command focus_command = {
	.name = "focus",
	.summary = "Say which process has the focused window, for awf",
	.arguments = "PID|none",
	.options = options,
	.takes_subject = true,
	.examples = "  xsched focus 4242\n"
		    "  xsched focus none\n",
	.main = focus_main,
};
