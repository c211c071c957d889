// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "vta.h"

void *VTADeviceAlloc(void)
{
	struct vaccel_stream *stream;

	MUST(vaccel_open() < 1);
	MUST(vaccel_stream_create(0, &stream));
	return stream;
}

void VTADeviceFree(void *device)
{
	vaccel_stream_destroy(device);
}

int VTADeviceRun(void *device, uint64_t address, uint32_t count,
		 uint32_t patience)
{
	const union {
		uint64_t address;
		const struct standin_job *jobs;
	} memory = { address };

	if (!patience || !memory.jobs)
		return 1;
	for (uint32_t i = 0; i < count; i++)
		MUST(job_submit(device, &memory.jobs[i]));
	return !!vaccel_stream_sync(device, VACCEL_FOREVER);
}

void VTASynchronize(void *command, uint32_t patience)
{
	struct vta_command *c = command;

	MUST(VTADeviceRun(c->device, (uintptr_t)&c->job, 1, patience));
}
