// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Options and --help, both made from a subcommand's description.
 */
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "kmod/core/hints.h"

#define MAX_OPTIONS 64
#define HELP_COLUMN 22

/* Above every letter. The row of xs_hint_settings is added to it. */
#define KEY_HINT 0x100
/* What getopt_long() returns for a word that is no option. */
#define KEY_SUBJECT 1

const char *verb, *subject;

/* @letter is that of the short option, or 0. */
static void print_option(int letter, const char *name, const char *value,
			 const char *help)
{
	int len = letter ? printf("  -%c, ", letter) : printf("  ");

	len += printf("--%s %s", name, value ?: "");
	printf("%*s %s", len < HELP_COLUMN ? HELP_COLUMN - len : 0, "", help);
}

static void print_hints(void)
{
	static const char *const values[] = {
		[XS_UNIT_NONE] = "N",
		[XS_UNIT_PERCENT] = "PERCENT",
		[XS_UNIT_TIME] = "TIME",
	};
	const struct xs_hint_setting *row;

	puts("\nHints:");
	for (row = xs_hint_settings; row->option; row++) {
		const struct xs_hint_range *range = &xs_hint_ranges[row->hint];

		if (xs_hint_is_switch(row)) {
			print_option(0, row->option, "on|off", row->help);
			putchar('\n');
			continue;
		}
		print_option(0, row->option, values[row->unit], row->help);
		printf(" (%lld to %lld)\n", (long long)range->min,
		       (long long)range->max);
	}
	puts("A TIME is in microseconds, or has a unit: 200us, 5ms, 0.5s.");
}

static void print_help(const struct command *command)
{
	printf("Usage: xsched %s %s\n%s.\n\nOptions:\n", command->name,
	       command->arguments, command->summary);
	for (const struct command_option *o = command->options; o->name; o++) {
		bool is_short = strchr(command->letters ?: "", o->key);

		print_option(is_short ? o->key : 0, o->name, o->value, o->help);
		putchar('\n');
	}
	print_option(0, "help", NULL, "show this\n");
	if (command->takes_hints)
		print_hints();
	printf("\nExamples:\n%s", command->examples);
}

static void list_options(const struct command *command, struct option *to)
{
	for (const struct command_option *o = command->options; o->name; o++) {
		int has_arg = o->value ? required_argument : no_argument;

		*to++ = (struct option){ o->name, has_arg, NULL, o->key };
	}
	for (int i = 0; command->takes_hints && xs_hint_settings[i].option; i++)
		*to++ = (struct option){ xs_hint_settings[i].option,
					 required_argument, NULL,
					 KEY_HINT + i };
	*to = (struct option){ "help", no_argument, NULL, 'h' };
}

static void read_hint(const struct xs_hint_setting *row,
		      struct xsched_hints *hints)
{
	char *name = format_text("--%s", row->option);
	bool good = xs_settings_hint(hints, row, name, optarg, complain);

	free(name);
	if (!good)
		exit(EXIT_USAGE);
}

static void read_subject(const char *word)
{
	if (!verb && current_command->takes_verb)
		verb = word;
	else if (!subject && current_command->takes_subject)
		subject = word;
	else
		usage_err("unexpected argument '%s'", xs_echo(word));
}

/**
 * next_option() - read the current subcommand's next option
 * @argc: the subcommand's count of arguments
 * @argv: the subcommand's arguments
 * @hints: gets the hints met on the way; NULL if the subcommand takes none
 *
 * Mistakes and --help end the program here.
 *
 * Return: the option's key, with its value in optarg, or 0 after the last
 * option, with the operands at optind.
 */
int next_option(int argc, char **argv, struct xsched_hints *hints)
{
	struct option options[MAX_OPTIONS] = {};
	char letters[MAX_OPTIONS];

	/* "+" leaves a program's own options to the program. */
	snprintf(letters, sizeof(letters), "%c:h%s",
		 current_command->takes_operands ? '+' : '-',
		 current_command->letters ?: "");
	list_options(current_command, options);
	for (;;) {
		const char *word = argv[optind];
		int key = getopt_long(argc, argv, letters, options, NULL);

		switch (key) {
		case -1:
			while (optind < argc &&
			       !current_command->takes_operands)
				read_subject(argv[optind++]);
			return 0;
		case KEY_SUBJECT:
			read_subject(optarg);
			break;
		case 'h':
			print_help(current_command);
			finish(EXIT_SUCCESS);
		case ':':
			usage_err("%s needs a value", xs_echo(word));
		case '?':
			usage_err("unknown option '%s'", xs_echo(word));
		default:
			if (key < KEY_HINT)
				return key;
			read_hint(&xs_hint_settings[key - KEY_HINT], hints);
		}
	}
}

static __s64 option_value(const char *name, enum xs_unit unit, __s64 min,
			  __s64 max)
{
	__s64 value;

	if (xs_parse_number(optarg, unit, &value) && value >= min &&
	    value <= max)
		return value;
	usage_err("bad value '%s' for %s: expected a %s from %lld to %lld",
		  xs_echo(optarg), name,
		  unit == XS_UNIT_PERCENT ? "percentage" : "number",
		  (long long)min, (long long)max);
}

/* The value of the option just read, which the user knows as @name. */
__s64 option_number(const char *name, __s64 min, __s64 max)
{
	return option_value(name, XS_UNIT_NONE, min, max);
}

__s64 option_percent(const char *name, __s64 min, __s64 max)
{
	return option_value(name, XS_UNIT_PERCENT, min, max);
}

/*
 * In microseconds. Hints may leave the unit out, but "--duration 10" would
 * surprise whoever meant seconds.
 */
__s64 option_time(const char *name)
{
	__s64 us;

	if (!xs_parse_number(optarg, XS_UNIT_NONE, &us) &&
	    xs_parse_number(optarg, XS_UNIT_TIME, &us) && us >= 1000 &&
	    us <= 86400 * 1000000LL)
		return us;
	usage_err("bad value '%s' for %s: expected a time with its unit, from 1ms to 86400s",
		  xs_echo(optarg), name);
}
