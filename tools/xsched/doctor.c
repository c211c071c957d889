// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor: what stands in the way of scheduling, and how to remove it.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control.h"
#include "doctor.h"
#include "lib/config/advice.h"
#include "module.h"
#include "stream.h"
#include "table.h"
#include "wrap.h"

#define INDENT 19

static const char *const verdicts[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_NOTE] = "note",
	[VERDICT_PROBLEM] = "problem",
};

/* With --json, the array of findings and the last of them. */
static struct json_object *findings, *last;
static int nr_problems;

static __printf(2, 0) void add_text(const char *name, const char *format,
				    va_list args)
{
	char text[2 * PATH_MAX];

	vsnprintf(text, sizeof(text), format, args);
	if (findings)
		json_put_text(last, name, text);
	else
		print_wrapped(stdout, text, INDENT, TABLE_WIDTH);
}

void finding(enum verdict verdict, const char *check, const char *format, ...)
{
	int error = errno;
	va_list args;

	nr_problems += verdict == VERDICT_PROBLEM;
	if (findings) {
		last = json_object_new_object();
		json_append(findings, last);
		json_put_text(last, "check", check);
		json_put_text(last, "verdict", verdicts[verdict]);
	} else {
		printf("%-8s%-*s", verdicts[verdict], INDENT - 8, check);
	}
	errno = error;
	va_start(args, format);
	add_text("message", format, args);
	va_end(args);
}

void advise(const char *format, ...)
{
	va_list args;

	if (!findings)
		printf("%*s", INDENT, "fix: ");
	va_start(args, format);
	add_text("fix", format, args);
	va_end(args);
}

static void explain_open(int error)
{
	finding(VERDICT_PROBLEM, "device", "cannot open %s: %s",
		XSCHED_DEVICE_PATH,
		error == EDQUOT ? "your limit of open files is reached" :
				  strerror(error));
	if (error == EDQUOT)
		advise("end some of your scheduled programs, or have root raise /sys/module/xsched/parameters/user_max_clients");
	else if (error == EACCES)
		advise("as root, 'chmod 666 %s'", XSCHED_DEVICE_PATH);
	else
		advise(XS_PASS_DEVICE
		       "; restart it if the module was reloaded");
}

static void check_device(void)
{
	struct xsched_query query = { .size = sizeof(query) };
	int fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	struct stat node;

	if (fd < 0) {
		explain_open(errno);
		return;
	}
	if (ioctl(fd, XSCHED_IOC_QUERY, &query) ||
	    query.abi_version < XSCHED_ABI_VERSION) {
		finding(VERDICT_PROBLEM, "device",
			"%s does not offer version %d of the interface",
			XSCHED_DEVICE_PATH, XSCHED_ABI_VERSION);
		advise("load the module that came with this command");
	} else if (!fstat(fd, &node) && (~node.st_mode & 0006)) {
		finding(VERDICT_NOTE, "device",
			"%s has mode %03o, so some users' programs run unscheduled",
			XSCHED_DEVICE_PATH, node.st_mode & 0777);
		advise("as root, 'chmod 666 %s'", XSCHED_DEVICE_PATH);
	} else {
		finding(VERDICT_OK, "device", "%s opens, with interface %u",
			XSCHED_DEVICE_PATH, query.abi_version);
	}
	close(fd);
}

static void check_telemetry(int error)
{
	if (error) {
		finding(VERDICT_PROBLEM, "telemetry",
			"cannot ask the module over netlink: %s",
			strerror(-error));
		advise("allow AF_NETLINK in this sandbox, and load the module that came with this command");
	} else if (stream_check()) {
		finding(VERDICT_NOTE, "telemetry",
			"list, top and metrics work; monitor and trace do not");
		advise("run those two as root, in the host's network namespace");
	} else {
		finding(VERDICT_OK, "telemetry", "dumps and events work");
	}
}

static void check_devices(const struct snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->nr_devices; i++) {
		const struct device *d = &snapshot->devices[i];
		char name[16];

		snprintf(name, sizeof(name), "xpu%u", d->index);
		finding(d->stalls ? VERDICT_NOTE : VERDICT_OK, name,
			"%s: policy %s, queues %llu, stalls %llu", d->key,
			d->policy, (unsigned long long)d->queues,
			(unsigned long long)d->stalls);
		if (d->stalls)
			advise("if single commands run that long, raise the limit with 'xsched set --device %s --stall TIME'",
			       name);
		check_delays(snapshot, d);
		if (!d->fault)
			continue;
		finding(VERDICT_NOTE, name, "%s was ejected for %s", d->ejected,
			fault_name(d->fault));
		advise("mend the policy, and load it again with 'xsched bpf load'");
	}
}

/* Returns whether the module is loaded, or a server stands in for it. */
static bool check_module(struct snapshot *snapshot)
{
	int error = snapshot_try(snapshot);

	if (control_is_server()) {
		bool running = check_server();

		check_devices(snapshot);
		return running;
	}
	/* A container may lack /sys, but netlink answers in any container. */
	if (error && !module_is_loaded()) {
		finding(VERDICT_PROBLEM, "module",
			"the xsched module is not loaded");
		advise("as root, 'modprobe xsched' or 'insmod xsched.ko'; with Secure Boot it must be signed");
		return false;
	}
	finding(VERDICT_OK, "module", "loaded");
	check_device();
	check_telemetry(error);
	check_devices(snapshot);
	return true;
}

static void bad_setting(const char *message)
{
	finding(VERDICT_PROBLEM, "settings", "%s", message);
	advise("correct or unset that variable");
}

static void unknown_setting(const char *message)
{
	finding(VERDICT_NOTE, "settings", "%s", message);
	advise("correct or unset that variable");
}

/* What a program would inherit from this shell. */
static void check_settings(void)
{
	struct xs_settings settings;

	xs_settings_unknown(unknown_setting, NULL, 0);
	xs_settings_from_env(&settings, bad_setting);
	if (settings.auto_queue && settings.scheduler == XS_SCHEDULER_GLOBAL)
		return;
	finding(VERDICT_NOTE, "settings",
		"programs started from here will not use the module");
	advise("unset XSCHED_AUTO_XQUEUE, XSCHED_SCHEDULER and XSCHED_POLICY");
}

static int doctor_main(int argc, char **argv)
{
	struct json_object *top = NULL;
	const char *reason = NULL;
	struct snapshot snapshot;
	bool loaded, json = false;
	pid_t pid = 0;

	while (next_option(argc, argv, NULL))
		json = true;
	if (subject) {
		optarg = (char *)subject;
		pid = (pid_t)option_number("PID", 1, INT32_MAX);
	}
	if (json) {
		top = must(json_object_new_object());
		findings = json_put_array(top, "findings");
	}

	loaded = check_module(&snapshot);
	check_runtimes(!pid);
	if (pid) {
		reason = check_process(pid, loaded ? &snapshot : NULL);
	} else {
		check_settings();
		check_processes(loaded ? &snapshot : NULL, top);
	}
	snapshot_free(&snapshot);

	if (top) {
		json_put_number(top, "problems", nr_problems);
		if (reason)
			json_put_text(top, "process", reason);
		json_finish(top);
	}
	return nr_problems ? EXIT_FAILURE : EXIT_SUCCESS;
}

static const struct command_option options[] = {
	{ "json", 'j', NULL, "print the findings as JSON" }, {}
};

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check the installation, or why a process is not scheduled",
	.arguments = "[PID] [--json]",
	.options = options,
	.takes_subject = true,
	.examples = "  xsched doctor\n"
		    "  xsched doctor 4242\n"
		    "  xsched doctor 4242 --json | jq -r .process\n",
	.main = doctor_main,
};
