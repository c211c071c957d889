// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Loading and unloading the accelerator. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"

#define SLICE_PARAMETER "/sys/module/vaccel/parameters/slice_us"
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

int vaccel_set_slice(unsigned int us)
{
	int fd = open(SLICE_PARAMETER, O_WRONLY | O_CLOEXEC);
	int err;

	if (fd < 0)
		return -errno;
	err = dprintf(fd, "%u", us) < 0 ? -errno : 0;
	close(fd);
	return err;
}
