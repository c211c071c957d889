/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_CLI_H
#define XS_TOOL_CLI_H

#include <getopt.h>
#include <stdlib.h>

#include "lib/config/settings.h"

#define EXIT_USAGE 2

#ifndef __printf
#define __printf(fmt, args) __attribute__((__format__(printf, fmt, args)))
#endif

/**
 * struct command_option - an option of a subcommand
 * @name: its long name, without the dashes
 * @key: a letter by which next_option() returns it
 * @value: what --help calls its value, or NULL if it takes none
 * @help: a few words for --help
 */
struct command_option {
	const char *name;
	int key;
	const char *value;
	const char *help;
};

/**
 * struct command - a subcommand
 * @name: the word that selects it
 * @summary: one line on what it does
 * @arguments: what follows @name in the usage line
 * @options: its own options, up to one whose name is NULL
 * @letters: as for getopt(), the keys that are short options too; or NULL
 * @takes_hints: whether it also has an option for each hint
 * @takes_operands: whether anything may follow the options
 * @takes_verb: whether its first word that is not an option is stored in the
 *	variable verb
 * @takes_subject: whether one more such word may stand among the options, to be
 *	stored in the variable subject
 * @examples: indented lines for --help
 * @main: does the work and returns the exit status; argv[0] is @name
 */
struct command {
	const char *name;
	const char *summary;
	const char *arguments;
	const struct command_option *options;
	const char *letters;
	bool takes_hints;
	bool takes_operands;
	bool takes_verb;
	bool takes_subject;
	const char *examples;
	int (*main)(int argc, char **argv);
};

/* Each subcommand has a file of its name, and an entry in main.c's table. */
extern const struct command run_command, list_command, set_command;
extern const struct command policy_command, group_command, focus_command;
extern const struct command top_command, monitor_command, trace_command;
extern const struct command metrics_command, bpf_command, doctor_command;

/* main.c: the subcommand being run, or NULL before it is known. */
extern const struct command *current_command;

/*
 * report.c. Like err(3), cli_err() exits with 1, and usage_err() with
 * EXIT_USAGE. Pass whatever the user typed through xs_echo() or xs_plain().
 */
void complain(const char *message);
_Noreturn void cli_err(const char *format, ...) __printf(1, 2);
_Noreturn void usage_err(const char *format, ...) __printf(1, 2);
_Noreturn void finish(int status);
void *must(void *allocation);
char *format_text(const char *format, ...) __printf(1, 2);

/* options.c */
extern const char *verb, *subject;
int next_option(int argc, char **argv, struct xsched_hints *hints);
__s64 option_number(const char *name, __s64 min, __s64 max);
__s64 option_percent(const char *name, __s64 min, __s64 max);
__s64 option_time(const char *name);

#endif /* XS_TOOL_CLI_H */
