// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How a tenant's hints and a case's policy reach each scheduler. */
#include <err.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define CLASS "/sys/class/xsched"
#define WITH_SERVER "env XSCHED_SERVER=on XSCHED_SERVER_DIR=\"$BENCH_SERVER\" "

/* What scheduler_set() changed. */
static char *changed_dir;
static const char *changed_knob;
static char old_value[LINE_MAX_LEN];
static bool created;

bool read_line(const char *dir, const char *name, char *line)
{
	char *path = format("%s/%s", dir, name);
	FILE *file = fopen(path, "re");
	bool ok = file && fgets(line, LINE_MAX_LEN, file);

	if (ok)
		line[strcspn(line, "\n")] = '\0';
	if (file)
		fclose(file);
	free(path);
	return ok;
}

bool write_line(const char *dir, const char *name, const char *line)
{
	char *path = format("%s/%s", dir, name);
	FILE *file = fopen(path, "we");
	bool ok = file && fputs(line, file) >= 0;

	if (file && fclose(file))
		ok = false;
	if (!ok)
		warn("cannot write %s to %s", line, path);
	free(path);
	return ok;
}

static char *device_dir(void)
{
	char key[LINE_MAX_LEN], *dir = NULL;
	glob_t found = {};

	glob(CLASS "/xpu*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc && !dir; i++)
		if (read_line(found.gl_pathv[i], "key", key) &&
		    !strcmp(key, setup.device_key))
			dir = format("%s", found.gl_pathv[i]);
	globfree(&found);
	return dir;
}

static void remove_server_directory(void)
{
	command_works("rm -r \"$BENCH_SERVER\"");
}

/* Each run gets a server of its own, which is not the user's. */
struct column server_column(void)
{
	char directory[] = "/tmp/xsched-bench-XXXXXX";

	if (!mkdtemp(directory) || setenv("BENCH_SERVER", directory, 1) ||
	    atexit(remove_server_directory))
		err(1, "%s", directory);
	return (struct column){
		.name = "server",
		.kind = OTHER,
		.prefix =
			"exec " WITH_SERVER XSCHED_COMMAND
			" run --priority {priority} --share {share} --cap {cap} --",
		.companion = WITH_SERVER
		"\"$BENCH_DIR/../bin/xsched-server\" --foreground {policy}",
		.server = true,
	};
}

static bool server_is_at_work(int programs)
{
	/* The table has a line of headings. */
	char *command = format("[ $(%s list | wc -l) -gt %d ]",
			       WITH_SERVER XSCHED_COMMAND, programs);
	bool works = command_works(command);

	if (!works)
		warnx("the server is not scheduling the workloads");
	free(command);
	return works;
}

/* The library fails open, which would pass for having no overhead. */
bool scheduler_is_at_work(const struct column *col, int programs)
{
	char line[LINE_MAX_LEN];
	glob_t found = {};
	int queues = 0;

	if (col->server)
		return server_is_at_work(programs);
	if (col->kind != XSCHED)
		return true;
	/* On all devices, since the key of the workload's need not be known. */
	glob(CLASS "/xpu*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (read_line(found.gl_pathv[i], "queues", line))
			queues += strtol(line, NULL, 10);
	globfree(&found);
	if (queues < programs)
		warnx("xsched is not scheduling the workloads");
	return queues >= programs;
}

/* Changes one file of the device, until scheduler_restore(). */
bool scheduler_set(const char *knob, const char *value)
{
	changed_knob = knob;
	changed_dir = device_dir();
	if (!changed_dir) {
		created = write_line(CLASS, "create", setup.device_key);
		changed_dir = device_dir();
	}
	return changed_dir && read_line(changed_dir, knob, old_value) &&
	       write_line(changed_dir, knob, value);
}

void scheduler_restore(void)
{
	if (changed_dir)
		write_line(changed_dir, changed_knob, old_value);
	if (created)
		write_line(CLASS, "remove", setup.device_key);
	free(changed_dir);
	changed_dir = NULL;
	created = false;
}

static bool has_word(char *line, const char *word)
{
	for (char *next; (next = strsep(&line, " "));)
		if (!strcmp(next, word))
			return true;
	return false;
}

/* Frees @text and @value, and returns the text with @name replaced. */
static char *replace(char *text, const char *name, char *value)
{
	for (char *at; (at = strstr(text, name));) {
		char *old = text;

		text = format("%.*s%s%s", (int)(at - old), old, value,
			      at + strlen(name));
		free(old);
	}
	free(value);
	return text;
}

static char *with_policy(const char *text, const struct bench_case *c)
{
	return replace(format("%s", text), "{policy}",
		       format("%s", c->policy ?: "hpf"));
}

char *scheduler_companion(const struct bench_case *c, const struct column *col)
{
	return col->companion ? with_policy(col->companion, c) : NULL;
}

char *scheduler_prefix(const struct bench_case *c, const struct column *col,
		       const struct tenant *t)
{
	/* That shim is loaded only on request. */
	bool corex = setup.runtime && !strcmp(setup.runtime, "corex");
	char *text;

	if (col->kind == OTHER)
		text = with_policy(col->prefix, c);
	else
		text = format("exec %s run%s%s%s%s%s%s --", XSCHED_COMMAND,
			      corex ? " --shim corex" : "",
			      t->priority ? " --priority {priority}" : "",
			      t->share ? " --share {share}" : "",
			      t->level ? " --level {level}" : "",
			      t->cap ? " --cap {cap}" : "",
			      t->laxity_us ? " --laxity {laxity_us}us" : "");
	text = replace(text, "{priority}", format("%d", t->priority));
	text = replace(text, "{share}", format("%u", t->share ?: 100));
	text = replace(text, "{threshold}", format("%u", col->threshold));
	text = replace(text, "{level}", format("%u", t->level));
	text = replace(text, "{cap}", format("%u", t->cap ?: 100));
	return replace(text, "{laxity_us}", format("%u", t->laxity_us));
}

static const char *other_lacks(const char *prefix, const struct tenant *t)
{
	if (t->share && !strstr(prefix, "{share}"))
		return "the prefix has no {share}";
	if (t->cap && !strstr(prefix, "{cap}"))
		return "the prefix has no {cap}";
	if (t->laxity_us && !strstr(prefix, "{laxity_us}"))
		return "the prefix has no {laxity_us}";
	return NULL;
}

static const char *xsched_lacks(const struct bench_case *c,
				const struct column *col,
				const struct tenant *t)
{
	char line[LINE_MAX_LEN], *prefix, *command;
	bool works;

	if (!read_line(CLASS, "policies", line))
		return "xsched.ko is not loaded";
	if (c->policy && !has_word(line, c->policy))
		return "the module lacks this case's policy";
	if (!t->share && !t->cap && !t->laxity_us)
		return NULL;

	prefix = scheduler_prefix(c, col, t);
	command = format("%s true 2>&1", prefix);
	works = command_works(command);
	free(command);
	free(prefix);
	return works ? NULL : "xsched run refuses this case's hints";
}

/* Why the case must be skipped in this column, or NULL. */
const char *scheduler_lacks(const struct bench_case *c,
			    const struct column *col)
{
	const char *why = c->lacks ? c->lacks() : NULL;

	if (col->server && c->measure)
		return "this case needs the module";
	for (int i = 0; i < MAX_TENANTS && !why; i++) {
		if (col->kind == XSCHED)
			why = xsched_lacks(c, col, &c->tenants[i]);
		else if (col->kind == OTHER)
			why = other_lacks(col->prefix, &c->tenants[i]);
	}
	return why;
}
