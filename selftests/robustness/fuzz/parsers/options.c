// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The command's options, for a subcommand that has one of each kind and does
 * nothing. The first word only chooses what else the subcommand takes.
 */
#include <setjmp.h>
#include <stdio.h>

#include "input.h"
#include "kmod/core/hints.h"
#include "tools/xsched/cli.h"

static const struct command_option options[] = {
	{ "json", 'j', NULL, "a switch" },
	{ "count", 'n', "N", "a number" },
	{ "floor", 'f', "PERCENT", "a percentage" },
	{ "duration", 'd', "TIME", "a time" },
	{}
};

static struct command command = {
	.name = "fuzz",
	.summary = "",
	.arguments = "",
	.options = options,
	.letters = "n:",
	.examples = "",
};

const struct command *current_command = &command;

static jmp_buf *way_out;

_Noreturn void real_exit(int status) __asm__("__real_exit");
_Noreturn void caught_exit(int status) __asm__("__wrap_exit");

void caught_exit(int status)
{
	if (!way_out)
		real_exit(status);
	assert(status == EXIT_SUCCESS || status == EXIT_USAGE);
	longjmp(*way_out, 1 + status);
}

static void read_options(int argc, char **argv)
{
	struct xsched_hints hints = {};
	int key;

	while ((key = next_option(argc, argv,
				  command.takes_hints ? &hints : NULL))) {
		if (key == 'n')
			assert(llabs(option_number("--count", -9, 9)) <= 9);
		else if (key == 'f')
			assert((__u64)option_percent("--floor", 0, 50) <= 50);
		else if (key == 'd')
			assert(option_time("--duration") >= 1000);
		else
			assert(key == 'j');
	}
	assert(!xs_hints_check(&hints));
	assert(command.takes_operands ? optind <= argc : optind == argc);
	assert(command.takes_subject || !subject);
}

static bool is_refused(struct words *words)
{
	static jmp_buf target;

	way_out = &target;
	switch (setjmp(target)) {
	case 0:
		read_options(words->count, words->word);
		return false;
	case 1 + EXIT_USAGE:
		return true;
	default:
		return false;
	}
}

/* Makes getopt_long() forget a word that it had read in part. */
static void reset_getopt(void)
{
	char name[] = "fuzz", *argv[] = { name, NULL };

	optind = 0;
	if (getopt(1, argv, command.takes_operands ? "+" : "-") != -1)
		abort();
	subject = NULL;
}

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size)
{
	struct words words = split(data, size);
	FILE *own_out = stdout, *own_err = stderr;
	char help[8192], error[1024] = "", *end;
	bool refused;

	command.takes_hints = *words.word[0] & 1;
	command.takes_operands = *words.word[0] & 2;
	command.takes_subject = *words.word[0] & 4;
	reset_getopt();

	stdout = fmemopen(help, sizeof(help), "w");
	stderr = fmemopen(error, sizeof(error), "w");
	refused = is_refused(&words);
	way_out = NULL;
	fclose(stdout);
	fclose(stderr);
	stdout = own_out;
	stderr = own_err;

	/* A refusal says why in one plain line. Otherwise there is silence. */
	end = strchrnul(error, '\n');
	assert(refused ? end != error && !strcmp(end, "\n") : !*error);
	*end = '\0';
	assert(is_text(error));
	free_words(&words);
	return 0;
}
