// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched monitor: the events, one to a line.
 */
#include <stdint.h>
#include <string.h>
#include <time.h>

#include "module.h"
#include "stream.h"
#include "sysfs.h"
#include "table.h"

static const char *only_device;
static __u32 only_pid, only_events;
static __u64 count, realtime_offset_ns;
static bool json;

static void print_time(__u64 time_ns)
{
	static char text[16];
	static time_t shown;
	__u64 ns = time_ns + realtime_offset_ns;
	time_t second = (time_t)(ns / NSEC_PER_SEC);
	struct tm tm;

	/* localtime() would look at the time zone's file every time. */
	if (second != shown)
		strftime(text, sizeof(text), "%T", localtime_r(&second, &tm));
	shown = second;
	printf("%s.%06u", text, (__u32)(ns % NSEC_PER_SEC / NSEC_PER_USEC));
}

static void print_word(const char *word)
{
	putchar_unlocked(' ');
	fputs_unlocked(word, stdout);
}

static void print_party(const struct party *party)
{
	printf(" %s[%u]/%u", xs_echo(party->comm), party->pid, party->id);
}

/* A spell that began before we listened has no known length. */
static bool was_timed(const struct event *e)
{
	return e->was.state != STATE_UNKNOWN && e->was.is_whole;
}

static void print_event(const struct event *e)
{
	print_time(e->time_ns);
	if (*e->key)
		print_word(xs_echo(e->key));
	else
		printf(" xpu%u", e->device);
	if (e->queue.id)
		print_party(&e->queue);
	print_word(event_name(e->type));
	if (*e->policy)
		print_word(xs_echo(e->policy));
	if (e->by.id) {
		fputs(" by", stdout);
		print_party(&e->by);
	}
	printf(" (%s)", reason_name(e->reason));

	if (e->fault)
		printf(" for %s", fault_name(e->fault));
	else if (e->type == XSCHED_EVENT_DESTROYED)
		printf(", held %s, waited %s", time_text(e->device_ns),
		       time_text(e->wait_ns));
	else if (was_timed(e) && e->time_ns - e->was.since_ns >= NSEC_PER_USEC)
		printf(" after %s %s", time_text(e->time_ns - e->was.since_ns),
		       state_name(e->was.state));
	putchar('\n');
}

static void put_heading(struct json_object *line, const char *name, __u64 seq,
			__u64 time_ns)
{
	json_put_number(line, "seq", seq);
	json_put_number(line, "time_ns", time_ns);
	json_put_number(line, "unix_us",
			(time_ns + realtime_offset_ns) / NSEC_PER_USEC);
	json_put_text(line, "event", name);
}

/* What a line has besides its heading, reason and device. */
enum members {
	HAS_QUEUE = 1 << 0,
	HAS_WAS = 1 << 1,
	HAS_PREEMPTOR = 1 << 2,
	HAS_UID = 1 << 3,
	HAS_POLICY = 1 << 4,
	HAS_FAULT = 1 << 5,
	HAS_TOTALS = 1 << 6,
	NR_SHAPES = 1 << 7,
};

static unsigned int members_of(const struct event *e)
{
	return (e->queue.id ? HAS_QUEUE : 0) | (was_timed(e) ? HAS_WAS : 0) |
	       (e->by.id ? HAS_PREEMPTOR : 0) | (e->fault ? HAS_FAULT : 0) |
	       (e->type == XSCHED_EVENT_CREATED ? HAS_UID : 0) |
	       (e->type == XSCHED_EVENT_POLICY ? HAS_POLICY : 0) |
	       (e->type == XSCHED_EVENT_DESTROYED ? HAS_TOTALS : 0);
}

/* Scripts rely on these names: add to them, but change none. */
static void put_event(const struct event *e)
{
	static struct json_object *lines[NR_SHAPES];
	unsigned int members = members_of(e);
	struct json_object *line = json_kept(&lines[members]);

	put_heading(line, event_name(e->type), e->seq, e->time_ns);
	json_put_text(line, "reason", reason_name(e->reason));
	json_put_device(line, e->device, e->key);
	if (members & HAS_QUEUE) {
		json_put_number(line, "queue", e->queue.id);
		json_put_number(line, "pid", e->queue.pid);
		json_put_text(line, "command", e->queue.comm);
		json_put_text(line, "state", state_name(e->state));
	}
	if (members & HAS_WAS) {
		json_put_text(line, "was", state_name(e->was.state));
		json_put_number(line, "was_ns", e->time_ns - e->was.since_ns);
	}
	if (members & HAS_PREEMPTOR)
		json_put_preemptor(line, &e->by);
	if (members & HAS_UID)
		json_put_number(line, "uid", e->uid);
	if (members & HAS_POLICY)
		json_put_text(line, "policy", e->policy);
	if (members & HAS_FAULT)
		json_put_text(line, "fault", fault_name(e->fault));
	if (members & HAS_TOTALS) {
		json_put_number(line, "device_ns", e->device_ns);
		json_put_number(line, "wait_ns", e->wait_ns);
	}
	json_print(stdout, line, "\n");
}

static bool is_wanted(const struct event *e)
{
	if (only_events && (e->type >= 32 || !(only_events & 1U << e->type)))
		return false;
	if (only_pid && e->queue.pid != only_pid && e->by.pid != only_pid)
		return false;
	return device_is(only_device, e->device, e->key);
}

static bool on_event(const struct event *event)
{
	if (!is_wanted(event))
		return true;
	if (json)
		put_event(event);
	else
		print_event(event);
	return !count || --count;
}

/* No filter applies, since nobody knows what the lost events were. */
static void on_lost(__u64 seq, __u64 lost, __u64 time_ns)
{
	struct json_object *line;

	if (!json) {
		print_time(time_ns);
		printf(" lost %llu events\n", (unsigned long long)lost);
		return;
	}
	line = must(json_object_new_object());
	put_heading(line, "lost", seq, time_ns);
	json_put_number(line, "count", lost);
	json_write(stdout, line, "\n");
}

static __u32 event_bit(const char *word)
{
	char known[256] = "";

	for (__u32 type = 0; type <= XSCHED_EVENT_POLICY; type++) {
		size_t len = strlen(known);

		if (xs_is_word(word, event_name(type)))
			return 1U << type;
		snprintf(known + len, sizeof(known) - len, "%s%s",
			 type ? ", " : "", event_name(type));
	}
	usage_err("bad value '%s' for --event: expected one of %s",
		  xs_echo(word), known);
}

static int monitor_main(int argc, char **argv)
{
	struct listener listener = {
		.event = on_event,
		.lost = on_lost,
		.out = stdout,
	};
	struct timespec now;
	int key;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'd')
			only_device = option_device();
		else if (key == 'p')
			only_pid = option_number("--pid", 1, INT32_MAX);
		else if (key == 'n')
			count = option_number("--count", 1, INT32_MAX);
		else if (key == 't')
			listener.duration_us = option_time("--duration");
		else if (key == 'j')
			json = true;
		while (key == 'e' && optarg)
			only_events |= event_bit(strsep(&optarg, ","));
	}

	clock_gettime(CLOCK_REALTIME, &now);
	realtime_offset_ns =
		now.tv_sec * NSEC_PER_SEC + now.tv_nsec - monotonic_ns();
	/* Even on a terminal, one write for each batch of events. */
	setvbuf(stdout, NULL, _IOFBF, 0);
	tzset();
	stream_open();
	sysfs_warn_if_absent(only_device);
	return stream_run(&listener);
}

static const struct command_option options[] = {
	{ "device", 'd', "KEY|N", "only this device" },
	{ "pid", 'p', "PID", "only this process, and whom it preempts" },
	{ "event", 'e', "EVENT", "only these, such as preempted,stalled" },
	{ "count", 'n', "N", "stop after showing this many events" },
	{ "duration", 't', "TIME", "stop after this long, such as 10s" },
	{ "json", 'j', NULL, "print JSON Lines" },
	{}
};

const struct command monitor_command = {
	.name = "monitor",
	.summary = "Print each decision as it is made, and why (needs root)",
	.arguments = "[OPTION]...",
	.options = options,
	.examples =
		"  xsched monitor --pid 4242\n"
		"  xsched monitor --event preempted,stalled --duration 10s\n"
		"  xsched monitor --json | jq 'select(.was == \"waiting\" and .was_ns > 5e6)'\n",
	.main = monitor_main,
};
