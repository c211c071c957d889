// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the cases that drive the module through its ioctls share. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "selftests/lib/client.h"

long long must(long long result, const char *what)
{
	if (result < 0)
		errx(1, "%s: %s", what, strerror((int)-result));
	return result;
}

long long slab_bytes(void)
{
	char text[8192], *line;

	must(raw_file_read("/proc/meminfo", text, sizeof(text)), "meminfo");
	line = strstr(text, "SUnreclaim:");
	if (!line)
		errx(1, "/proc/meminfo lacks SUnreclaim");
	return strtoll(strchr(line, ':') + 1, NULL, 10) * 1024;
}

/* In a child, which may exit on any error and change its own CPU priority. */
bool isolate(void (*work)(const struct column *col, double *values),
	     const struct column *col, double *values)
{
	size_t size = MAX_FIGURES * sizeof(*values);
	double *shared = mmap(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;
	pid_t pid;

	if (shared == MAP_FAILED)
		err(1, "mmap");
	fflush(NULL);
	pid = fork();
	if (!pid) {
		set_realtime(0, false);
		work(col, shared);
		_exit(0);
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		err(1, "fork");
	memcpy(values, shared, size);
	munmap(shared, size);
	return !status;
}

/* A device on which no timer hands over, unless a turn ends. */
void quiet_device(const char *key, const char *policy)
{
	must(raw_pin(key), "create a device");
	must(raw_attr_write(key, "policy", policy), "policy");
	must(raw_attr_set(key, "grace_us", 0), "grace_us");
	must(raw_attr_set(key, "stall_ms", 600000), "stall_ms");
}
