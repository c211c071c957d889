// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched: picks the subcommand.
 */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

#define XS_VERSION "0.1.0"

/* In the order of --help. */
static const struct command *const commands[] = {
	&run_command,	&list_command,	  &set_command, &policy_command,
	&group_command, &focus_command,	  &top_command, &monitor_command,
	&trace_command, &metrics_command, &bpf_command, &doctor_command,
	NULL,
};

const struct command *current_command;

static void print_help(FILE *out)
{
	fputs("Usage: xsched COMMAND [OPTION]...\n"
	      "Decide which program's work an accelerator runs first.\n\n"
	      "Commands:\n",
	      out);
	for (const struct command *const *c = commands; *c; c++)
		fprintf(out, "  %-11s%s\n", (*c)->name, (*c)->summary);
	fputs("\nOptions:\n"
	      "  -h, --help     show this, or after a command its own help\n"
	      "  -V, --version  show the version\n\n"
	      "Examples:\n"
	      "  xsched run --priority -10 -- ./train\n"
	      "  xsched top\n"
	      "  xsched doctor 4242\n"
	      "  xsched set --pid 4242 --priority -20\n",
	      out);
}

static const struct command *find_command(const char *name)
{
	for (const struct command *const *c = commands; *c; c++) {
		if (!strcmp(name, (*c)->name))
			return *c;
	}
	usage_err("unknown %s '%s'", *name == '-' ? "option" : "command",
		  xs_echo(name));
}

int main(int argc, char **argv)
{
	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "-h") || !strcmp(argv[1], "--help")) {
		print_help(stdout);
		finish(EXIT_SUCCESS);
	}
	if (!strcmp(argv[1], "-V") || !strcmp(argv[1], "--version")) {
		puts("xsched " XS_VERSION);
		finish(EXIT_SUCCESS);
	}
	/* Output is UTF-8 in any locale; tables and curses need its widths. */
	setlocale(LC_CTYPE, "C.UTF-8");
	current_command = find_command(argv[1]);
	finish(current_command->main(argc - 1, argv + 1));
}
