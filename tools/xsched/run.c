// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched run: become a program, with the shims loaded into it. Without the
 * module it starts a server first. The program runs even if that fails, unless
 * it is --strict.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "lib/transport/announce.h"
#include "server.h"
#include "shims.h"
#include "strict.h"

/* As in shells. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static void export_hints(const struct xsched_hints *hints)
{
	const struct xs_hint_setting *row;

	for (row = xs_hint_settings; row->option; row++) {
		char *value;

		if (!(hints->mask & XSCHED_HINT_BIT(row->hint)))
			continue;
		value = format_text("%lld", (long long)hints->value[row->hint]);
		if (setenv(row->variable, value, 1))
			cli_err("cannot set %s: %m", row->variable);
		free(value);
	}
}

/*
 * AddressSanitizer stops a program unless its library is loaded first, in case
 * an earlier one replaces malloc(). No shim does. The user's options come after
 * ours, and so override it.
 */
static void allow_address_sanitizer(void)
{
	static const char option[] = "verify_asan_link_order=0";
	const char *given = getenv("ASAN_OPTIONS") ?: "";
	char *all;

	if (strstr(given, option))
		return;
	all = format_text("%s%s%s", option, *given ? ":" : "", given);
	if (setenv("ASAN_OPTIONS", all, 1))
		cli_err("cannot set ASAN_OPTIONS: %m");
	free(all);
}

/* The program and its children need not say the same again. */
static void name_unknown_variables(void)
{
	const char *old = getenv(XS_IGNORE_VARIABLE) ?: "";
	char names[1024], *list;

	xs_settings_unknown(complain, names, sizeof(names));
	if (!*names)
		return;
	list = format_text("%s%s", old, *old ? names : names + 1);
	if (setenv(XS_IGNORE_VARIABLE, list, 1))
		cli_err("cannot set %s: %m", XS_IGNORE_VARIABLE);
	free(list);
}

/* Preloads the shims of @runtimes, or with none given all there are. */
static void preload(const char *const *runtimes)
{
	struct shims shims;

	shims_find(&shims);
	for (int i = 0; runtimes[i]; i++)
		shims_preload(&shims, shims_pick(&shims, runtimes[i]));
	for (int i = 0; !*runtimes && i < shims.count; i++) {
		const char *file = shims.files[i]->d_name;

		/*
		 * CoreX's shim has CUDA's symbols, and would clash with its
		 * shim.
		 */
		if (strcmp(file, "libshimcorex.so") != 0)
			shims_preload(&shims, file);
	}
	shims_free(&shims);
}

static int run_main(int argc, char **argv)
{
	const char **runtimes = must(calloc(argc, sizeof(*runtimes)));
	struct xsched_hints hints = {};
	struct xs_settings settings;
	int count = 0, key, error;

	while ((key = next_option(argc, argv, &hints))) {
		if (key == 's')
			runtimes[count++] = optarg;
		else if (setenv("XSCHED_STRICT", "on", 1))
			cli_err("cannot set XSCHED_STRICT: %m");
	}
	if (optind == argc)
		usage_err("name the program to run");

	/* Options first: a bad variable does no harm once it is replaced. */
	export_hints(&hints);
	name_unknown_variables();
	if (xs_settings_from_env(&settings, complain))
		exit(EXIT_USAGE);
	server_start_for(&settings);
	xs_announce_with(&settings);
	preload(runtimes);
	if (settings.strict)
		strict_check(argv + optind, runtimes, &settings);
	free(runtimes);
	allow_address_sanitizer();

	execvp(argv[optind], argv + optind);
	error = errno;
	fprintf(stderr, "xsched: cannot run '%s': %m\n", xs_echo(argv[optind]));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static const struct command_option options[] = {
	{ "shim", 's', "RUNTIME",
	  "schedule only this runtime; may be repeated" },
	{ "strict", 'S', NULL, "fail rather than run it unscheduled" },
	{}
};

const struct command run_command = {
	.name = "run",
	.summary = "Run a program with its accelerator work scheduled",
	.arguments = "[OPTION]... [HINT]... [--] PROGRAM [ARGUMENT]...",
	.options = options,
	.takes_hints = true,
	.takes_operands = true,
	.examples = "  xsched run --priority -10 -- ./train --epochs 50\n"
		    "  xsched run --priority 1 --shim opencl -- ./infer\n",
	.main = run_main,
};
