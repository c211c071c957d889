/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For the APIs: the hints of the runtime queues, by the program's handles.
 */
#ifndef XS_NAMES_H
#define XS_NAMES_H

#include "engine.h"
#include "kmod/core/hints.h"

int xs_name_add(void *handle);
void xs_name_del(void *handle);
void xs_name_forget(void *handle);
void xs_lanes_visit(void *handle, xs_visit_fn *visit, void *data);
int xs_hints_set(void *handle, const struct xsched_hints *hints, bool by_name);
int xs_hints_set_all(const struct xsched_hints *hints);
s64 xs_hint_get(void *handle, enum xsched_hint hint);

#endif /* XS_NAMES_H */
