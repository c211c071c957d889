// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Compares what the programs launched with what the accelerator ran.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tools/testbed/vaccel/libvaccel.h"
#include "stress.h"

static int by_tag(const void *a, const void *b)
{
	uint64_t x = ((const struct vaccel_record *)a)->tag;
	uint64_t y = ((const struct vaccel_record *)b)->tag;

	return (x > y) - (x < y);
}

/* All commands below @tag have been checked, so none of those may be left. */
static bool is_stray(const struct vaccel_record *at,
		     const struct vaccel_record *end, uint64_t tag)
{
	if (at == end || at->tag >= tag)
		return false;
	printf("# command %#llx ran, and nobody launched it\n",
	       (unsigned long long)at->tag);
	return true;
}

/* Steps over the records of one command, and tells whether they are right. */
static bool check_command(const struct vaccel_record **at,
			  const struct vaccel_record *end, uint64_t tag,
			  bool needed)
{
	unsigned int runs = 0, errors = 0;

	if (is_stray(*at, end, tag))
		return false;
	for (; *at < end && (*at)->tag == tag; ++*at) {
		runs++;
		errors += (*at)->error != 0;
	}
	if (needed ? runs == 1 && !errors : runs <= 1)
		return true;
	printf("# command %#llx ran %u times, and failed %u times\n",
	       (unsigned long long)tag, runs, errors);
	return false;
}

/* What a program had not waited for when it ended may not have run at all. */
bool ran_exactly_once(void)
{
	struct vaccel_record *records;
	long count = vaccel_record_read(0, &records), interrupted = 0;
	const struct vaccel_record *at = records, *end;
	bool right = true;

	if (count <= 0)
		return false;
	end = records + count;
	for (long i = 0; i < count; i++)
		interrupted += records[i].interruptions > 0;
	printf("# %ld commands, of which %ld were interrupted\n", count,
	       interrupted);

	qsort(records, count, sizeof(*records), by_tag);
	for (uint32_t life = 0; right && life < board->nr_lives; life++) {
		const struct life *l = &board->lives[life];

		for (uint32_t n = 0; right && n < l->issued; n++)
			right = check_command(&at, end, tag_of(life, n),
					      n < l->checked);
	}
	right = right && !is_stray(at, end, UINT64_MAX) && at == end;
	free(records);
	return right;
}
