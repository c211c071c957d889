// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What people call the tenant in a cgroup: its pod, container, job or unit.
 */
#include <glob.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "tenant.h"

#define END "(/|$)"

enum kind {
	KIND_POD,
	KIND_NAMED,
	/* A login or a terminal, whose user says more than its number. */
	KIND_USER,
};

/*
 * The first that matches wins, and its first group is the name. A leading ".*"
 * finds the innermost, since systemd and containers nest.
 */
static const struct rule {
	enum kind kind;
	const char *pattern;
} rules[] = {
	{ KIND_POD, "/kubepods.*[-/]pod([-_0-9a-f]{32,36})(\\.slice)?" END },
	/* Docker and Podman show the first 12 digits of a container's id. */
	{ KIND_NAMED, ".*/([a-z-]+[-/][0-9a-f]{12})[0-9a-f]{52}([./]|$)" },
	{ KIND_NAMED, "slurmstepd\\.scope/(job_[0-9]+)" END },
	{ KIND_USER, "/(session|vte-spawn|tmux-spawn)-[^/]*\\.scope$" },
	{ KIND_NAMED, ".*/([^/]+\\.(service|scope))" END },
	{ KIND_NAMED, "^/(.+)" },
};

#define NR_RULES (sizeof(rules) / sizeof(*rules))

static bool matches(size_t rule, const char *cgroup, char name[TENANT_SIZE])
{
	static regex_t *compiled[NR_RULES];
	regmatch_t parts[2];

	if (!compiled[rule]) {
		compiled[rule] = must(malloc(sizeof(regex_t)));
		if (regcomp(compiled[rule], rules[rule].pattern, REG_EXTENDED))
			cli_err("out of memory");
	}
	if (regexec(compiled[rule], cgroup, 2, parts, 0))
		return false;
	snprintf(name, TENANT_SIZE, "%.*s", parts[1].rm_eo - parts[1].rm_so,
		 cgroup + parts[1].rm_so);
	return true;
}

/*
 * Replaces a pod's uid with NAMESPACE/NAME. Under any runtime, kubelet has a
 * folder NAMESPACE_NAME_UID for its logs. Usually only root may look there.
 */
static void name_pod(const char *root, char name[TENANT_SIZE])
{
	char *uid = must(strdup(name)), *pattern;
	glob_t found;

	/* In the name of a slice, a dash would mean a parent. */
	for (char *c = strchr(uid, '_'); c; c = strchr(c, '_'))
		*c = '-';
	pattern = format_text("%s/var/log/pods/*_*_%s", root, uid);
	if (glob(pattern, 0, NULL, &found)) {
		snprintf(name, TENANT_SIZE, "pod%s", uid);
	} else {
		char *rest = basename(found.gl_pathv[0]);
		const char *namespace = strsep(&rest, "_");

		snprintf(name, TENANT_SIZE, "%s/%s", namespace,
			 strsep(&rest, "_"));
	}
	globfree(&found);
	free(pattern);
	free(uid);
}

/**
 * tenant_of_cgroup() - name the tenant in a cgroup
 * @root: "", or a directory that stands for the system's root
 * @cgroup: the cgroup's name, as in /proc/PID/cgroup
 * @name: room for the result
 *
 * Return: @name, or NULL if the tenant is best named by its user.
 */
const char *tenant_of_cgroup(const char *root, const char *cgroup,
			     char name[TENANT_SIZE])
{
	/* In the command's own locale, only valid UTF-8 would match. */
	locale_t bytes = must(newlocale(LC_ALL_MASK, "C", NULL));
	locale_t old = uselocale(bytes);
	size_t rule = 0;

	while (rule < NR_RULES && !matches(rule, cgroup, name))
		rule++;
	uselocale(old);
	freelocale(bytes);

	if (rule == NR_RULES || rules[rule].kind == KIND_USER)
		return NULL;
	if (rules[rule].kind == KIND_POD)
		name_pod(root, name);
	return name;
}
