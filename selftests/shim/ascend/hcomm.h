/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef ASCEND_HCOMM_H
#define ASCEND_HCOMM_H

#include <stddef.h>

struct hcomm_job {
	int (*run)(void);
	int result;
};

__attribute__((visibility("default"))) void *hcomm_thread(void *job);

#endif /* ASCEND_HCOMM_H */
