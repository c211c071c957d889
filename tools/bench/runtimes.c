// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* With --runtime, some of the cases run through that runtime's adapter. */
#include "bench.h"

static const struct figure stream_figures[] = {
	{ "time per kernel", "us", .ratio = true, .max = 1.03 },
	{},
};

static const struct figure empty_figures[] = {
	{ "time per kernel", "us", .ratio = true, .max = 1.25 },
	{},
};

/* Returns the cases to run if none are named. */
char *const *runtime_choose(const char *name)
{
	static char *const names[] = { "latency", "stream", "empty", NULL };

	setup.runtime = name;
	return names;
}

/* The case with the targets that apply. The next call overwrites it. */
const struct bench_case *runtime_case(const struct bench_case *c)
{
	static struct bench_case adapted;

	if (!setup.runtime)
		return c;
	adapted = *c;
	if (c->derive == derive_per_kernel)
		adapted.figures = c->tenants->load->kernel_us ? stream_figures :
								empty_figures;
	if (c->derive == derive_limit)
		adapted.figures = demo_case.figures;
	return &adapted;
}
