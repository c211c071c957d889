// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The control pages: two arrays of slots that a client maps.
 */
#include <linux/gfp.h>

#include "client.h"
#include "control.h"
#include "kmod/compat.h"
#include "kmod/lock.h"
#include "queue.h"

/* A cache line each, so that queues on different CPUs do not share one. */
#define SLOT_STRIDE 64
#define ARRAY_BYTES ((unsigned long)XS_NR_SLOTS * SLOT_STRIDE)
#define ARRAY_PAGES (ARRAY_BYTES >> PAGE_SHIFT)
#define GRANT_OFFSET 0
#define PROGRESS_OFFSET ARRAY_BYTES

static_assert(sizeof(struct xsched_grant_slot) <= SLOT_STRIDE);
static_assert(sizeof(struct xsched_progress_slot) <= SLOT_STRIDE);

void xs_control_init(struct xs_control *control)
{
	xa_init_flags(&control->pages, XA_FLAGS_ACCOUNT);
	ida_init(&control->slots);
}

void xs_control_destroy(struct xs_control *control)
{
	unsigned long index;
	struct page *page;

	xa_for_each(&control->pages, index, page)
		put_page(page);
	xa_destroy(&control->pages);
	ida_destroy(&control->slots);
}

void xs_control_describe(struct xsched_query *query)
{
	query->nr_slots = XS_NR_SLOTS;
	query->grant_stride = SLOT_STRIDE;
	query->progress_stride = SLOT_STRIDE;
	query->grant_offset = GRANT_OFFSET;
	query->progress_offset = PROGRESS_OFFSET;
}

/* Takes no lock of ours, since a page fault may be the first to ask. */
static struct page *page_at(struct xs_control *control, pgoff_t index)
{
	struct page *page, *old;

	page = xa_load(&control->pages, index);
	if (page)
		return page;

	page = alloc_page(XS_GFP_UNTHROTTLED | __GFP_ZERO) ?:
		       alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);
	if (!page)
		return NULL;

	old = xa_cmpxchg(&control->pages, index, NULL, page, GFP_KERNEL);
	if (!old)
		return page;
	put_page(page);
	return xa_is_err(old) ? NULL : old;
}

static void *clean_slot(struct xs_control *control, unsigned long array,
			u32 slot)
{
	unsigned long offset = array + (unsigned long)slot * SLOT_STRIDE;
	struct page *page = page_at(control, offset >> PAGE_SHIFT);

	if (!page)
		return NULL;
	return memset(page_address(page) + offset_in_page(offset), 0,
		      SLOT_STRIDE);
}

int xs_control_get_slot(struct xs_kqueue *kq)
{
	struct xs_control *control = &kq->client->control;
	int slot;

	slot = ida_alloc_max(&control->slots, XS_NR_SLOTS - 1, GFP_KERNEL);
	if (slot < 0)
		return slot;

	kq->slot = slot;
	kq->core.grant = clean_slot(control, GRANT_OFFSET, slot);
	kq->core.progress = clean_slot(control, PROGRESS_OFFSET, slot);
	if (kq->core.grant && kq->core.progress)
		return 0;

	xs_control_put_slot(kq);
	return -ENOMEM;
}

void xs_control_put_slot(struct xs_kqueue *kq)
{
	ida_free(&kq->client->control.slots, kq->slot);
}

static vm_fault_t control_fault(struct vm_fault *vmf)
{
	vmf->page = page_at(vmf->vma->vm_private_data, vmf->pgoff);
	if (!vmf->page)
		return VM_FAULT_OOM;
	get_page(vmf->page);
	return 0;
}

static const struct vm_operations_struct control_vm_ops = {
	.fault = control_fault,
};

int xs_control_mmap(struct xs_control *control, struct vm_area_struct *vma)
{
	bool grants = vma->vm_pgoff < ARRAY_PAGES;

	/* A mapping lies within one array, and cannot grow. */
	if (!(vma->vm_flags & VM_MAYSHARE) ||
	    vma->vm_pgoff >= 2 * ARRAY_PAGES ||
	    vma_pages(vma) > ARRAY_PAGES - vma->vm_pgoff % ARRAY_PAGES)
		return -EINVAL;
	if (grants && (vma->vm_flags & VM_WRITE))
		return -EPERM;

	/* VM_IO also keeps madvise(MADV_DOFORK) from undoing VM_DONTCOPY. */
	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP | VM_IO,
		     grants ? VM_MAYWRITE : 0);
	vma->vm_private_data = control;
	vma->vm_ops = &control_vm_ops;
	return 0;
}
