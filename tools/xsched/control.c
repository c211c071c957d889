// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which scheduler the command talks to.
 */
#include "cli.h"
#include "control.h"
#include "lib/transport/place.h"

/* Cgroups, BPF and the event stream exist only in the kernel. */
static bool needs_module(const struct command *command)
{
	return command == &group_command || command == &bpf_command ||
	       command == &monitor_command || command == &trace_command;
}

/* The one that a program started from here would use. */
const struct control *control(void)
{
	static const struct control *chosen;
	struct xs_settings settings;

	if (chosen)
		return chosen;
	xs_settings_from_env(&settings, NULL);
	if (!needs_module(current_command) && xs_uses_server(&settings))
		chosen = &server_control;
	else
		chosen = &module_control;
	return chosen;
}

/* Like ioctl(), but exits with advice if the scheduler cannot be reached. */
int control_request(unsigned long command, void *arg)
{
	const char *why = NULL;
	int ret = control()->request(command, arg, &why);

	if (why)
		cli_err("%s", why);
	return ret;
}
