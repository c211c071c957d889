// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The text of a fault. CANN gives it to the first thread whose call runs into
 * the fault, and to no other. If that is one of the engine's threads, the text
 * is kept until a call of the program's fails. It then goes back to CANN's
 * error manager on that thread, where aclGetRecentErrMsg() and the graph
 * engine's GEGetErrorMsg() both look. If no wrapped call fails, or the release
 * cannot take the text back, it is added to the next aclGetRecentErrMsg().
 */
#include <stdio.h>
#include <stdlib.h>

#include "ascend.h"

#define REPORT XS__ZN13error_message17ReportInnerErrMsgEPKcS1_jS1_S1_z
/* The runtime's code for a message that has no code of its own. */
#define INNER_ERROR "EE9999"
/* A message has at most 1024 bytes, with the name of its source. */
#define PIECE_MAX 896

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

/* To be called on a thread whose call has failed. */
void xs_acl_return_text(void)
{
	int (*report)(const char *file, const char *function, u32 line,
		      const char *code, const char *format, ...);
	char *text;

	report = READ_ONCE(kept) ? xs_optional(REPORT) : NULL;
	if (!report)
		return;
	text = __atomic_exchange_n(&kept, NULL, __ATOMIC_ACQUIRE);
	for (const char *at = text; at && *at; at += strspn(at, "\n")) {
		int length = min_t(size_t, strcspn(at, "\n"), PIECE_MAX);

		report("xsched", "poll", 0, INNER_ERROR, "%.*s", length, at);
		at += length;
	}
	free(text);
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
