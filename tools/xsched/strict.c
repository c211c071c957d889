// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched run --strict: refusing a program that would run unscheduled.
 *
 * This sees what can be known beforehand: the program, its interpreters, the
 * shims and the scheduler. What fails later is left to the library, which
 * XSCHED_STRICT tells to end the program; see xs_end_if_strict().
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "causes.h"
#include "control.h"
#include "doctor.h"
#include "executable.h"
#include "lib/config/advice.h"
#include "module.h"
#include "proc.h"
#include "server.h"
#include "shims.h"
#include "strict.h"

/* More interpreters and env commands in a row than anyone means to have. */
#define DEPTH_MAX 8

/**
 * struct launch - how far a command has been followed
 * @file: the file that is executed next, or NULL if nothing more is
 * @arguments: the arguments of @file, without its name
 * @search: PATH, or NULL
 * @library_path: LD_LIBRARY_PATH, or NULL
 * @chosen: the arguments of --shim
 */
struct launch {
	char *file;
	char *const *arguments;
	const char *search;
	const char *library_path;
	const char *const *chosen;
};

static _Noreturn void refuse(const char *name, const char *why, const char *fix)
{
	char plain[PATH_MAX];

	fprintf(stderr, "xsched: --strict refuses '%s': %s%s%s\n",
		xs_plain(name, plain, sizeof(plain)), why, fix ? "; " : "",
		fix ?: "");
	exit(XS_EXIT_UNSCHEDULED);
}

static _Noreturn void refuse_for(const char *name, enum cause_id id)
{
	refuse(name, causes[id].why, causes[id].fix);
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* What ldd would print with the shims preloaded. None of the program runs. */
static char *list_libraries(const struct launch *l, char *loader)
{
	char *path = must(realpath(l->file, NULL)), *list = NULL;
	char *const argv[] = { loader,
			       "--library-path",
			       (char *)(l->library_path ?: ""),
			       "--list",
			       path,
			       NULL };
	posix_spawn_file_actions_t actions;
	int ends[2], status = -1;
	size_t size = 0;
	pid_t child;
	FILE *in;

	if (pipe2(ends, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO))
		cli_err("cannot start a process: %m");
	if (posix_spawn(&child, loader, &actions, NULL, argv, environ))
		child = 0;
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	in = must(fdopen(ends[0], "r"));
	if (getdelim(&list, &size, '\0', in) <= 0 ||
	    waitpid(child, &status, 0) < 0 || status)
		refuse(l->file,
		       "the dynamic loader cannot load it with the shims",
		       "'ldd' shows what it lacks, and 'xsched doctor' checks the shims");
	fclose(in);
	free(path);
	return list;
}

/* Vulkan's shim is a layer, which its loader finds by itself. */
static bool has_layer(const struct launch *l)
{
	const char *disabled = getenv("VK_LOADER_LAYERS_DISABLE") ?: "";
	char *dir = must(shims_directory());
	char *path = format_text("%s/libshimvulkan.so", dir);
	bool found = !access(path, R_OK), chosen = !*l->chosen;

	for (int i = 0; l->chosen[i]; i++)
		chosen |= xs_is_word(l->chosen[i], "vulkan");
	free(path);
	free(dir);
	return found && chosen && !getenv("XSCHED_VULKAN_DISABLE") &&
	       !strpbrk(disabled, "~*") && !strcasestr(disabled, "xsched");
}

/* Two runtimes may have one library's name, and then either's shim will do. */
static bool has_shim(const struct launch *l, const char *libraries,
		     const struct runtime *runtime)
{
	if (!strcmp(runtime->name, "vulkan"))
		return has_layer(l);
	for (const struct runtime *r = runtimes; r->name; r++) {
		if (!strcmp(r->soname, runtime->soname) &&
		    lists_library(libraries, "libshim", r->name))
			return true;
	}
	return false;
}

/*
 * A program may load any runtime that is installed, long after its start. With
 * --shim, the user has said which of them it loads.
 */
static void check_shims(const struct launch *l, char *loader)
{
	char *libraries = list_libraries(l, loader);

	for (const struct runtime *r = runtimes; r->name; r++) {
		char shim[NAME_MAX], why[2 * NAME_MAX];

		if (has_shim(l, libraries, r))
			continue;
		snprintf(shim, sizeof(shim), "libshim%s.so", r->name);
		if (strstr(getenv("LD_PRELOAD") ?: "", shim))
			refuse_for(l->file, CAUSE_PRELOAD_FAILED);

		snprintf(why, sizeof(why), "it may use %s, and has no %s",
			 r->soname, shim);
		if (lists_library(libraries, "", r->soname))
			refuse(l->file, why, causes[CAUSE_WRONG_SHIM].fix);
		if (!*l->chosen && runtime_is_installed(r))
			refuse(l->file, why,
			       "install and enable that shim, or name the runtimes that it uses with --shim");
	}
	free(libraries);
}

static bool decides_scheduling(const char *name)
{
	return !strcmp(name, "LD_PRELOAD") || !strcmp(name, "XDG_DATA_DIRS") ||
	       !strcmp(name, "VK_IMPLICIT_LAYER_PATH") ||
	       !strcmp(name, "VK_LOADER_LAYERS_DISABLE") ||
	       starts_with(name, "XSCHED_");
}

/* Takes note of env's NAME=VALUE, or of the NAME that it unsets. */
static void change_variable(struct launch *l, const char *word)
{
	size_t len = strcspn(word, "=");
	const char *value = word[len] ? word + len + 1 : NULL;
	char name[32];

	snprintf(name, sizeof(name), "%.*s", (int)len, word);
	if (!strcmp(name, "PATH"))
		l->search = value;
	else if (!strcmp(name, "LD_LIBRARY_PATH"))
		l->library_path = value;
	else if (decides_scheduling(name))
		refuse(l->file,
		       "it changes a variable that 'xsched run' has set or checked",
		       "change that in front of 'xsched run'");
}

/* The words of env's -S. They are never freed, since the program is next. */
static char *const *split(const char *text)
{
	size_t size = strlen(text) + 1, count = 0;
	char **words = must(calloc(size, sizeof(*words) + 1));
	char *rest = memcpy(words + size, text, size);

	while (rest) {
		char *word = strsep(&rest, " \t");

		if (*word)
			words[count++] = word;
	}
	return words;
}

/* Most scripts name env as their interpreter. Returns the command it runs. */
static char *const *follow_env(struct launch *l)
{
	char *const *word = l->arguments;
	bool is_split = *word && starts_with(*word, "-S");

	if (is_split)
		word = split(*word + 2);
	for (; *word && (**word == '-' || strchr(*word, '=')); word++) {
		if (!strcmp(*word, "-") || starts_with(*word, "-i") ||
		    !strcmp(*word, "--ignore-environment"))
			refuse_for(l->file, CAUSE_CLEARED);
		else if (!strcmp(*word, "-u") && word[1])
			change_variable(l, *++word);
		else if (starts_with(*word, "--unset="))
			change_variable(l, strchr(*word, '=') + 1);
		else if (**word != '-')
			change_variable(l, *word);
		else if (strcmp(*word, "--") != 0)
			break;
	}
	if (*word ? **word == '-' || (is_split && strpbrk(*word, "\\'\"$")) :
		    is_split)
		refuse(l->file, "what it would run cannot be told",
		       "put 'xsched run' directly in front of the program");
	return word;
}

static bool is_sudo(const char *name)
{
	return !strcmp(name, "sudo") || !strcmp(name, "doas") ||
	       !strcmp(name, "pkexec");
}

/* Returns the command that @l->file goes on to execute, if that is known. */
static char *const *check_binary(struct launch *l, struct executable *e)
{
	const char *name = basename(l->file);

	if (is_sudo(name))
		refuse_for(l->file, CAUSE_SUDO);
	if (executable_is_privileged(l->file))
		refuse_for(l->file, CAUSE_PRIVILEGED);
	/* What env is built for does not matter to its command. */
	if (!strcmp(name, "env"))
		return follow_env(l);

	if (e->kind == EXECUTABLE_UNKNOWN)
		refuse(l->file, "it is unreadable, or neither ELF nor a script",
		       "make it readable, or name its interpreter");
	if (e->kind == EXECUTABLE_FOREIGN)
		refuse_for(l->file, CAUSE_FOREIGN);
	if (e->kind == EXECUTABLE_STATIC)
		refuse_for(l->file, CAUSE_STATIC);
	if (strstr(basename(e->interpreter), "musl"))
		refuse_for(l->file, CAUSE_MUSL);
	check_shims(l, e->interpreter);
	return NULL;
}

/* Frees @file. A missing interpreter needs no refusal, as nothing will run. */
static void check_command(char *file, char *const *command,
			  const char *const *chosen)
{
	struct launch l = { .file = file,
			    .search = getenv("PATH"),
			    .library_path = getenv("LD_LIBRARY_PATH"),
			    .arguments = command + 1,
			    .chosen = chosen };
	struct executable files[DEPTH_MAX];
	char *script_arguments[DEPTH_MAX][2] = {};

	for (int depth = 0; l.file; depth++) {
		struct executable *e = &files[depth];
		char *next = NULL;

		if (depth == DEPTH_MAX)
			refuse(l.file, "it has too many interpreters in a row",
			       "put 'xsched run' directly in front of the last");
		executable_read(l.file, e);
		if (e->kind == EXECUTABLE_SCRIPT) {
			/* The kernel searches no PATH for an interpreter. */
			next = executable_find(e->interpreter, ".");
			script_arguments[depth][0] = e->argument;
			l.arguments = script_arguments[depth];
		} else {
			command = check_binary(&l, e);
			if (command && *command) {
				next = executable_find(*command, l.search);
				l.arguments = command + 1;
			}
		}
		free(l.file);
		l.file = next;
	}
}

static void check_server_answers(const char *name)
{
	int pid = server_pid();

	if (module_is_loaded())
		refuse(name,
		       "XSCHED_SERVER is on, so the caps of the module's cgroups would not bind it",
		       "unset that variable");
	if (pid < 0)
		refuse(name, "it would have no scheduler",
		       xs_advise_server(-pid));
}

static void check_module_answers(const char *name,
				 const struct xsched_hints *hints)
{
	struct xsched_query query = { .size = sizeof(query) };
	int fd = open(XSCHED_DEVICE_PATH, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		refuse(name, "it could not open " XSCHED_DEVICE_PATH,
		       xs_advise_open(errno));
	if (ioctl(fd, XSCHED_IOC_QUERY, &query) ||
	    (hints->mask & ~query.known_hints))
		refuse(name, "the module that is loaded would ignore its hints",
		       "load the module that came with this command");
	close(fd);
}

static void check_scheduler(const char *name,
			    const struct xs_settings *settings)
{
	if (!settings->auto_queue)
		refuse_for(name, CAUSE_SWITCHED_OFF);
	if (settings->scheduler != XS_SCHEDULER_GLOBAL)
		refuse_for(name, CAUSE_IN_PROCESS);
	if (control_is_server())
		check_server_answers(name);
	else
		check_module_answers(name, &settings->hints);
}

/**
 * strict_check() - exit with a message unless a command would be scheduled
 * @command: the program and its arguments
 * @chosen: the arguments of --shim, up to a NULL
 * @settings: what the environment asks for; it has the shims already
 */
void strict_check(char *const *command, const char *const *chosen,
		  const struct xs_settings *settings)
{
	char *file = executable_find(*command, getenv("PATH"));
	sighandler_t inherited;

	/* The attempt to execute it will say why. */
	if (!file)
		return;
	/* We wait for children, but the program inherits what we were given. */
	inherited = signal(SIGCHLD, SIG_DFL);
	check_command(file, command, chosen);
	check_scheduler(*command, settings);
	signal(SIGCHLD, inherited);
}
