// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The files under /sys/class/xsched, or the server's imitation of them. A
 * device may go at any moment.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli.h"
#include "key.h"
#include "sysfs.h"

/* The file's line, for the caller to free, or NULL if it is not there. */
char *sysfs_read(int device, const char *file)
{
	return control()->read(device, file);
}

/* What "N" or "xpuN" would name, or NO_DEVICE for any other text. */
int device_number(const char *name)
{
	__s64 n;

	if (!strncmp(name, "xpu", strlen("xpu")))
		name += strlen("xpu");
	if (!xs_parse_number(name, XS_UNIT_NONE, &n) || n < 0 || n > INT_MAX)
		return NO_DEVICE;
	return (int)n;
}

/* The devices in rising order, and then NO_DEVICE; for the caller to free. */
int *sysfs_devices(void)
{
	control()->require();
	return control()->devices();
}

/*
 * The device with the key @name, or else with that number or that key in
 * another letter case, or NO_DEVICE.
 */
static int find_device(const char *name)
{
	int *devices = sysfs_devices();
	int found = NO_DEVICE;

	for (const int *d = devices; *d != NO_DEVICE; d++) {
		char *key = sysfs_read(*d, "key");
		bool same = key && !strcmp(key, name);

		if (*d == device_number(name) ||
		    (key && !strcasecmp(key, name)))
			found = *d;
		free(key);
		if (same)
			break;
	}
	free(devices);
	return found;
}

/* The value of --device, as a key or a number. It is never freed. */
const char *option_device(void)
{
	static char key[XSCHED_KEY_SIZE];

	if (!key_from_name("", optarg, key))
		usage_err("bad value '%s' for --device: expected a number, a PCI address, or a key of 1 to 63 letters, digits and :._-/",
			  xs_echo(optarg));
	if (!strncasecmp(key, "mig-", strlen("mig-")))
		usage_err("bad value '%s' for --device: put its GPU's PCI address first, as in 0000:3b:00.0:MIG-...",
			  xs_echo(optarg));
	return key;
}

/*
 * Only a warning, since a device may be plugged in later, and a program may
 * choose any key. @name may be NULL.
 */
void sysfs_warn_if_absent(const char *name)
{
	char *queues = NULL;
	int device;

	if (!name || !control()->is_there() || key_may_be_present("", name))
		return;
	device = find_device(name);
	if (device != NO_DEVICE) {
		if (device == device_number(name))
			return;
		queues = sysfs_read(device, "queues");
	}
	if (!queues || !strcmp(queues, "0"))
		fprintf(stderr,
			"xsched: '%s' matches no device present; 'xsched list' shows the keys in use: a GPU's address as in 'lspci -D', or ascend:N\n",
			name);
	free(queues);
}

static void check_permission(void)
{
	if (errno == EACCES || errno == EPERM || errno == EROFS)
		cli_err("cannot write under %s: %m; changing a device needs root, outside any container",
			SYSFS_CLASS);
}

static void create_device(const char *key)
{
	if (control()->write(NO_DEVICE, "create", key))
		return;
	check_permission();
	if (errno == ENOSPC)
		cli_err("there are too many devices; write the keys of unused ones to %s/remove",
			SYSFS_CLASS);
	cli_err("cannot create the device '%s': %m", xs_echo(key));
}

/* Like sysfs_devices(), but only the one that @name names, if it is given. */
int *sysfs_choose(const char *name, bool create)
{
	int *devices;

	if (!name)
		return sysfs_devices();

	devices = must(calloc(2, sizeof(*devices)));
	devices[0] = find_device(name);
	devices[1] = NO_DEVICE;
	if (*devices == NO_DEVICE && create &&
	    device_number(name) == NO_DEVICE) {
		create_device(name);
		*devices = find_device(name);
	}
	if (*devices == NO_DEVICE)
		cli_err("there is no device '%s'; see 'xsched policy'",
			xs_echo(name));
	return devices;
}

/*
 * Writes to a file of each device. Returns how many were still there to write.
 */
int sysfs_change(const int *devices, const char *file, const char *text)
{
	int count = 0;

	for (const int *d = devices; text && *d != NO_DEVICE; d++) {
		if (control()->write(*d, file, text)) {
			count++;
		} else if (errno != ENOENT && errno != ENODEV) {
			check_permission();
			cli_err("cannot set %s of xpu%d: %m", file, *d);
		}
	}
	return count;
}

/*
 * Whether a command is also about devices that appear later, given its --device
 * and --default. A server has no devices until programs run, so there it is.
 */
bool sysfs_means_default(const char *device, bool given)
{
	if (device && given)
		usage_err("give either --device or --default");
	return given || (!device && control_is_server());
}

/* A file that has the value already needs no permission. */
static void change_unless_equal(int device, const char *file, const char *text)
{
	char *old = sysfs_read(device, file);

	if (!old && device == PARAMETERS)
		cli_err("the module has no %s; set it for each device", file);
	if (old && strcasecmp(old, text) != 0 &&
	    !control()->write(device, file, text) && errno != ENODEV) {
		check_permission();
		cli_err("cannot set %s: %m", file);
	}
	free(old);
}

/* Writes to a file of every device, and of those that appear later. */
void sysfs_change_default(const char *file, const char *text)
{
	char *parameter = format_text("default_%s", file);
	int *devices = sysfs_devices();

	change_unless_equal(PARAMETERS, parameter, text);
	for (const int *d = devices; *d != NO_DEVICE; d++)
		change_unless_equal(*d, file, text);
	free(devices);
	free(parameter);
}

/* For the caller to free, or NULL if the module is not there. */
char *sysfs_default_policy(void)
{
	return sysfs_read(PARAMETERS, "default_policy");
}

void sysfs_set_default_policy(const char *name)
{
	if (control()->write(PARAMETERS, "default_policy", name))
		return;
	check_permission();
	cli_err("cannot make %s the default policy: %m", name);
}
