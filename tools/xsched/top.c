// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched top: who has each device, and who waits. Here are its frames, as text
 * and as JSON; top_screen.c puts the same text on a terminal.
 */
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "module.h"
#include "sysfs.h"
#include "table.h"
#include "top.h"

#define BAR_WIDTH 25
#define SHORT_BAR_WIDTH 10
/* What a device's line takes beside its key and its bar. */
#define DEVICE_FIGURES_WIDTH 37

void print_summary(FILE *out, const struct rates *rates)
{
	size_t in[XSCHED_STATE_STALLED + 1] = {};
	time_t now = time(NULL);
	char clock[16];

	for (size_t i = 0; i < rates->nr_queues; i++) {
		__u32 state = rates->queues[i].info->state;

		if (state <= XSCHED_STATE_STALLED)
			in[state]++;
	}
	strftime(clock, sizeof(clock), "%T", localtime(&now));
	fprintf(out, "%s  queues:", clock);
	for (__u32 state = 1; state <= XSCHED_STATE_STALLED; state++)
		fprintf(out, " %zu %s,", in[state], state_name(state));
	fprintf(out, " %zu idle\n", in[XSCHED_STATE_IDLE]);
}

/* Partitions differ only at the end of their keys, so the bar gives way. */
static int bar_width(const struct rates *rates, int width)
{
	for (size_t i = 0; i < rates->nr_devices; i++) {
		int key = (int)strlen(rates->devices[i].device->key);

		if (DEVICE_FIGURES_WIDTH + key + BAR_WIDTH > width)
			return SHORT_BAR_WIDTH;
	}
	return BAR_WIDTH;
}

void print_devices(FILE *out, const struct rates *rates, int width)
{
	static const struct column columns[] = {
		{ .title = "DEVICE" },
		{ "KEY", .may_shrink = true },
		{ "POLICY", .may_shrink = true },
		{ "QUEUES", .is_number = true },
		{ "PRE/S", .is_number = true },
		{ "  BUSY", .is_number = true },
		{ .title = "" },
		{}
	};
	struct table *table = table_new(columns);
	int full = bar_width(rates, width);

	for (size_t i = 0; i < rates->nr_devices; i++) {
		const struct device_rates *d = &rates->devices[i];
		char bar[BAR_WIDTH + 1] = "";

		memset(bar, '|', (int)(d->busy_percent * full + 50) / 100);
		table_add(table, "xpu%u", d->device->index);
		table_add(table, "%s", d->device->key);
		table_add(table, "%s", d->device->policy);
		table_add(table, "%llu", (unsigned long long)d->device->queues);
		table_add(table, "%.0f", d->preemptions);
		table_add(table, "%.1f%%", d->busy_percent);
		table_add(table, "[%-*s]", full, bar);
	}
	table_write(table, out, width);
}

static void add_queue(struct table *table, const struct queue_rates *q,
		      __u64 interval_ns)
{
	const struct xsched_info *info = q->info;
	int asked = (int)info->hints.value[XSCHED_HINT_PRIORITY];

	table_add(table, "%u", info->id);
	table_add(table, "xpu%u", info->device);
	table_add(table, "%d", info->pid);
	table_add(table, "%s", tenant_name(q->queue));
	if (asked == info->effective_priority)
		table_add(table, "%d", asked);
	else
		table_add(table, "%d(%d)", info->effective_priority, asked);
	table_add(table, "%s", state_name(info->state));
	table_add(table, "%.1f%%", q->share_percent);
	table_add(table, "%.1f%%", q->wait_percent + q->delayed_percent);
	/* A starving queue has no finished wait, but must not look idle. */
	if (q->waits)
		table_add_time(table, q->p99_us * NSEC_PER_USEC);
	else if (info->state == XSCHED_STATE_WAITING)
		table_add(table, ">%s",
			  time_text((double)interval_ns * q->wait_percent /
				    100));
	else
		table_add(table, "-");
	table_add_time(table, q->queue->longest_us * NSEC_PER_USEC);
	table_add(table, "%s", info->comm);
}

void print_queues(FILE *out, const struct rates *rates, int width)
{
	/* The padding keeps columns still as their figures change. */
	static const struct column columns[] = {
		{ "QUEUE", .is_number = true },
		{ .title = "DEV" },
		{ "PID", .is_number = true },
		{ "TENANT", .may_shrink = true },
		{ "PRIO", .is_number = true },
		{ .title = "STATE   " },
		{ " SHARE", .is_number = true },
		{ "  WAIT", .is_number = true },
		{ "WAIT-P99", .is_number = true },
		{ "LONGEST", .is_number = true },
		{ "COMMAND", .may_shrink = true },
		{}
	};
	struct table *table = table_new(columns);

	for (size_t i = 0; i < rates->nr_queues; i++)
		add_queue(table, &rates->queues[i], rates->interval_ns);
	table_write(table, out, width);
}

static void put_rate(struct json_object *object, const char *name, double rate)
{
	char text[32];

	snprintf(text, sizeof(text), "%.2f", rate);
	json_put(object, name, json_object_new_double_s(rate, text));
}

/* Scripts rely on these names: add to them, but change none. */
static void print_json(const struct rates *rates)
{
	struct json_object *top = must(json_object_new_object()), *list, *item;

	json_put_number(top, "time_ns", rates->time_ns);
	json_put_number(top, "interval_ns", rates->interval_ns);
	list = json_put_array(top, "devices");
	for (size_t i = 0; i < rates->nr_devices; i++) {
		const struct device_rates *d = &rates->devices[i];

		item = describe_device(d->device);
		put_rate(item, "busy_percent", d->busy_percent);
		put_rate(item, "preemptions_per_s", d->preemptions);
		json_append(list, item);
	}
	list = json_put_array(top, "queues");
	for (size_t i = 0; i < rates->nr_queues; i++) {
		const struct queue_rates *q = &rates->queues[i];

		item = describe_queue(q->queue);
		put_rate(item, "share_percent", q->share_percent);
		put_rate(item, "wait_percent", q->wait_percent);
		put_rate(item, "delayed_percent", q->delayed_percent);
		put_rate(item, "preemptions_per_s", q->preemptions);
		if (q->waits)
			json_put_number(item, "wait_p99_us", q->p99_us);
		json_append(list, item);
	}
	put_unscheduled(top, rates);
	json_write(stdout, top, "\n");
}

static void print_text(const struct rates *rates)
{
	print_summary(stdout, rates);
	print_devices(stdout, rates, table_width());
	putchar('\n');
	print_queues(stdout, rates, table_width());
	print_unscheduled(stdout, rates, SIZE_MAX, table_width());
	putchar('\n');
}

static int top_batch(struct rates *rates, __u64 interval_ns, __u64 count,
		     void (*print)(const struct rates *rates))
{
	const struct timespec interval = { (time_t)(interval_ns / NSEC_PER_SEC),
					   (long)(interval_ns % NSEC_PER_SEC) };

	do {
		int error;

		nanosleep(&interval, NULL);
		error = rates_update(rates);
		if (error)
			return error;
		print(rates);
		if (fflush(stdout))
			cli_err("cannot write the output: %m");
	} while (!count || --count);
	return 0;
}

static int top_main(int argc, char **argv)
{
	bool batch = !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
	__u64 interval_ns = NSEC_PER_SEC, count = 0;
	struct rates rates = {};
	bool json = false;
	int key, error;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'd')
			rates.only_device = option_device();
		else if (key == 'i')
			interval_ns = option_time("--interval") * NSEC_PER_USEC;
		else if (key == 'n')
			count = option_number("--count", 1, INT32_MAX);
		else if (key == 'j')
			json = true;
		else
			batch = true;
	}

	sysfs_warn_if_absent(rates.only_device);
	error = rates_update(&rates);
	if (!error && (batch || json))
		error = top_batch(&rates, interval_ns, count,
				  json ? print_json : print_text);
	else if (!error)
		error = top_screen(&rates, interval_ns, count);
	if (error)
		control()->explain(error);
	rates_free(&rates);
	return EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "device", 'd', "KEY|N", "only this device" },
	{ "interval", 'i', "TIME", "between frames, such as 500ms (1s)" },
	{ "count", 'n', "N", "stop after this many frames" },
	{ "batch", 'b', NULL, "print frames, as when there is no terminal" },
	{ "json", 'j', NULL, "print each frame as a line of JSON" },
	{}
};

const struct command top_command = {
	.name = "top",
	.summary = "Watch who has each device and who waits",
	.arguments = "[OPTION]...",
	.options = options,
	.examples =
		"  xsched top           # arrows select; +, - and p change the priority\n"
		"  xsched top --batch --count 1 --interval 10s\n"
		"  xsched top --json | jq '.queues[] | [.tenant, .wait_p99_us]'\n",
	.main = top_main,
};
