// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The loader of a command that was built without libbpf.
 */
#include "cli.h"
#include "loader.h"

static _Noreturn void refuse(void)
{
	cli_err("this xsched was built without libbpf 1.4 or later; install that, or on Debian 12 run 'tools/vm/setup bpf', and build it again");
}

const char *loader_open(const char *path, bool verbose)
{
	refuse();
}

void loader_verify(void)
{
	refuse();
}

bool loader_attach(void)
{
	refuse();
}

bool loader_detach(const char *name)
{
	refuse();
}
