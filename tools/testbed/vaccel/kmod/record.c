// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What ran when: a ring that any user may read. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "vaccel.h"

#define CHUNK 256

static unsigned int records = 262144;
module_param(records, uint, 0444);
MODULE_PARM_DESC(records, "Commands that the record holds (262144)");

static struct vaccel_record *ring;
static u64 next;

void va_record_add(const struct vaccel_record *record)
{
	ring[next++ % records] = *record;
}

u64 va_record_next(void)
{
	return next;
}

int va_record_read(struct vaccel_read *args)
{
	struct vaccel_record *chunk;
	u64 n = 0;
	int err = 0;

	chunk = kmalloc_array(CHUNK, sizeof(*chunk), GFP_KERNEL);
	if (!chunk)
		return -ENOMEM;
	va_lock();
	if (args->next > next)
		err = -EINVAL;
	else if (next - args->next > records)
		err = -EOVERFLOW;
	else
		n = min3(args->count, next - args->next, (u64)CHUNK);
	for (u64 i = 0; i < n; i++)
		chunk[i] = ring[(args->next + i) % records];
	va_unlock();

	if (copy_to_user(u64_to_user_ptr(args->records), chunk,
			 n * sizeof(*chunk)))
		err = -EFAULT;
	args->count = n;
	kfree(chunk);
	return err;
}

int va_record_init(void)
{
	if (!records)
		return -EINVAL;
	ring = vmalloc_array(records, sizeof(*ring));
	return ring ? 0 : -ENOMEM;
}

void va_record_exit(void)
{
	vfree(ring);
}
