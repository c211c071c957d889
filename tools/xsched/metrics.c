// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched metrics: one snapshot in Prometheus's text format.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cgroups.h"
#include "module.h"
#include "snapshot.h"

/* Every eighth bound of the module's histogram: 4us, 16us ... 17s. */
#define FIRST_BUCKET 4
#define BUCKET_STEP 8

#define DEVICE(member) offsetof(struct device, member)
#define QUEUE(member) offsetof(struct queue, member)

/* A 64-bit member, and how many of its units make one of the metric's. */
struct metric {
	const char *name;
	const char *type;
	const char *help;
	size_t offset;
	double per_unit;
};

static const struct metric device_metrics[] = {
	{ "device_queues", "gauge", "Queues on the device.", DEVICE(queues),
	  1 },
	{ "device_busy_seconds_total", "counter",
	  "Time for which some queue held the device.", DEVICE(busy_us), 1e6 },
	{ "device_doorbells_total", "counter", "Reports of work from queues.",
	  DEVICE(doorbells), 1 },
	{ "device_grants_total", "counter", "Grants given.", DEVICE(grants),
	  1 },
	{ "device_preemptions_total", "counter",
	  "Grants taken from queues that had work.", DEVICE(preemptions), 1 },
	{ "device_stalls_total", "counter",
	  "Holders that the watchdog gave up on.", DEVICE(stalls), 1 },
	{}
};

static const struct metric queue_metrics[] = {
	{ "queue_priority", "gauge", "The priority that the queue asks for.",
	  QUEUE(info.hints.value[XSCHED_HINT_PRIORITY]), 1 },
	{ "queue_device_seconds_total", "counter",
	  "Device time charged to the queue.", QUEUE(info.device_ns), 1e9 },
	{ "queue_preemptions_total", "counter",
	  "Grants that the queue lost while it had work.",
	  QUEUE(info.preemptions), 1 },
	{ "queue_delayed_seconds_total", "counter",
	  "Time with a grant, behind a draining queue.", QUEUE(delayed_ns),
	  1e9 },
	{ "queue_delaying_seconds_total", "counter",
	  "Time spent draining while another queue had a grant.",
	  QUEUE(delaying_ns), 1e9 },
	{}
};

static FILE *out;

static void print_family(const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP xsched_%s %s\n# TYPE xsched_%s %s\n", name, help,
		name, type);
}

/* Escapes as in all our output first, and then as the format requires. */
static void print_label(char before, const char *name, const char *value)
{
	size_t size = 4 * strlen(value) + 16;
	char *plain = must(malloc(size));

	fprintf(out, "%c%s=\"", before, name);
	for (value = xs_plain(value, plain, size); *value; value++) {
		if (*value == '"' || *value == '\\')
			fputc('\\', out);
		fputc(*value, out);
	}
	fputc('"', out);
	free(plain);
}

/* The key names a device, since its xpuN may change from boot to boot. */
static void start_device(const char *name, const char *key)
{
	fprintf(out, "xsched_%s", name);
	print_label('{', "key", key);
}

static void start_queue(const char *name, const struct queue *q)
{
	const struct xsched_info *info = &q->info;

	start_device(name, info->key);
	fprintf(out, ",queue=\"%u\",pid=\"%d\",uid=\"%u\"", info->id, info->pid,
		info->uid);
	print_label(',', "tenant", tenant_name(q));
	print_label(',', "command", info->comm);
}

static void end_sample(double value)
{
	fprintf(out, "} %.15g\n", value);
}

static double value_of(const struct metric *metric, const void *object)
{
	const __s64 *member = object + metric->offset;

	return (double)*member / metric->per_unit;
}

static void print_devices(const struct device *first, size_t count)
{
	const struct device *d;

	print_family("device_info", "gauge", "The device's name and policy.");
	for (d = first; d < first + count; d++) {
		start_device("device_info", d->key);
		fprintf(out, ",device=\"xpu%u\"", d->index);
		print_label(',', "policy", d->policy);
		end_sample(1);
	}
	for (const struct metric *m = device_metrics; m->name; m++) {
		print_family(m->name, m->type, m->help);
		for (d = first; d < first + count; d++) {
			start_device(m->name, d->key);
			end_sample(value_of(m, d));
		}
	}
}

static void print_states(const struct queue *q)
{
	for (__u32 state = 0; state <= XSCHED_STATE_STALLED; state++) {
		start_queue("queue_state", q);
		print_label(',', "state", state_name(state));
		end_sample(state == q->info.state);
	}
}

static void print_waits(const struct queue *q)
{
	double total = 0;

	for (int i = 0; i < XSCHED_WAIT_BUCKETS; i++) {
		if (i % BUCKET_STEP == FIRST_BUCKET) {
			start_queue("queue_wait_seconds_bucket", q);
			fprintf(out, ",le=\"%.9g\"",
				(double)(XSCHED_WAIT_BUCKET_US(i)) / 1e6);
			end_sample(total);
		}
		total += (double)q->waits[i];
	}
	start_queue("queue_wait_seconds_bucket", q);
	print_label(',', "le", "+Inf");
	end_sample(total);
	start_queue("queue_wait_seconds_sum", q);
	end_sample((double)q->info.wait_ns / NSEC_PER_SEC);
	start_queue("queue_wait_seconds_count", q);
	end_sample(total);
}

static void print_queues(const struct queue *first, size_t count)
{
	const struct queue *q;

	print_family("queue_info", "gauge",
		     "The cgroup of the queue's process.");
	for (q = first; q < first + count; q++) {
		start_queue("queue_info", q);
		print_label(',', "cgroup", cgroup_by_id(q->cgroup_id) ?: "");
		end_sample(1);
	}
	print_family("queue_effective_priority", "gauge",
		     "The priority that counts against other users.");
	for (q = first; q < first + count; q++) {
		start_queue("queue_effective_priority", q);
		end_sample(q->info.effective_priority);
	}
	for (const struct metric *m = queue_metrics; m->name; m++) {
		print_family(m->name, m->type, m->help);
		for (q = first; q < first + count; q++) {
			start_queue(m->name, q);
			end_sample(value_of(m, q));
		}
	}
	print_family("queue_longest_command_seconds", "gauge",
		     "The queue's longest recent command or piece.");
	for (q = first; q < first + count; q++) {
		start_queue("queue_longest_command_seconds", q);
		end_sample(q->longest_us / 1e6);
	}
	print_family("queue_state", "gauge", "1 for the queue's state.");
	for (q = first; q < first + count; q++)
		print_states(q);
	print_family("queue_wait_seconds", "histogram",
		     "Waits for a grant. The sum includes one not yet over.");
	for (q = first; q < first + count; q++)
		print_waits(q);
}

/* Only the buckets that have a count, each with its lower bound. */
static struct json_object *describe_waits(const struct queue *q)
{
	struct json_object *waits = must(json_object_new_array());

	for (int i = 0; i < XSCHED_WAIT_BUCKETS; i++) {
		struct json_object *bucket;

		if (!q->waits[i])
			continue;
		bucket = must(json_object_new_object());
		json_put_number(bucket, "from_us", XSCHED_WAIT_BUCKET_US(i));
		json_put_number(bucket, "count", q->waits[i]);
		json_append(waits, bucket);
	}
	return waits;
}

static void print_json(const struct snapshot *s)
{
	struct json_object *top = must(json_object_new_object());
	struct json_object *devices = json_put_array(top, "devices");
	struct json_object *queues = json_put_array(top, "queues");

	for (size_t i = 0; i < s->nr_devices; i++)
		json_append(devices, describe_device(&s->devices[i]));
	for (size_t i = 0; i < s->nr_queues; i++) {
		struct json_object *queue = describe_queue(&s->queues[i]);

		json_put(queue, "waits", describe_waits(&s->queues[i]));
		json_append(queues, queue);
	}
	json_write(out, top, "\n");
}

/* Returns the name of a new file beside @path, which collectors ignore. */
static char *open_draft(const char *path)
{
	char *draft = format_text("%s.XXXXXX", path);
	mode_t mask = umask(0);
	struct stat old;
	int fd;

	umask(mask);
	/* As root, the rename would replace /dev/null or /dev/stdout. */
	if (!lstat(path, &old) && !S_ISREG(old.st_mode))
		cli_err("'%s' is not a regular file; leave out -o, and redirect the output",
			xs_echo(path));
	fd = mkstemp(draft);
	if (fd < 0)
		cli_err("cannot create a file beside '%s': %m", xs_echo(path));
	fchmod(fd, 0666 & ~mask);
	out = must(fdopen(fd, "w"));
	return draft;
}

static void publish(char *draft, const char *path)
{
	if (fflush(out) || ferror(out) || fsync(fileno(out)) || fclose(out) ||
	    rename(draft, path)) {
		int error = errno;

		unlink(draft);
		errno = error;
		cli_err("cannot write '%s': %m", xs_echo(path));
	}
	free(draft);
}

static int metrics_main(int argc, char **argv)
{
	struct snapshot snapshot;
	bool json = false, queues = true;
	const char *path = NULL;
	char *draft = NULL;
	int key;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'o')
			path = optarg;
		else if (key == 'j')
			json = true;
		else
			queues = false;
	}

	snapshot_take(&snapshot);
	if (!queues)
		snapshot.nr_queues = 0;
	out = stdout;
	if (path)
		draft = open_draft(path);
	if (json) {
		print_json(&snapshot);
	} else {
		print_devices(snapshot.devices, snapshot.nr_devices);
		if (snapshot.nr_queues)
			print_queues(snapshot.queues, snapshot.nr_queues);
	}
	if (draft)
		publish(draft, path);
	snapshot_free(&snapshot);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "output", 'o', "FILE", "replace this file, in one step" },
	{ "no-queues", 'q', NULL, "only devices, to keep the series few" },
	{ "json", 'j', NULL, "print JSON instead" },
	{}
};

const struct command metrics_command = {
	.name = "metrics",
	.summary = "Print the counters for Prometheus",
	.arguments = "[-o FILE] [OPTION]...",
	.options = options,
	.letters = "o:",
	.examples =
		"  xsched metrics\n"
		"  xsched metrics -o /var/lib/prometheus/node-exporter/xsched.prom\n",
	.main = metrics_main,
};
