// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Why a process that has no queue is not scheduled, and what to do about it.
 * doctor, top and run --strict all take their words from here.
 */
#include <elf.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "accelerators.h"
#include "causes.h"
#include "control.h"
#include "doctor.h"
#include "executable.h"
#include "lib/config/advice.h"
#include "proc.h"

#define RESTART "start it with 'xsched run -- PROGRAM'"

/**
 * struct patient - what /proc says of a process
 * @pid: the process
 * @maps: its mappings, or NULL if they may not be read
 * @status: its status file
 * @settings: what its environment asks of the library
 * @preloads_shim: LD_PRELOAD names a shim
 * @names_runtime: a variable says where a runtime is, under whatever name
 * @under_sudo: its environment was made by sudo or the like
 * @is_bare: its environment is intact, and lacks even PATH
 * @same_server: its environment names the server that the caller's does
 * @has_scheduler: the module is loaded, or a server stands in for it
 */
struct patient {
	pid_t pid;
	char *maps;
	char *status;
	struct xs_settings settings;
	bool preloads_shim;
	bool names_runtime;
	bool under_sudo;
	bool is_bare;
	bool same_server;
	bool has_scheduler;
};

/* Borrows the process's environment, to read it just as the library did. */
static void read_environment(struct patient *p, xs_complain_fn *bad_setting)
{
	const char *own_server = getenv("XSCHED_SERVER_DIR") ?: "";
	char **own = environ, **theirs, path[PATH_MAX];
	size_t size = 0, count = 0;
	char *text = proc_read(p->pid, "environ", &size);
	bool intact = true;

	theirs = must(calloc(size + 1, sizeof(*theirs)));
	for (size_t at = 0; text && at < size; at += strlen(text + at) + 1) {
		theirs[count++] = text + at;
		/* A program that sets its own title writes over this copy. */
		intact = intact && strchr(text + at, '=');
	}

	environ = theirs;
	if (bad_setting)
		xs_settings_unknown(bad_setting, NULL, 0);
	xs_settings_from_env(&p->settings, bad_setting);
	p->preloads_shim = strstr(getenv("LD_PRELOAD") ?: "", "libshim");
	for (const struct runtime *r = runtimes; r->name; r++)
		p->names_runtime |=
			xs_settings_path(r->variable, path, sizeof(path));
	p->under_sudo = getenv("SUDO_UID") || getenv("DOAS_USER") ||
			getenv("PKEXEC_UID");
	p->is_bare = intact && !getenv("PATH");
	p->same_server = !strcmp(getenv("XSCHED_SERVER_DIR") ?: "", own_server);
	environ = own;
	free(theirs);
	free(text);
}

/* Counts its runtimes that have their shim, or that lack it. */
static int count_runtimes(const struct patient *p, bool shimmed)
{
	int count = 0;

	for (const struct runtime *r = runtimes; r->name; r++)
		count += lists_library(p->maps, "", r->soname) &&
			 lists_library(p->maps, "libshim", r->name) == shimmed;
	return count;
}

static bool lists_xsched(const char *maps)
{
	return lists_file(maps, "libshim*.so*") ||
	       lists_file(maps, "libxsched.so*");
}

static bool has_no_shim(const struct patient *p)
{
	return !lists_xsched(p->maps);
}

static bool has_ended(const struct patient *p)
{
	return !p->status || (p->maps && !*p->maps);
}

static bool is_foreign(const struct patient *p)
{
	char *path = format_text("/proc/%d/exe", p->pid);
	struct executable program;

	executable_read(path, &program);
	free(path);
	return program.kind == EXECUTABLE_FOREIGN && has_no_shim(p);
}

static bool is_privileged(const struct patient *p)
{
	size_t size = 0;
	/* Pairs of a type and a value. */
	long *aux = (void *)proc_read(p->pid, "auxv", &size);
	bool secure = false;

	/* Its auxv may be unreadable, but anyone can compare its ids. */
	if (!aux)
		return status_number(p->status, "\nUid:", 0) !=
			       status_number(p->status, "\nUid:", 1) ||
		       status_number(p->status, "\nGid:", 0) !=
			       status_number(p->status, "\nGid:", 1);
	for (size_t i = 0; i + 1 < size / sizeof(*aux); i += 2)
		secure |= aux[i] == AT_SECURE && aux[i + 1];
	free(aux);
	return secure && has_no_shim(p);
}

static bool is_hidden(const struct patient *p)
{
	return !p->maps;
}

static bool is_musl(const struct patient *p)
{
	/* Debian's loader is a link to a file of the second name. */
	return lists_file(p->maps, "ld-musl-*") ||
	       strstr(p->maps, "-linux-musl/libc.so");
}

static bool is_static(const struct patient *p)
{
	return !lists_file(p->maps, "ld*.so*") && !is_musl(p);
}

static bool preload_failed(const struct patient *p)
{
	return p->preloads_shim && has_no_shim(p);
}

static bool has_no_runtime(const struct patient *p)
{
	return !count_runtimes(p, true) && !count_runtimes(p, false) &&
	       !p->names_runtime;
}

static bool has_unknown_runtime(const struct patient *p)
{
	char *file = has_no_runtime(p) ? accelerator_of(p->pid) : NULL;
	bool found = file;

	free(file);
	return found;
}

static bool has_no_device(const struct patient *p)
{
	char *path = format_text("/proc/%d/root" XSCHED_DEVICE_PATH, p->pid);
	struct stat node;
	bool missing = stat(path, &node) || !S_ISCHR(node.st_mode);

	free(path);
	return missing && !control_is_server();
}

static bool lost_shim_to_sudo(const struct patient *p)
{
	return p->under_sudo && has_no_shim(p);
}

/* Where the caller lacks the device too, that says nothing of a container. */
static bool is_in_plain_container(const struct patient *p)
{
	return has_no_shim(p) && has_no_device(p) &&
	       !access(XSCHED_DEVICE_PATH, F_OK);
}

static bool lost_environment(const struct patient *p)
{
	return p->is_bare && has_no_shim(p);
}

/* It has hints, or an ancestor has the shims, so it was meant to have them. */
static bool lost_preload(const struct patient *p)
{
	bool meant = p->settings.hints.mask;

	if (!has_no_shim(p))
		return false;
	for (pid_t pid = p->pid; !meant && (pid = parent_of(pid));) {
		char *maps = proc_text(pid, "maps");

		meant = lists_xsched(maps);
		free(maps);
	}
	return meant;
}

static bool is_switched_off(const struct patient *p)
{
	return !p->settings.auto_queue;
}

static bool is_local(const struct patient *p)
{
	return p->settings.scheduler != XS_SCHEDULER_GLOBAL;
}

/* A server shares a file of this name with each process that it serves. */
static bool has_other_server(const struct patient *p)
{
	return strstr(p->maps, "/memfd:xsched") &&
	       !(control_is_server() && p->same_server &&
		 status_number(p->status, "\nUid:", 1) == geteuid());
}

static bool has_no_server(const struct patient *p)
{
	return !p->has_scheduler && control_is_server();
}

static bool has_no_module(const struct patient *p)
{
	return !p->has_scheduler;
}

static bool has_wrong_shim(const struct patient *p)
{
	return count_runtimes(p, false) && !count_runtimes(p, true);
}

const struct cause causes[] = {
	[CAUSE_ENDED] = {
		has_ended,
		"no-program",
		"it has exited, or is a kernel thread",
		"give the PID of a running program",
	},
	[CAUSE_FOREIGN] = {
		is_foreign,
		"foreign",
		"it is built for another architecture or word size than the shims",
		"use a 64-bit build for this machine, or preload shims that were built as it was",
	},
	[CAUSE_PRIVILEGED] = {
		is_privileged,
		"setuid",
		"it is setuid, setgid or has file capabilities, so the loader ignores LD_PRELOAD",
		"run a copy without those privileges, or link it with the shim",
	},
	[CAUSE_HIDDEN] = {
		is_hidden,
		"hidden",
		"it has no queue that you may see",
		"ask again as root, who may look into it",
	},
	[CAUSE_STATIC] = {
		is_static,
		"static",
		"it is linked statically, so nothing can be preloaded",
		"link it dynamically, and " RESTART,
	},
	[CAUSE_MUSL] = {
		is_musl,
		"foreign",
		"it is built for musl, and the shims need glibc",
		"use a build for glibc, and in a container an image that has glibc",
	},
	[CAUSE_PRELOAD_FAILED] = {
		preload_failed,
		"preload-failed",
		"LD_PRELOAD names a shim that the loader cannot load",
		"see its standard error; a container needs the shims and libxsched.so.1 mounted at that path",
	},
	[CAUSE_UNKNOWN_RUNTIME] = {
		has_unknown_runtime,
		"no-runtime",
		"it uses the device through something that has no shim, such as OpenGL or a runtime that is linked statically",
		"if its work matters, have it use a runtime that 'xsched doctor' lists, as a shared library",
	},
	[CAUSE_SUDO] = {
		lost_shim_to_sudo,
		"no-shim",
		"sudo and its like remove LD_PRELOAD, and with it the shims",
		"put sudo first: 'sudo xsched run -- PROGRAM'",
	},
	[CAUSE_CONTAINER] = {
		is_in_plain_container,
		"no-shim",
		"its container or sandbox has no shim loaded and no /dev/xsched",
		"give a container '--device xsched/shim=all'; give a systemd unit BindPaths=/dev/xsched and 'DeviceAllow=/dev/xsched rw', and use 'xsched run'",
	},
	[CAUSE_CLEARED] = {
		lost_environment,
		"no-shim",
		"its environment is cleared, as by 'env -i', so it has no shim",
		"clear it first: 'env -i xsched run -- PROGRAM'",
	},
	[CAUSE_DROPPED] = {
		lost_preload,
		"no-shim",
		"whatever starts it replaces LD_PRELOAD, so it has no shim",
		"have that add to LD_PRELOAD instead, or put 'xsched run' directly in front of the program",
	},
	[CAUSE_NO_SHIM] = {
		has_no_shim,
		"no-shim",
		"it has no shim loaded",
		RESTART,
	},
	[CAUSE_SWITCHED_OFF] = {
		is_switched_off,
		"switched-off",
		"XSCHED_AUTO_XQUEUE is off",
		"unset that variable, and start it again",
	},
	[CAUSE_IN_PROCESS] = {
		is_local,
		"in-process",
		"it uses the in-process scheduler, which orders only its own queues",
		"unset XSCHED_SCHEDULER and XSCHED_POLICY, and start it again",
	},
	[CAUSE_WRONG_SHIM] = {
		has_wrong_shim,
		"wrong-shim",
		"it has no shim for the runtime that it loads",
		"leave out --shim, or install the shim for its runtime",
	},
	[CAUSE_OTHER_SERVER] = {
		has_other_server,
		"other-server",
		"it has a server of its own, which does not see the programs that are shown here",
		"load the module and start it again, with XSCHED_SERVER unset",
	},
	[CAUSE_NO_SERVER] = {
		has_no_server,
		"no-server",
		"it has no server that answers",
		"run 'xsched-server', and if that does not help, " RESTART,
	},
	[CAUSE_NO_MODULE] = {
		has_no_module,
		"no-module",
		"the module is not loaded",
		"load it, and start the program again",
	},
	[CAUSE_NO_DEVICE] = {
		has_no_device,
		"no-device",
		"its mount namespace has no " XSCHED_DEVICE_PATH,
		XS_PASS_DEVICE,
	},
	[CAUSE_NO_RUNTIME] = {
		has_no_runtime,
		"no-runtime",
		"it has loaded no accelerator runtime",
		"ask again once it uses the accelerator",
	},
	[CAUSE_NO_QUEUE] = {
		NULL,
		"no-queue",
		"it has a shim and a runtime, but no queue yet",
		"ask again once it submits work; if the library gave up, the program's standard error has a line that starts with 'xsched:'",
	},
};

/**
 * cause_of() - why a process is not scheduled
 * @pid: a process in which the caller sees no queue
 * @has_scheduler: whether there was a scheduler to ask for queues
 * @bad_setting: hears of each bad variable of the process, unless it is NULL
 *
 * Return: the first cause that applies.
 */
const struct cause *cause_of(pid_t pid, bool has_scheduler,
			     xs_complain_fn *bad_setting)
{
	struct patient p = { .pid = pid, .has_scheduler = has_scheduler };
	const struct cause *cause = causes;

	read_environment(&p, bad_setting);
	p.maps = proc_text(pid, "maps");
	p.status = proc_text(pid, "status");
	while (cause->applies && !cause->applies(&p))
		cause++;
	free(p.maps);
	free(p.status);
	return cause;
}
