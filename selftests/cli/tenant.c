// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * tenant ROOT CGROUP: prints the name of the cgroup's tenant, or "(user)".
 */
#include <locale.h>
#include <stdio.h>

#include "tools/xsched/cli.h"
#include "tools/xsched/tenant.h"

const struct command *current_command;

int main(int argc, char **argv)
{
	char name[TENANT_SIZE];

	if (argc != 3)
		return EXIT_USAGE;
	setlocale(LC_CTYPE, "C.UTF-8");
	puts(tenant_of_cgroup(argv[1], argv[2], name) ?: "(user)");
	return EXIT_SUCCESS;
}
