// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Linked into a test or preloaded, these come before the engine's functions.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "spy.h"

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

struct spy spy;

bool xs_enter(struct xs_stream *s, struct xs_call *call)
{
	spy.wholes += !call->total;
	spy.pieces += call->total && call->units;
	spy.fractions += call->units && call->units < call->total;
	spy.queue = xs_stream_desc(s)->priv;
	return REAL(xs_enter)(s, call);
}

void xs_ran_whole(struct xs_stream *s, enum xsched_whole reason)
{
	spy.reason = reason;
	REAL(xs_ran_whole)(s, reason);
}

/* For scripts: writes the two counts to the file that SPY_REPORT names. */
static __attribute__((destructor)) void report(void)
{
	const char *path = getenv("SPY_REPORT");
	FILE *file = path && spy.queue ? fopen(path, "we") : NULL;

	if (!file)
		return;
	fprintf(file, "%u %u\n", spy.pieces, spy.fractions);
	fclose(file);
}
