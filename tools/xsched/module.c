// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reaching the module through /dev/xsched, sysfs and netlink.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli.h"
#include "lib/config/advice.h"
#include "module.h"
#include "netlink.h"
#include "snapshot.h"
#include "sysfs.h"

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

/* The result is overwritten by the next call. */
static const char *advise_open(void)
{
	static char text[512];

	snprintf(text, sizeof(text), "cannot open %s: %s", XSCHED_DEVICE_PATH,
		 xs_advise_open(errno));
	return text;
}

/* Returns the open device, or exits with advice. */
int module_open(void)
{
	int fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		cli_err("%s", advise_open());
	return fd;
}

/* Holding the device open would keep the module from being unloaded. */
static int module_request(unsigned long command, void *arg, const char **why)
{
	int fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC), ret;

	if (fd < 0) {
		*why = advise_open();
		return -1;
	}
	ret = ioctl(fd, command, arg);
	close(fd);
	return ret;
}

static int open_file(int device, const char *file, int mode)
{
	char path[PATH_MAX];

	if (device == PARAMETERS)
		snprintf(path, sizeof(path), "/sys/module/xsched/parameters/%s",
			 file);
	else if (device == NO_DEVICE)
		snprintf(path, sizeof(path), SYSFS_CLASS "/%s", file);
	else
		snprintf(path, sizeof(path), SYSFS_CLASS "/xpu%d/%s", device,
			 file);
	return open(path, mode | O_CLOEXEC);
}

static char *module_read(int device, const char *file)
{
	int fd = open_file(device, file, O_RDONLY);
	char text[4096];
	ssize_t len;

	len = fd < 0 ? -1 : read(fd, text, sizeof(text) - 1);
	if (len < 0 && errno != ENOENT && errno != ENODEV)
		cli_err("cannot read '%s' under %s: %m", file, SYSFS_CLASS);
	if (fd >= 0)
		close(fd);
	if (len < 0)
		return NULL;
	text[len] = '\0';
	return must(strndup(text, strcspn(text, "\n")));
}

static bool module_write(int device, const char *file, const char *text)
{
	int fd = open_file(device, file, O_WRONLY);
	bool written;

	if (fd < 0)
		return false;
	written = write(fd, text, strlen(text)) >= 0;
	close(fd);
	return written;
}

static int is_device(const struct dirent *file)
{
	return device_number(file->d_name) != NO_DEVICE;
}

static int *module_devices(void)
{
	struct dirent **files;
	int count, *devices;

	count = scandir(SYSFS_CLASS, &files, is_device, versionsort);
	if (count < 0)
		cli_err("cannot read %s: %m", SYSFS_CLASS);

	devices = must(calloc(count + 1, sizeof(*devices)));
	for (int i = 0; i < count; i++) {
		devices[i] = device_number(files[i]->d_name);
		free(files[i]);
	}
	devices[count] = NO_DEVICE;
	free(files);
	return devices;
}

const struct control module_control = {
	.is_there = module_is_loaded,
	.require = module_require,
	.request = module_request,
	.read = module_read,
	.write = module_write,
	.devices = module_devices,
	.dump = snapshot_dump_module,
	.explain = netlink_err,
};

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
