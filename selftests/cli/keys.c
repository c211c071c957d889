// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * keys ROOT NAME: prints the key of a device, and whether it may be present.
 * keys BUS VENDOR INTEGRATED: prints a shim's key for a GPU that tells no
 * address.
 */
#include <stdio.h>

#include "lib/shim/common/key.h"
#include "tools/xsched/cli.h"
#include "tools/xsched/key.h"

const struct command *current_command;

int main(int argc, char **argv)
{
	char key[XSCHED_KEY_SIZE];

	if (argc == 4) {
		bool named = xs_key_gpu(key, argv[1],
					strtoul(argv[2], NULL, 16),
					!strcmp(argv[3], "yes"));

		return puts(named ? key : "none") < 0;
	}
	if (argc != 3 || !key_from_name(argv[1], argv[2], key))
		return EXIT_USAGE;
	printf("%s %s\n", key, key_may_be_present(argv[1], key) ? "yes" : "no");
	return EXIT_SUCCESS;
}
