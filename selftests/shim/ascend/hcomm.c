// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libhcomm.so, as far as threads.c needs it: code that runs a thread. */
#include "hcomm.h"

void *hcomm_thread(void *job)
{
	struct hcomm_job *j = job;

	j->result = j->run();
	return NULL;
}
