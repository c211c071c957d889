// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor PID: whether a process is scheduled and, if not, why.
 */
#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control.h"
#include "doctor.h"
#include "lib/config/advice.h"
#include "module.h"

#define RESTART "start it with 'xsched run -- PROGRAM'"

/**
 * struct patient - what /proc says of a process
 * @pid: the process
 * @maps: its mappings, or NULL if they may not be read
 * @status: its status file
 * @settings: what its environment asks of the library
 * @preloads_shim: LD_PRELOAD names a shim
 * @names_runtime: a variable says where a runtime is, under whatever name
 * @has_module: the module is loaded, or a server stands in for it
 */
struct patient {
	pid_t pid;
	char *maps;
	char *status;
	struct xs_settings settings;
	bool preloads_shim;
	bool names_runtime;
	bool has_module;
};

/* Up to @limit bytes of a file, and a NUL. NULL if it cannot be opened. */
static char *read_proc(pid_t pid, const char *name, size_t limit, size_t *size)
{
	char *path = format_text("/proc/%d/%s", pid, name);
	FILE *in = fopen(path, "re"), *out;
	char *text;
	int c;

	free(path);
	if (!in)
		return NULL;
	out = must(open_memstream(&text, size));
	while (limit-- && (c = getc(in)) != EOF)
		putc(c, out);
	fclose(in);
	fclose(out);
	return must(text);
}

static char *read_text(pid_t pid, const char *name)
{
	size_t size;

	return read_proc(pid, name, SIZE_MAX, &size);
}

/* The @nth number, from 0, after @label in a status file. */
static long status_number(const char *status, const char *label, int nth)
{
	char *at = status ? strstr(status, label) : NULL;
	long value = 0;

	if (at)
		at += strlen(label);
	while (at && nth-- >= 0)
		value = strtol(at, &at, 10);
	return value;
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
	while (pid > 0 && pid != ancestor) {
		char *status = read_text(pid, "status");

		pid = (pid_t)status_number(status, "\nPPid:", 0);
		free(status);
	}
	return pid == ancestor;
}

static void bad_setting(const char *message)
{
	finding(VERDICT_NOTE, "settings", "%s", message);
	advise("correct it; until then the default applies");
}

/* Borrows the process's environment, to read it just as the library did. */
static void read_environment(struct patient *p)
{
	char **own = environ, **theirs, path[PATH_MAX];
	size_t size = 0, count = 0;
	char *text = read_proc(p->pid, "environ", SIZE_MAX, &size);

	theirs = must(calloc(size + 1, sizeof(*theirs)));
	for (size_t at = 0; text && at < size; at += strlen(text + at) + 1)
		theirs[count++] = text + at;

	environ = theirs;
	xs_settings_unknown(bad_setting, NULL, 0);
	xs_settings_from_env(&p->settings, bad_setting);
	p->preloads_shim = strstr(getenv("LD_PRELOAD") ?: "", "libshim");
	for (const struct runtime *r = runtimes; r->name; r++)
		p->names_runtime |=
			xs_settings_path(r->variable, path, sizeof(path));
	environ = own;
	free(theirs);
	free(text);
}

/* Whether it has mapped a file whose name matches @pattern. */
static bool maps(const struct patient *p, const char *pattern)
{
	char *copy = must(strdup(p->maps ?: "")), *rest = copy;
	bool found = false;

	while (rest && !found) {
		const char *name = strrchr(strsep(&rest, "\n"), '/');

		found = name && !fnmatch(pattern, name + 1, 0);
	}
	free(copy);
	return found;
}

/* A mapping has the file's full version, and maybe " (deleted)", at its end. */
static bool maps_library(const struct patient *p, const char *prefix,
			 const char *name)
{
	char *pattern = format_text("%s%.*s.so*", prefix,
				    (int)strcspn(name, "."), name);
	bool found = maps(p, pattern);

	free(pattern);
	return found;
}

/* Counts its runtimes that have their shim, or that lack it. */
static int count_runtimes(const struct patient *p, bool shimmed)
{
	int count = 0;

	for (const struct runtime *r = runtimes; r->name; r++)
		count += maps_library(p, "", r->soname) &&
			 maps_library(p, "libshim", r->name) == shimmed;
	return count;
}

static bool has_ended(const struct patient *p)
{
	return p->maps && !*p->maps;
}

static bool has_library(const struct patient *p)
{
	return maps(p, "libshim*.so*") || maps(p, "libxsched.so*");
}

/* The class and machine of its program, or 0 if they cannot be read. */
static __u32 architecture(pid_t pid)
{
	size_t size = 0;
	/*
	 * The class and the machine have the same offsets in 32-bit and 64-bit
	 * ELF.
	 */
	Elf32_Ehdr *head = (void *)read_proc(pid, "exe", sizeof(*head), &size);
	__u32 kind = 0;

	if (head && size == sizeof(*head))
		kind = head->e_ident[EI_CLASS] << 16 | head->e_machine;
	free(head);
	return kind;
}

static bool is_foreign(const struct patient *p)
{
	__u32 its = architecture(p->pid);

	return its && its != architecture(getpid()) && !has_library(p);
}

static bool is_secure(const struct patient *p)
{
	size_t size = 0;
	/* Pairs of a type and a value. */
	long *aux = (void *)read_proc(p->pid, "auxv", SIZE_MAX, &size);
	bool secure = false;

	/*
	 * A setuid process's auxv is unreadable, but anyone can compare its
	 * ids.
	 */
	if (!aux)
		return status_number(p->status, "\nUid:", 0) !=
			       status_number(p->status, "\nUid:", 1) ||
		       status_number(p->status, "\nGid:", 0) !=
			       status_number(p->status, "\nGid:", 1);
	for (size_t i = 0; i + 1 < size / sizeof(*aux); i += 2)
		secure |= aux[i] == AT_SECURE && aux[i + 1];
	free(aux);
	return secure && !has_library(p);
}

static bool is_hidden(const struct patient *p)
{
	return !p->maps;
}

static bool is_static(const struct patient *p)
{
	return !maps(p, "ld*.so*");
}

static bool preload_failed(const struct patient *p)
{
	return p->preloads_shim && !has_library(p);
}

static bool has_no_shim(const struct patient *p)
{
	return !has_library(p);
}

static bool is_switched_off(const struct patient *p)
{
	return !p->settings.auto_queue;
}

static bool is_local(const struct patient *p)
{
	return p->settings.scheduler != XS_SCHEDULER_GLOBAL;
}

static bool has_no_server(const struct patient *p)
{
	return !p->has_module && control_is_server();
}

static bool has_no_module(const struct patient *p)
{
	return !p->has_module;
}

static bool has_no_device(const struct patient *p)
{
	char *path = format_text("/proc/%d/root" XSCHED_DEVICE_PATH, p->pid);
	struct stat node;
	bool missing = stat(path, &node) || !S_ISCHR(node.st_mode);

	free(path);
	return missing && !control_is_server();
}

static bool has_wrong_shim(const struct patient *p)
{
	return count_runtimes(p, false) && !count_runtimes(p, true);
}

static bool has_no_runtime(const struct patient *p)
{
	return !count_runtimes(p, true) && !p->names_runtime;
}

/*
 * The first cause that applies is reported. Scripts rely on each cause's word.
 */
static const struct cause {
	bool (*applies)(const struct patient *p);
	const char *word;
	const char *why;
	const char *fix;
} causes[] = {
	{ has_ended, "no-program", "it has exited, or is a kernel thread",
	  "give the PID of a running program" },
	{ is_foreign, "foreign",
	  "it is built for another architecture or word size than the shims",
	  "preload shims that were built as it was" },
	{ is_secure, "setuid",
	  "it is setuid, setgid or has file capabilities, so the loader ignores LD_PRELOAD",
	  "run a copy without those privileges, or link it with the shim" },
	{ is_hidden, "hidden", "it has no queue that you may see",
	  "ask again as root, who may look into it" },
	{ is_static, "static",
	  "it is linked statically, so nothing can be preloaded",
	  "link it dynamically, and " RESTART },
	{
		preload_failed,
		"preload-failed",
		"LD_PRELOAD names a shim that the loader did not load",
		"see its standard error; a container needs the shims and libxsched.so.1 mounted at that path",
	},
	{ has_no_shim, "no-shim", "it has no shim loaded", RESTART },
	{ is_switched_off, "switched-off", "XSCHED_AUTO_XQUEUE is off",
	  "unset that variable, and start it again" },
	{ is_local, "in-process",
	  "it uses the in-process scheduler, which orders only its own queues",
	  "unset XSCHED_SCHEDULER and XSCHED_POLICY, and start it again" },
	{ has_no_server, "no-server", "it has no server that answers",
	  "run 'xsched-server', and if that does not help, " RESTART },
	{ has_no_module, "no-module", "the module is not loaded",
	  "load it, and start the program again" },
	{ has_no_device, "no-device",
	  "its mount namespace has no " XSCHED_DEVICE_PATH, XS_PASS_DEVICE },
	{ has_wrong_shim, "wrong-shim",
	  "none of its shims is for a runtime that it has loaded",
	  "leave out --shim, or install the shim for its runtime" },
	{
		has_no_runtime,
		"no-runtime",
		"it has loaded no accelerator runtime",
		"ask again once it uses the accelerator; a runtime that is linked statically cannot be scheduled",
	},
	{
		NULL,
		"no-queue",
		"it has a shim and a runtime, but no queue yet",
		"ask again once it submits work; if the library gave up, the program's standard error has a line that starts with 'xsched:'",
	},
};

static void report_queue(const struct xsched_info *q)
{
	const __s64 *hint = q->hints.value;
	bool paused = hint[XSCHED_HINT_PRIORITY] == XSCHED_PRIORITY_NEVER;
	bool stalled = q->state == XSCHED_STATE_STALLED;
	bool capped = hint[XSCHED_HINT_PRIORITY] > q->effective_priority;

	finding(paused || stalled || capped ? VERDICT_NOTE : VERDICT_OK,
		"queue", "%u on %s is %s, at priority %d (effective %d)", q->id,
		q->key, state_name(q->state), (int)hint[XSCHED_HINT_PRIORITY],
		q->effective_priority);
	if (paused)
		advise("that priority never runs; try 'xsched set --queue %u --priority 0'",
		       q->id);
	else if (stalled)
		advise("it shows no progress: it may be stopped, or have a command longer than the device's stall_ms");
	else if (capped)
		advise("to count in full against other users, have root set it or raise user_priority_max");
}

static const char *diagnose(struct patient *p, const struct snapshot *snapshot)
{
	const struct cause *cause = causes;
	bool scheduled = false;
	pid_t child = 0;

	for (size_t i = 0; snapshot && i < snapshot->nr_queues; i++) {
		const struct xsched_info *q = &snapshot->queues[i].info;

		if (q->pid != p->pid) {
			if (!child && descends_from(q->pid, p->pid))
				child = q->pid;
			continue;
		}
		if (!scheduled)
			finding(VERDICT_OK, "process", "%d (%s) is scheduled",
				p->pid, q->comm);
		scheduled = true;
		report_queue(q);
	}
	if (scheduled)
		return "scheduled";

	while (cause->applies && !cause->applies(p))
		cause++;
	finding(VERDICT_PROBLEM, "process", "%d is not %s: %s", p->pid,
		cause->applies == is_hidden ? "known to be scheduled" :
					      "scheduled",
		cause->why);
	advise("%s", cause->fix);
	if (child) {
		finding(VERDICT_NOTE, "process",
			"its descendant %d is scheduled", child);
		advise("if you meant that one, try 'xsched doctor %d'", child);
	}
	return cause->word;
}

const char *check_process(pid_t pid, const struct snapshot *snapshot)
{
	struct patient p = { .status = read_text(pid, "status") };
	const char *word;

	if (!p.status) {
		finding(VERDICT_PROBLEM, "process", "%d does not exist", pid);
		advise("give its PID as your own PID namespace numbers it");
		return "no-process";
	}
	/* A thread stands for its process. */
	p.pid = (pid_t)status_number(p.status, "\nTgid:", 0);
	p.maps = read_text(pid, "maps");
	p.has_module = snapshot;
	read_environment(&p);
	word = diagnose(&p, snapshot);
	free(p.maps);
	free(p.status);
	return word;
}
