// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the cases that drive the module through its ioctls share. */
#include <err.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "tools/testbed/raw/client.h"

/* Long enough for what has been freed by RCU to be gone. */
#define RCU_DELAY_NS (200 * RAW_MS)

long long must(long long result, const char *what)
{
	if (result < 0)
		errx(1, "%s: %s", what, strerror((int)-result));
	return result;
}

/* SLUB counts what each CPU holds in reserve as in use, until it shrinks. */
static void shrink_slabs(void)
{
	glob_t found = {};

	glob("/sys/kernel/slab/*/shrink", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		raw_file_write(found.gl_pathv[i], "1");
	globfree(&found);
}

/* Of objects in use. Whole slabs would be too coarse for a few of them. */
long long slab_bytes(void)
{
	long long bytes = 0;
	char line[512];
	int64_t n[3];
	FILE *file;

	shrink_slabs();
	raw_sleep(RCU_DELAY_NS);
	shrink_slabs();
	file = fopen("/proc/slabinfo", "re");
	if (!file)
		err(1, "/proc/slabinfo");
	/* After the name: objects in use, all objects, and their size. */
	while (fgets(line, sizeof(line), file)) {
		if (scan_line(strchrnul(line, ' '), "", n, 3))
			bytes += n[0] * n[2];
	}
	fclose(file);
	return bytes;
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
