/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The XQueue API, which is XSched's. Link with -lxsched, or by XSched's names
 * for it, -lpreempt and -lhalRUNTIME.
 */
#ifndef XSCHED_XSCHED_H
#define XSCHED_XSCHED_H

#include "hint.h"
#include "xqueue.h"

#endif /* XSCHED_XSCHED_H */
