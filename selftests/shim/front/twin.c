// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Just enough of HIP and NCCL to tell copies apart: each ends the process if it
 * is given a handle that another has made. use() calls it as a program would.
 */
#include <stdatomic.h>

#include "plugin.h"
#include "tools/testbed/adapters/must.h"

/* The handles are all this address. */
static char own[64];
static atomic_int nr_polls, nr_counts;

static int make(void **handle)
{
	*handle = own;
	return 0;
}

static int check(void *handle)
{
	MUST(handle && handle != own);
	return 0;
}

int hipGetLastError(void)
{
	return 0;
}

int hipPeekAtLastError(void)
{
	return 0;
}

int hipGetDevice(int *device)
{
	*device = 0;
	return 0;
}

int hipGetStreamDeviceId(void *stream)
{
	return 0;
}

int hipDeviceGetPCIBusId(char *text, int size, int device)
{
	return snprintf(text, size, "0000:03:00.0") < 0;
}

int hipMemsetAsync(void *to, int value, size_t size, void *stream)
{
	return check(stream);
}

int hipEventCreateWithFlags(void **event, unsigned int flags)
{
	return make(event);
}

int hipEventRecord(void *event, void *stream)
{
	return check(event) || check(stream);
}

int hipEventQuery(void *event)
{
	nr_polls++;
	return check(event);
}

int hipEventDestroy(void *event)
{
	return check(event);
}

int ncclCommInitAll(void **comms, int count, int *devices)
{
	return make(comms);
}

int ncclCommSplit(void *comm, int color, int key, void **child, void *config)
{
	return check(comm) || make(child);
}

int ncclCommUserRank(void *comm, int *rank)
{
	*rank = 0;
	return check(comm);
}

int ncclCommCount(void *comm, int *count)
{
	nr_counts++;
	*count = 1;
	return check(comm);
}

void probe(void)
{
	MUST(hipGetLastError());
}

/* Nothing here waits for the work, so only the engine's threads can poll it. */
static void submit_until_polled(void *stream)
{
	int before = nr_polls;

	MUST(hipMemsetAsync(NULL, 0, 1, stream));
	while (nr_polls == before)
		usleep(1000);
}

void use(void)
{
	void *comm, *child;

	submit_until_polled(own);
	submit_until_polled(NULL);
	MUST(ncclCommInitAll(&comm, 1, NULL));
	MUST(ncclCommSplit(comm, 0, 0, &child, NULL));
	MUST_EQ(nr_counts, 1);
	puts("scheduled");
}
