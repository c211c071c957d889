// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched trace: a timeline in the Trace Event Format, which Perfetto opens.
 * A device is a "process" there and a queue a "thread". Each slice is written
 * when it ends, so memory does not grow with the trace.
 */
#include <string.h>
#include <unistd.h>

#include "cgroups.h"
#include "module.h"
#include "stream.h"
#include "sysfs.h"

static const char *only_device;
static FILE *out;

/* A device's index is reused, so each new key gets a group of its own. */
struct group {
	int number;
	char key[XSCHED_KEY_SIZE];
};

/* A JSON object that is reused for all records with the same members. */
struct record {
	struct json_object *top;
	struct json_object *args;
};

static struct group *groups;
static size_t nr_groups;

/* The format counts microseconds; a double would drop nanoseconds. */
static void put_time(struct record *record, const char *name, __u64 ns)
{
	char text[32];

	snprintf(text, sizeof(text), "%llu.%03llu", ns / NSEC_PER_USEC,
		 ns % NSEC_PER_USEC);
	json_put(record->top, name,
		 json_object_new_double_s((double)ns / NSEC_PER_USEC, text));
}

static void start_record(struct record *record, const char *phase,
			 const char *name, int group, __u32 queue)
{
	json_put_text(json_kept(&record->top), "ph", phase);
	json_put_text(record->top, "name", name);
	json_put_number(record->top, "pid", group);
	json_put_number(record->top, "tid", queue);
	if (!record->args)
		json_put(record->top, "args", json_kept(&record->args));
}

static void write_record(const struct record *record)
{
	static const char *separator = "\n";

	fputs(separator, out);
	json_print(out, record->top, "");
	separator = ",\n";
}

/* Frees @name. */
static void write_name(const char *kind, int group, __u32 queue, char *name)
{
	static struct record record;

	start_record(&record, "M", kind, group, queue);
	json_put_text(record.args, "name", name);
	write_record(&record);
	free(name);
}

/* @scope is "t" for a queue, "p" for a device and "g" for the whole trace. */
static void write_instant(struct record *record, const char *scope,
			  __u64 time_ns)
{
	json_put_text(record->top, "s", scope);
	put_time(record, "ts", time_ns);
	write_record(record);
}

static int group_of(__u32 device, const char *key)
{
	static int last_number;
	struct group *group;

	while (nr_groups <= device) {
		groups = must(reallocarray(groups, nr_groups + 1,
					   sizeof(*groups)));
		groups[nr_groups++] = (struct group){};
	}
	group = &groups[device];
	if (!group->number || (*key && strcmp(group->key, key) != 0)) {
		group->number = ++last_number;
		memcpy(group->key, key, sizeof(group->key));
		write_name("process_name", group->number, 0,
			   format_text("xpu%u %s", device, key));
	}
	return group->number;
}

static char *name_of(const struct track *track)
{
	const char *tenant = cgroup_tenant(track->cgroup_id);

	return format_text("%s%s%s[%u]", tenant ?: "", tenant ? ": " : "",
			   xs_echo(track->queue.comm), track->queue.pid);
}

static void on_spell(struct track *track, __u64 end_ns)
{
	static struct record slices[2][2];
	const struct spell *spell = &track->spell;
	const struct party *queue = &track->queue;
	struct record *record = &slices[spell->is_whole][!spell->by.id];
	int group;

	if (!device_is(only_device, track->device, track->key))
		return;
	group = group_of(track->device, track->key);
	if (!track->is_named)
		write_name("thread_name", group, queue->id, name_of(track));
	track->is_named = true;
	if (spell->state == XSCHED_STATE_IDLE || end_ns == spell->since_ns)
		return;

	start_record(record, "X", state_name(spell->state), group, queue->id);
	put_time(record, "ts", spell->since_ns);
	put_time(record, "dur", end_ns - spell->since_ns);
	json_put_number(record->args, "effective_priority", spell->priority);
	if (spell->is_whole)
		json_put_text(record->args, "reason",
			      reason_name(spell->reason));
	json_put_preemptor(record->args, &spell->by);
	write_record(record);
}

/*
 * Adds an instant event where the bars of the queue's states would not say why.
 */
static bool on_event(const struct event *e)
{
	static struct record marks[2][2][2];
	struct record *record = &marks[!e->by.id][!*e->policy][!e->fault];

	if ((e->type != XSCHED_EVENT_PREEMPTED &&
	     e->type != XSCHED_EVENT_THROTTLED &&
	     e->type != XSCHED_EVENT_POLICY) ||
	    !device_is(only_device, e->device, e->key))
		return true;

	start_record(record, "i", event_name(e->type),
		     group_of(e->device, e->key), e->queue.id);
	json_put_text(record->args, "reason", reason_name(e->reason));
	json_put_preemptor(record->args, &e->by);
	if (*e->policy)
		json_put_text(record->args, "policy", e->policy);
	if (e->fault)
		json_put_text(record->args, "fault", fault_name(e->fault));
	write_instant(record, e->queue.id ? "t" : "p", e->time_ns);
	return true;
}

static void on_lost(__u64 seq, __u64 count, __u64 time_ns)
{
	static struct record record;

	start_record(&record, "i", "lost", 0, 0);
	json_put_number(record.args, "count", count);
	write_instant(&record, "g", time_ns);
}

static int trace_main(int argc, char **argv)
{
	struct listener listener = {
		.event = on_event,
		.spell = on_spell,
		.lost = on_lost,
	};
	const char *path = NULL;
	int key, status;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'o')
			path = optarg;
		else if (key == 'd')
			only_device = option_device();
		else
			listener.duration_us = option_time("--duration");
	}
	if (!path)
		usage_err("name the file to write, with -o");

	/*
	 * Before the file is opened, so that a refusal spares an earlier trace.
	 */
	stream_open();
	sysfs_warn_if_absent(only_device);
	out = strcmp(path, "-") != 0 ? fopen(path, "we") : stdout;
	if (!out)
		cli_err("cannot create '%s': %m", xs_echo(path));
	listener.out = out;

	/* Readers accept this form even if SIGKILL costs it its last line. */
	fputc('[', out);
	status = stream_run(&listener);
	fputs("\n]\n", out);
	if (out != stdout && (ferror(out) || fclose(out)))
		cli_err("cannot write '%s': %m", xs_echo(path));
	return status;
}

static const struct command_option options[] = {
	{ "output", 'o', "FILE", "where to write; - is standard output" },
	{ "device", 'd', "KEY|N", "only this device" },
	{ "duration", 't', "TIME", "stop after this long, such as 10s" },
	{}
};

const struct command trace_command = {
	.name = "trace",
	.summary = "Record a timeline for ui.perfetto.dev (needs root)",
	.arguments = "-o FILE [OPTION]...",
	.options = options,
	.letters = "o:",
	.examples = "  xsched trace -o slow.json           # until Ctrl-C\n"
		    "  xsched trace --duration 60s -o - | gzip >long.json.gz\n",
	.main = trace_main,
};
