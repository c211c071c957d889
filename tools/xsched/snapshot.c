// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The dumps of devices and queues, which anyone may ask for.
 */
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "cgroups.h"
#include "control.h"
#include "module.h"
#include "netlink.h"
#include "snapshot.h"

#define DEVICE(name, member) \
	FIELD(XSCHED_A_DEVICE_##name, struct device, member)
#define QUEUE(name, member) FIELD(XSCHED_A_QUEUE_##name, struct queue, member)

static const struct field device_fields[] = {
	DEVICE(INDEX, index),
	TEXT_FIELD(XSCHED_A_DEVICE_KEY, struct device, key),
	TEXT_FIELD(XSCHED_A_DEVICE_POLICY, struct device, policy),
	DEVICE(TIME_NS, time_ns),
	DEVICE(PREEMPT_US, preempt_us),
	DEVICE(QUEUES, queues),
	DEVICE(BUSY_US, busy_us),
	DEVICE(DOORBELLS, doorbells),
	DEVICE(GRANTS, grants),
	DEVICE(PREEMPTIONS, preemptions),
	DEVICE(STALLS, stalls),
	TEXT_FIELD(XSCHED_A_DEVICE_EJECTED, struct device, ejected),
	DEVICE(FAULT, fault),
	{}
};

static const struct field queue_fields[] = {
	QUEUE(ID, info.id),
	QUEUE(DEVICE, info.device),
	TEXT_FIELD(XSCHED_A_QUEUE_KEY, struct queue, info.key),
	QUEUE(PID, info.pid),
	QUEUE(UID, info.uid),
	TEXT_FIELD(XSCHED_A_QUEUE_COMM, struct queue, info.comm),
	QUEUE(STATE, info.state),
	QUEUE(EFFECTIVE_PRIORITY, info.effective_priority),
	QUEUE(TIME_NS, time_ns),
	QUEUE(SEQ, seq),
	QUEUE(DEVICE_NS, info.device_ns),
	QUEUE(WAIT_NS, info.wait_ns),
	QUEUE(PREEMPTIONS, info.preemptions),
	QUEUE(HINTS, info.hints.value),
	QUEUE(WAIT_HISTOGRAM, waits),
	QUEUE(DELAYED_NS, delayed_ns),
	QUEUE(DELAYING_NS, delaying_ns),
	QUEUE(LONGEST_US, longest_us),
	QUEUE(WHOLE, whole),
	QUEUE(CGROUP_ID, cgroup_id),
	{}
};

/* Makes room for one more element, by doubling at each power of two. */
static void *grow(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;
	return must(reallocarray(array, 2 * count ?: 1, size));
}

/* The new device is zeroed, and stays in place until the next call. */
struct device *snapshot_add_device(struct snapshot *s)
{
	s->devices = grow(s->devices, s->nr_devices, sizeof(*s->devices));
	return memset(&s->devices[s->nr_devices++], 0, sizeof(*s->devices));
}

/* The new queue is zeroed, and stays in place until the next call. */
struct queue *snapshot_add_queue(struct snapshot *s)
{
	s->queues = grow(s->queues, s->nr_queues, sizeof(*s->queues));
	return memset(&s->queues[s->nr_queues++], 0, sizeof(*s->queues));
}

static void add_device(struct nlmsghdr *message, void *snapshot)
{
	netlink_decode(message, device_fields, snapshot_add_device(snapshot));
}

static void add_queue(struct nlmsghdr *message, void *snapshot)
{
	struct nlattr *hints =
		nlmsg_find_attr(message, GENL_HDRLEN, XSCHED_A_QUEUE_HINTS);
	size_t known = hints ? nla_len(hints) / sizeof(__s64) : 0;
	struct queue *queue = snapshot_add_queue(snapshot);

	netlink_decode(message, queue_fields, queue);
	for (size_t i = 0; i < known && i < XSCHED_MAX_HINTS; i++)
		queue->info.hints.mask |= XSCHED_HINT_BIT(i);
}

/* The module's &control.dump. */
int snapshot_dump_module(struct snapshot *snapshot)
{
	int error = netlink_request(XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, add_queue,
				    snapshot);

	return error ?:
		       netlink_request(XSCHED_CMD_DEVICE_GET, NLM_F_DUMP,
				       add_device, snapshot);
}

static int by_index(const void *a, const void *b)
{
	const struct device *x = a, *y = b;

	return (x->index > y->index) - (x->index < y->index);
}

static int by_id(const void *a, const void *b)
{
	const struct queue *x = a, *y = b;

	return (x->info.id > y->info.id) - (x->info.id < y->info.id);
}

/* Fails with a negative errno, and leaves @snapshot empty. */
int snapshot_try(struct snapshot *snapshot)
{
	int error;

	*snapshot = (struct snapshot){};
	error = control()->dump(snapshot);
	if (error)
		snapshot_free(snapshot);
	else if (snapshot->devices)
		qsort(snapshot->devices, snapshot->nr_devices,
		      sizeof(*snapshot->devices), by_index);
	return error;
}

/* Exits with advice on failure. */
void snapshot_take(struct snapshot *snapshot)
{
	int error = snapshot_try(snapshot);

	if (error)
		control()->explain(error);
}

void snapshot_free(struct snapshot *snapshot)
{
	free(snapshot->devices);
	free(snapshot->queues);
	*snapshot = (struct snapshot){};
}

const struct device *snapshot_device(const struct snapshot *s, __u32 index)
{
	const struct device key = { .index = index };

	if (!s->devices)
		return NULL;
	return bsearch(&key, s->devices, s->nr_devices, sizeof(key), by_index);
}

const struct queue *snapshot_queue(const struct snapshot *s, __u32 id)
{
	const struct queue key = { .info.id = id };

	if (!s->queues)
		return NULL;
	return bsearch(&key, s->queues, s->nr_queues, sizeof(key), by_id);
}

/* Whether @name, a key, xpuN or N, means this device. NULL means any. */
bool device_is(const char *name, __u32 index, const char *key)
{
	char xpu[16];

	if (!name || !strcasecmp(name, key))
		return true;
	snprintf(xpu, sizeof(xpu), "xpu%u", index);
	return !strcmp(name, xpu) || !strcmp(name, xpu + strlen("xpu"));
}

/* The result is overwritten by the next call. */
static const char *user_name(__u32 uid)
{
	static char name[64];
	static __u32 cached;
	const struct passwd *user;

	if (*name && uid == cached)
		return name;
	cached = uid;
	user = getpwuid(uid);
	if (user)
		snprintf(name, sizeof(name), "%s", user->pw_name);
	else
		snprintf(name, sizeof(name), "%u", uid);
	return name;
}

/* Its pod, unit or cgroup, or else its user; good until the next call. */
const char *tenant_name(const struct queue *q)
{
	return cgroup_tenant(q->cgroup_id) ?: user_name(q->info.uid);
}

__u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void json_put_device(struct json_object *object, __u32 index, const char *key)
{
	char xpu[16];

	snprintf(xpu, sizeof(xpu), "xpu%u", index);
	json_put_text(object, "device", xpu);
	json_put_text(object, "key", key);
}

const char *fault_name(__u32 fault)
{
	static const char *const names[] = {
		[XSCHED_FAULT_NONE] = "none",
		[XSCHED_FAULT_NONSENSE] = "nonsense",
		[XSCHED_FAULT_STARVATION] = "starvation",
		[XSCHED_FAULT_SLOWNESS] = "slowness",
	};

	return fault <= XSCHED_FAULT_SLOWNESS ? names[fault] : "unknown";
}

struct json_object *describe_device(const struct device *device)
{
	struct json_object *object = must(json_object_new_object());

	json_put_device(object, device->index, device->key);
	json_put_text(object, "policy", device->policy);
	json_put_number(object, "queues", device->queues);
	json_put_number(object, "busy_us", device->busy_us);
	json_put_number(object, "doorbells", device->doorbells);
	json_put_number(object, "grants", device->grants);
	json_put_number(object, "preemptions", device->preemptions);
	json_put_number(object, "stalls", device->stalls);
	if (device->fault) {
		json_put_text(object, "ejected", device->ejected);
		json_put_text(object, "fault", fault_name(device->fault));
	}
	return object;
}

/* A hint's field is its option, with "_" for "-" and with its unit. */
static void put_hint(struct json_object *queue,
		     const struct xs_hint_setting *row, __s64 value)
{
	char *name = format_text("%s%s", row->option,
				 row->unit == XS_UNIT_TIME ? "_us" : "");

	for (char *c = strchr(name, '-'); c; c = strchr(c, '-'))
		*c = '_';
	json_put_number(queue, name, value);
	free(name);
}

/* Scripts rely on these names: add to them, but change none. */
struct json_object *describe_queue(const struct queue *q)
{
	const struct xsched_info *info = &q->info;
	struct json_object *queue = must(json_object_new_object());
	const struct xs_hint_setting *row;

	json_put_number(queue, "id", info->id);
	json_put_device(queue, info->device, info->key);
	json_put_number(queue, "pid", info->pid);
	json_put_number(queue, "uid", info->uid);
	json_put_text(queue, "command", info->comm);
	json_put_text(queue, "tenant", tenant_name(q));
	json_put_text(queue, "cgroup", cgroup_by_id(q->cgroup_id) ?: "");
	json_put_text(queue, "state", state_name(info->state));
	json_put_number(queue, "effective_priority", info->effective_priority);
	json_put_number(queue, "device_ns", info->device_ns);
	json_put_number(queue, "wait_ns", info->wait_ns);
	json_put_number(queue, "delayed_ns", q->delayed_ns);
	json_put_number(queue, "delaying_ns", q->delaying_ns);
	json_put_number(queue, "longest_us", q->longest_us);
	json_put_text(queue, "whole", whole_name(q->whole));
	json_put_number(queue, "preemptions", info->preemptions);
	for (row = xs_hint_settings; row->option; row++) {
		if (info->hints.mask & XSCHED_HINT_BIT(row->hint))
			put_hint(queue, row, info->hints.value[row->hint]);
	}
	return queue;
}
