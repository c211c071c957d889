// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reading the accelerator's record. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

#define CHUNK 64

uint64_t vaccel_record_mark(void)
{
	struct vaccel_info info = {};

	if (vaccel_open() > 0)
		va_ioctl(VACCEL_IOC_INFO, &info);
	return info.records;
}

static int read_range(uint64_t from, uint64_t to, struct vaccel_record *records)
{
	while (from < to) {
		struct vaccel_read args = { from, (uintptr_t)records,
					    to - from };
		int err = va_ioctl(VACCEL_IOC_READ, &args);

		if (err)
			return err;
		from += args.count;
		records += args.count;
	}
	return 0;
}

long vaccel_record_read(uint64_t mark, struct vaccel_record **records)
{
	uint64_t end = vaccel_record_mark();
	int err;

	*records = NULL;
	if (mark > end)
		return -EINVAL;
	*records = calloc(end - mark + 1, sizeof(**records));
	err = *records ? read_range(mark, end, *records) : -ENOMEM;
	if (!err)
		return end - mark;
	free(*records);
	*records = NULL;
	return err;
}

/* The end of the stream's last command up to it, if that came after it. */
uint64_t vaccel_event_time(struct vaccel_event event)
{
	struct vaccel_record chunk[CHUNK] = {};
	uint64_t to = vaccel_record_mark();
	uint32_t pid = getpid();

	while (to) {
		uint64_t from = to > CHUNK ? to - CHUNK : 0;

		if (read_range(from, to, chunk))
			break;
		for (; to > from; to--) {
			const struct vaccel_record *r = &chunk[to - from - 1];

			if (r->end <= event.recorded)
				return event.recorded;
			if (r->pid == pid && r->stream == event.point.stream &&
			    r->count <= event.point.count)
				return r->end;
		}
	}
	return event.recorded;
}
