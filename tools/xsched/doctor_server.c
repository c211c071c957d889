// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor: the server, where it stands in for the module.
 */
#include <errno.h>

#include "doctor.h"
#include "lib/config/advice.h"
#include "module.h"
#include "server.h"

/* Returns whether a server answers. */
bool check_server(void)
{
	int pid = server_pid();

	finding(VERDICT_NOTE, "module",
		"%s, so a server orders your own programs; other users' are not covered",
		module_is_loaded() ? "XSCHED_SERVER is on" : "not loaded");
	advise("to cover them, %s",
	       module_is_loaded() ? "unset that variable" :
				    "load it as root with 'modprobe xsched'");

	if (pid > 0) {
		finding(VERDICT_OK, "server", "running, as process %d", pid);
	} else if (pid == -ECONNREFUSED) {
		finding(VERDICT_OK, "server", "'xsched run' will start one");
	} else {
		finding(VERDICT_PROBLEM, "server", "%s",
			xs_advise_server(-pid));
		advise("until then, your programs run unscheduled");
	}
	return pid > 0;
}
