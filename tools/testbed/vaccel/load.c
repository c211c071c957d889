// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Loading and unloading the accelerator. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"

/* Killed processes take a moment to close their files. */
#define UNLOAD_PATIENCE_NS 20000000000ULL

int vaccel_unload(void)
{
	uint64_t end = vaccel_now() + UNLOAD_PATIENCE_NS;

	while (syscall(SYS_delete_module, "vaccel", O_NONBLOCK)) {
		if (errno != EWOULDBLOCK)
			return errno == ENOENT ? 0 : -errno;
		if (vaccel_now() > end)
			return -EBUSY;
		usleep(10000);
	}
	return 0;
}

int vaccel_load(const char *parameters)
{
	const char *path = getenv("VACCEL_KO");
	int fd, err = path ? vaccel_unload() : -ENOENT;

	if (err)
		return err;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	if (syscall(SYS_finit_module, fd, parameters, 0))
		err = -errno;
	close(fd);
	return err;
}

static int open_parameter(const char *name, int flags)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/module/vaccel/parameters/%s", name);
	return open(path, flags | O_CLOEXEC);
}

int vaccel_set(const char *parameter, unsigned int value)
{
	int fd = open_parameter(parameter, O_WRONLY), err;

	if (fd < 0)
		return -errno;
	err = dprintf(fd, "%u", value) < 0 ? -errno : 0;
	close(fd);
	return err;
}

long vaccel_get(const char *parameter)
{
	int fd = open_parameter(parameter, O_RDONLY);
	char text[16] = "";
	long value;

	if (fd < 0)
		return -errno;
	value = read(fd, text, sizeof(text) - 1) < 0 ? -errno :
						       strtol(text, NULL, 10);
	close(fd);
	return value;
}

int vaccel_set_slice(unsigned int us)
{
	return vaccel_set("slice_us", us);
}
