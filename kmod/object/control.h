/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_CONTROL_H
#define XS_OBJECT_CONTROL_H

#include <linux/idr.h>
#include <linux/xarray.h>

#include "uapi/xsched.h"

struct vm_area_struct;
struct xs_kqueue;

#define XS_NR_SLOTS 16384

/**
 * struct xs_control - the control pages of one client
 * @pages: by their offset in the file; made on first use and kept to the end
 * @slots: the numbers of the slots in use
 */
struct xs_control {
	struct xarray pages;
	struct ida slots;
};

void xs_control_init(struct xs_control *control);
void xs_control_destroy(struct xs_control *control);
void xs_control_describe(struct xsched_query *query);
int xs_control_get_slot(struct xs_kqueue *kq);
void xs_control_put_slot(struct xs_kqueue *kq);
int xs_control_mmap(struct xs_control *control, struct vm_area_struct *vma);

#endif /* XS_OBJECT_CONTROL_H */
