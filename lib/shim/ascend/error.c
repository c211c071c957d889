// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The text of a fault. CANN gives it to the first thread whose call runs into
 * the fault, and to no other. If that is one of the engine's threads, the text
 * is kept for the program's next aclGetRecentErrMsg().
 */
#include <stdio.h>
#include <stdlib.h>

#include "ascend.h"

/* Atomic: the text that is kept, or NULL. */
static char *kept;

static const char *take_real_text(void)
{
	typeof(&aclGetRecentErrMsg) real =
		xs_real(&xs_shim.symbols[XS_aclGetRecentErrMsg]);

	return real ? real() : NULL;
}

/* Returns @err, which is the result of a call that the shim has made. */
int xs_acl_keep_text(int err)
{
	const char *text;
	char *copy, *none = NULL;

	/* A poll is one level. Inside a call, the text is where it belongs. */
	if (!err || xs_polled_depth > 1)
		return err;
	text = take_real_text();
	copy = text ? strdup(text) : NULL;
	/* Only the first failure brings the fault's text. */
	if (!__atomic_compare_exchange_n(&kept, &none, copy, false,
					 __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		free(copy);
	return err;
}

/* As CANN's, the result lasts until the thread's next call. */
const char *aclGetRecentErrMsg(void)
{
	static __thread char *last;
	char *first = __atomic_exchange_n(&kept, NULL, __ATOMIC_ACQUIRE);
	const char *text = take_real_text();

	free(last);
	last = first;
	if (!first)
		return text;
	if (text && asprintf(&last, "%s%s", first, text) >= 0)
		free(first);
	else
		last = first;
	return last;
}
