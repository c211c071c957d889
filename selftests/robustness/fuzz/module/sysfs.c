// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The class, its devices and the module's parameters. The files are found by
 * looking, so new ones are fuzzed too.
 */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"

#define TEXT_SIZE 5000

/* The driver core's own file is not ours to fuzz. */
static int is_ours(const struct dirent *entry)
{
	return entry->d_type == DT_REG && strcmp(entry->d_name, "uevent") != 0;
}

static bool pick_file(char *path)
{
	struct dirent **entries;
	int len, nr;

	if (one_in(3))
		len = snprintf(path, PATH_MAX, "%s",
			       one_in(3) ? RAW_PARAMS : RAW_CLASS);
	else
		len = snprintf(path, PATH_MAX, RAW_CLASS "/xpu%u",
			       below(NR_KEYS + 1));
	if (strstr(path, "xpu") && one_in(3))
		return snprintf(path + len, PATH_MAX - len, "/policy");

	nr = scandir(path, &entries, is_ours, alphasort);
	if (nr <= 0)
		return false;
	snprintf(path + len, PATH_MAX - len, "/%s", entries[below(nr)]->d_name);
	while (nr--)
		free(entries[nr]);
	free(entries);
	return true;
}

static size_t pick_policy(char *text)
{
	char list[1024] = "", *rest = list;
	const char *names[64] = { "builtin" };
	size_t nr = 1;

	raw_file_read(RAW_CLASS "/policies", list, sizeof(list));
	while (rest && nr < ARRAY_SIZE(names))
		names[nr++] = strsep(&rest, " ");
	return snprintf(text, TEXT_SIZE, "%s\n", names[below(nr)]);
}

static size_t pick_text(const char *path, char *text)
{
	const char *name = strrchr(path, '/') + 1;
	size_t len;

	if (one_in(20)) {
		len = one_in(2) ? XSCHED_KEY_SIZE - 2 + below(4) :
				  below(TEXT_SIZE);
		memset(text, one_of("a 7\n"), len);
	} else if (strstr(name, "policy")) {
		len = pick_policy(text);
	} else if (!strcmp(name, "create") || !strcmp(name, "remove")) {
		len = snprintf(text, TEXT_SIZE, " %s", one_of(keys));
	} else {
		len = snprintf(text, TEXT_SIZE, "%lld",
			       one_in(2) ? edge_number() : 1LL << below(14));
	}
	if (one_in(6))
		mutate(text, len);
	return len;
}

void fuzz_sysfs(struct worker *w)
{
	char path[PATH_MAX], text[TEXT_SIZE];
	int fd, result;

	if (!pick_file(path))
		return;
	result = raw_file_read(path, text, sizeof(text));
	if (result > 0 && strlen(text) != (size_t)result)
		finding("%s holds a zero byte", path);

	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	if (!w->is_root)
		finding("a user may write %s", path);
	/* Meanwhile the device may go. */
	if (one_in(8))
		fuzz_ioctl(w);
	result = write(fd, text, pick_text(path, text)) < 0 ? -errno : 0;
	count(CALL_SYSFS, result);
	if (result && result != -EINVAL && result != -ERANGE &&
	    result != -ENODEV && result != -ENOENT && result != -ENOMEM)
		finding("%s: %s", path, strerror(-result));
	close(fd);
}
