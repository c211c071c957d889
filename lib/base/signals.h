/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_SIGNALS_H
#define XS_SIGNALS_H

#include "base.h"

/* Atomic, and a futex: how many SIGINTs and SIGTERMs have been noticed. */
extern u32 xs_nr_signals;

/* The caller serialises these two. */
bool xs_signals_watch(void);
void xs_signals_unwatch(void);

#endif /* XS_SIGNALS_H */
