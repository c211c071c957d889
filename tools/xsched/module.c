// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reaching the module through /dev/xsched.
 */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli.h"
#include "lib/config/advice.h"
#include "module.h"

bool module_is_loaded(void)
{
	return !access("/sys/module/xsched", F_OK);
}

/* Exits with advice unless the module is loaded. */
void module_require(void)
{
	if (!module_is_loaded())
		cli_err("the xsched module is not loaded; load it as root with 'modprobe xsched' or 'insmod xsched.ko'");
}

/* Returns the open device, or exits with advice. */
int module_open(void)
{
	int fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		cli_err("cannot open %s: %s", XSCHED_DEVICE_PATH,
			xs_advise_open(errno));
	return fd;
}

const char *state_name(__u32 state)
{
	static const char *const names[] = {
		[XSCHED_STATE_IDLE] = "idle",
		[XSCHED_STATE_WAITING] = "waiting",
		[XSCHED_STATE_GRANTED] = "granted",
		[XSCHED_STATE_DRAINING] = "draining",
		[XSCHED_STATE_STALLED] = "stalled",
	};

	/* A newer module may have more states. */
	return state <= XSCHED_STATE_STALLED ? names[state] : "unknown";
}
