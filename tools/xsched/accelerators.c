// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whether a process has an accelerator open, which xsched is never told of.
 */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "accelerators.h"
#include "cli.h"
#include "proc.h"

/* The files through which work is submitted. Those for management are not. */
static const char *const device_files[] = {
	"/dev/nvidia[0-9]*",
	"/dev/nvgpu/*", /* Jetson */
	"/dev/nvhost-*gpu",
	"/dev/nvhost-ctrl-nvdla[0-9]*",
	"/dev/nvhost-ctrl-pva[0-9]*",
	"/dev/davinci[0-9]*", /* Ascend */
	"/dev/iluvatar[0-9]*", /* CoreX */
	"/dev/kfd", /* ROCm */
	"/dev/dri/renderD[0-9]*",
	"/dev/accel/accel[0-9]*",
	"/dev/mali[0-9]*",
	"/dev/kgsl-3d[0-9]*", /* Adreno */
	"/dev/dxg", /* WSL */
	"/dev/vaccel",
	NULL,
};

/* These use the CPU as their device, so they have no file to open. */
static const char *const cpu_drivers[] = {
	"libpocl-devices-pthread.so",
	"libpocl-devices-basic.so",
	"libvulkan_lvp.so",
	NULL,
};

static bool is_device_file(const char *path)
{
	for (const char *const *pattern = device_files; *pattern; pattern++) {
		if (!fnmatch(*pattern, path, 0))
			return true;
	}
	return false;
}

static char *find_device_file(DIR *files)
{
	struct dirent *file;
	char path[64];

	while ((file = readdir(files))) {
		ssize_t len = readlinkat(dirfd(files), file->d_name, path,
					 sizeof(path) - 1);

		if (len < 0)
			continue;
		path[len] = '\0';
		if (is_device_file(path))
			return must(strdup(path));
	}
	return NULL;
}

static char *find_cpu_driver(pid_t pid)
{
	const char *const *driver = cpu_drivers;
	char *maps = proc_text(pid, "maps");

	while (*driver && !strstr(maps ?: "", *driver))
		driver++;
	free(maps);
	return *driver ? must(strdup(*driver)) : NULL;
}

/*
 * A device file or driver that the process has open, for the caller to free. If
 * the result is NULL, errno is EACCES if the caller may not look, or else 0.
 */
char *accelerator_of(pid_t pid)
{
	char *path = format_text("/proc/%d/fd", pid), *found = NULL;
	DIR *files = opendir(path);
	int error = !files && errno == EACCES ? EACCES : 0;

	if (files) {
		found = find_device_file(files) ?: find_cpu_driver(pid);
		closedir(files);
	}
	free(path);
	errno = error;
	return found;
}
