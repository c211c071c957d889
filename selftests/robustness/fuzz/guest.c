// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"

#define FAIL_NTH "/proc/thread-self/fail-nth"
#define MAKE_IT_FAIL "/proc/thread-self/make-it-fail"

/* Where x86-64 puts modules. The debug kernel has none but ours. */
#define MODULES_START "0xffffffffa0000000"
#define MODULES_END "0xffffffffff000000"

static bool is_lasting;

int guest_load(const char *variable)
{
	int fd = open(getenv(variable) ?: "", O_RDONLY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = syscall(SYS_finit_module, fd, "", 0) ? -errno : 0;
	close(fd);
	return err;
}

int guest_unload(const char *name)
{
	if (!getenv("XSCHED_KO"))
		return -EPERM;
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

int guest_join_cgroup(const char *path)
{
	char procs[PATH_MAX];

	snprintf(procs, sizeof(procs), "%s/cgroup.procs", path);
	return raw_file_write(procs, "0");
}

static int visit_devices(int (*visit)(const char *key))
{
	char key[XSCHED_KEY_SIZE + 1];
	glob_t keys;
	int count;

	if (glob(RAW_CLASS "/xpu*/key", GLOB_NOSORT, NULL, &keys))
		return 0;
	count = (int)keys.gl_pathc;
	for (int i = 0; visit && i < count; i++) {
		if (raw_file_read(keys.gl_pathv[i], key, sizeof(key)) > 0)
			visit(key);
	}
	globfree(&keys);
	return count;
}

int guest_count_devices(void)
{
	return visit_devices(NULL);
}

void guest_unpin_devices(void)
{
	visit_devices(raw_unpin);
}

static int set(const char *kind, const char *name, const char *value)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/kernel/debug/%s/%s", kind, name);
	return raw_file_write(path, value);
}

static int setup_allocator(const char *kind)
{
	const char *const settings[][2] = { { "verbose", "0" },
					    { "task-filter", "Y" },
					    { "ignore-gfp-wait", "N" },
					    { "require-start", MODULES_START },
					    { "require-end", MODULES_END },
					    { "times", "-1" },
					    { "probability", "100" },
					    {} };
	int err = 0;

	for (int i = 0; !err && settings[i][0]; i++)
		err = set(kind, settings[i][0], settings[i][1]);
	return err;
}

/* Each of the module's objects calls gcov as it loads, and that allocates. */
static int spare_gcov(void)
{
	char address[20] = "0x", name[64] = "", line[256];
	FILE *symbols = fopen("/proc/kallsyms", "re");
	bool found = false;
	int err = -ENOENT;

	if (!symbols)
		return -errno;
	while (fgets(line, sizeof(line), symbols) &&
	       sscanf(line, "%16s %*c %63s", address + 2, name) == 2) {
		if (found) {
			err = err ?: set("failslab", "reject-end", address);
			break;
		}
		found = !strcmp(name, "__gcov_init");
		if (found)
			err = set("failslab", "reject-start", address);
	}
	fclose(symbols);
	return err;
}

int fault_setup(void)
{
	int err = setup_allocator("failslab");

	err = err ?: spare_gcov();
	err = err ?: setup_allocator("fail_page_alloc");
	err = err ?: set("fail_page_alloc", "min-order", "0");
	/* No caller is in this range, so copies are left alone. */
	return err ?: set("fail_usercopy", "require-end", "1");
}

int fault_arm(unsigned int nth, bool lasting)
{
	char text[16];
	int err;

	is_lasting = lasting;
	snprintf(text, sizeof(text), "%u", nth);
	err = raw_file_write(FAIL_NTH, text);
	/* This takes effect when the count has run out. */
	return err || !is_lasting ? err : raw_file_write(MAKE_IT_FAIL, "1");
}

bool fault_disarm(void)
{
	char left[16] = "";

	if (is_lasting)
		raw_file_write(MAKE_IT_FAIL, "0");
	raw_file_read(FAIL_NTH, left, sizeof(left));
	raw_file_write(FAIL_NTH, "0");
	return !strcmp(left, "0");
}
