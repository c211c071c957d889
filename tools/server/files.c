// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The settings that the module has as files in sysfs. The module would keep
 * them until it is unloaded, whereas servers come and go. So each change is
 * saved beside the socket, as lines of a device's key, a file and its text.
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "kmod/core/request.h"
#include "server.h"

#define SAVED "settings"
#define SAVED_NEW SAVED ".new"
/* In place of a key: what a new device gets. */
#define DEFAULTS_KEY "*"
#define DEFAULT_PREFIX "default_"

#define NAMED(index, name) { #name, index },

struct named {
	const char *name;
	int index;
};

static const struct named knobs[] = { XS_KNOBS(NAMED) };
static const struct named counters[] = { XS_COUNTERS(NAMED) };
static int directory;

static int index_in(const struct named *list, int count, const char *name)
{
	for (int i = 0; i < count; i++) {
		if (!strcmp(list[i].name, name))
			return list[i].index;
	}
	return -1;
}

static int rq_read(struct xs_rq *rq, const char *name, struct xs_file *file)
{
	int counter = index_in(counters, XS_NR_COUNTERS, name);
	int knob = index_in(knobs, XS_NR_KNOBS, name);
	const size_t size = sizeof(file->text);

	if (!strcmp(name, "policy"))
		snprintf(file->text, size, "%s", rq->policy->name);
	else if (knob >= 0)
		snprintf(file->text, size, "%u", rq->knob[knob]);
	else if (counter >= 0)
		snprintf(file->text, size, "%llu", xs_rq_counter(rq, counter));
	else
		return -ENOENT;
	return 0;
}

static int rq_write(struct xs_rq *rq, const char *name, const char *text)
{
	int knob = index_in(knobs, XS_NR_KNOBS, name);
	s64 value;

	if (!strcmp(name, "policy")) {
		for (unsigned int i = 0; xs_policy_name(i); i++) {
			if (!xs_is_word(text, xs_policy_name(i)))
				continue;
			xs_rq_set_policy(rq, xs_policy_find(xs_policy_name(i)));
			return 0;
		}
		return -EINVAL;
	}
	if (knob < 0)
		return -ENOENT;
	if (!xs_parse_number(text, XS_UNIT_NONE, &value))
		return -EINVAL;
	if (value < 0 || value > U32_MAX)
		return -ERANGE;
	return xs_rq_set_knob(rq, knob, value);
}

static int pin(const char *text, struct xs_host_device **device)
{
	char key[XSCHED_KEY_SIZE] = "";
	int err;

	memcpy(key, text, strnlen(text, sizeof(key)));
	if (!xs_key_valid(key))
		return -EINVAL;
	err = xs_host_get_device(&host, key, device);
	if (!err)
		(*device)->pinned = true;
	return err;
}

static void save_rq(FILE *out, const char *key, const struct xs_rq *rq)
{
	fprintf(out, "%s policy %s\n", key, rq->policy->name);
	for (int i = 0; i < XS_NR_KNOBS; i++)
		fprintf(out, "%s %s %u\n", key, knobs[i].name, rq->knob[i]);
}

static FILE *open_saved(const char *name, int flags, const char *mode)
{
	int fd = openat(directory, name, flags | O_CLOEXEC, 0600);
	FILE *file = fd < 0 ? NULL : fdopen(fd, mode);

	if (!file && fd >= 0)
		close(fd);
	return file;
}

/* If this fails, the settings last only as long as this server. */
static void save(void)
{
	FILE *out = open_saved(SAVED_NEW, O_WRONLY | O_CREAT | O_TRUNC, "w");
	struct xs_host_device *device;

	if (!out)
		return;
	save_rq(out, DEFAULTS_KEY, &host.defaults);
	xs_list_for_each(device, &host.devices, link) {
		if (device->pinned)
			save_rq(out, device->key, &device->rq);
	}
	if (!fclose(out))
		renameat(directory, SAVED_NEW, directory, SAVED);
}

/* Takes over the settings of the last server. Bad lines are passed over. */
void files_load(int directory_fd)
{
	char line[256], key[XSCHED_KEY_SIZE], name[32], text[32];
	struct xs_host_device *device;
	FILE *in;

	directory = directory_fd;
	in = open_saved(SAVED, O_RDONLY, "r");
	if (!in)
		return;
	while (fgets(line, sizeof(line), in)) {
		if (sscanf(line, "%63s %31s %31s", key, name, text) != 3)
			continue;
		if (!strcmp(key, DEFAULTS_KEY))
			rq_write(&host.defaults, name, text);
		else if (!pin(key, &device))
			rq_write(&device->rq, name, text);
	}
	fclose(in);
}

/* The first device in use from @index on, or NULL. */
static struct xs_host_device *device_from(u32 index)
{
	struct xs_host_device *device;

	xs_list_for_each(device, &host.devices, link) {
		if (device->index >= index && xs_host_device_in_use(device))
			return device;
	}
	return NULL;
}

static int access_device(struct xs_file *file, bool writes)
{
	struct xs_host_device *device = device_from(file->device);
	int err;

	if (!device || device->index != (u32)file->device)
		return -ENODEV;
	if (writes) {
		err = rq_write(&device->rq, file->name, file->text);
		device->pinned |= !err;
		return err;
	}
	if (strcmp(file->name, "key") != 0)
		return rq_read(&device->rq, file->name, file);
	memcpy(file->text, device->key, sizeof(device->key));
	return 0;
}

static int access_parameter(struct xs_file *file, bool writes)
{
	const char *name = file->name + strlen(DEFAULT_PREFIX);

	if (strncmp(file->name, DEFAULT_PREFIX, strlen(DEFAULT_PREFIX)) != 0)
		return -ENOENT;
	return writes ? rq_write(&host.defaults, name, file->text) :
			rq_read(&host.defaults, name, file);
}

static void list_policies(char *text, size_t size)
{
	size_t len = 0;

	for (unsigned int i = 0; xs_policy_name(i) && len < size; i++)
		len += snprintf(text + len, size - len, "%s%s", i ? " " : "",
				xs_policy_name(i));
}

static int access_class(struct xs_file *file, bool writes)
{
	struct xs_host_device *device;

	if (!writes && !strcmp(file->name, "policies")) {
		list_policies(file->text, sizeof(file->text));
		return 0;
	}
	if (writes && !strcmp(file->name, "create"))
		return pin(file->text, &device);
	device = xs_host_find_device(&host, file->text);
	if (!writes || strcmp(file->name, "remove") != 0 || !device)
		return -ENOENT;
	device->pinned = false;
	return 0;
}

int file_access(struct xs_file *file)
{
	bool writes = file->flags & XS_FILE_WRITE;
	int err;

	file->name[sizeof(file->name) - 1] = '\0';
	file->text[sizeof(file->text) - 1] = '\0';
	if (file->device == XS_CLASS_FILES)
		err = access_class(file, writes);
	else if (file->device == XS_PARAMETER_FILES)
		err = access_parameter(file, writes);
	else
		err = access_device(file, writes);
	if (writes && !err)
		save();
	return err;
}

int device_report(struct xs_device_report *report)
{
	struct xs_host_device *device = device_from(report->index);

	if (!device)
		return -ENOENT;
	report->index = device->index;
	memcpy(report->key, device->key, sizeof(report->key));
	snprintf(report->policy, sizeof(report->policy), "%s",
		 device->rq.policy->name);
	report->time_ns = host.sched.clock.now;
	memcpy(report->knob, device->rq.knob, sizeof(report->knob));
	for (int i = 0; i < XS_NR_COUNTERS; i++)
		report->count[i] = xs_rq_counter(&device->rq, i);
	return 0;
}
