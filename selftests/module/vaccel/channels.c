// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * /dev/vaccelctl punishes the mistakes that NVIDIA's driver would, so a shim
 * that made one could not pass its tests.
 */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "test.h"
#include "tools/testbed/vaccel/kmod/nvidia.h"

FIXTURE(channels)
{
	int file;
	uint32_t client, devices[2], subdevices[2];
	struct nv_disable_channels params;
	struct vaccel_stream *stream;
};

static uint32_t allocate(FIXTURE_DATA(channels) * self, uint32_t parent,
			 uint32_t class, void *params)
{
	struct nv_alloc args = { self->client,	    parent, 0, class,
				 (uintptr_t)params, 0,	    0 };

	return ioctl(self->file, NV_IOC_ALLOC, &args) || args.status ?
		       0 :
		       args.handle;
}

static int control(FIXTURE_DATA(channels) * self, int gpu)
{
	struct nv_control args = {
		.client = self->client,
		.handle = self->subdevices[gpu],
		.command = NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS,
		.params = (uintptr_t)&self->params,
		.size = sizeof(self->params),
	};

	return ioctl(self->file, NV_IOC_CONTROL, &args) ?: (int)args.status;
}

/* A long command runs on the one channel, which is on the first GPU. */
FIXTURE_SETUP(channels)
{
	struct nv_group_params group = { .engine = 1 };
	struct nv_channel_params channel = {};
	uint32_t handle;

	self->file = open("/dev/vaccelctl", O_RDWR);
	self->client = allocate(self, 0, NV01_ROOT_CLIENT, NULL);
	for (int i = 0; i < 2; i++) {
		struct nv_device_params device = { .index = i };

		self->devices[i] =
			allocate(self, self->client, NV01_DEVICE_0, &device);
		self->subdevices[i] = allocate(self, self->devices[i],
					       NV20_SUBDEVICE_0, NULL);
	}
	handle = allocate(self, *self->devices, KEPLER_CHANNEL_GROUP_A, &group);
	handle = allocate(self, handle, AMPERE_CHANNEL_GPFIFO_A, &channel);
	self->params = (struct nv_disable_channels){
		.disable = true,
		.count = 1,
		.clients = { self->client },
		.channels = { handle },
	};
	self->stream = new_stream(_metadata, 0);
	OK(vaccel_stream_attach(self->stream, channel.id));
	OK(occupy(self->stream, HOUR, 0));
}

FIXTURE_TEARDOWN(channels)
{
}

/* The device is first come, first served, so only a real pause frees it. */
TEST_F(channels, only_a_full_pause_takes_the_device_from_a_command)
{
	struct vaccel_stream *other = new_stream(_metadata, 0);

	OK(occupy(other, US, 0));
	self->params.only_disable_scheduling = true;
	OK(control(self, 0));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(other, 5 * MS));
	self->params.only_disable_scheduling = false;
	OK(control(self, 0));
	OK(vaccel_stream_sync(other, PATIENCE));
	EXPECT_EQ(-ETIME, vaccel_stream_sync(self->stream, 0));
}

TEST_F(channels, a_rewind_discards_work)
{
	self->params.rewind = true;
	OK(control(self, 0));
	EXPECT_EQ(-ECANCELED, vaccel_stream_error(self->stream, false));
}

TEST_F(channels, a_control_needs_the_right_gpu_and_file_and_no_event)
{
	EXPECT_EQ(NV_ERR_INVALID_CHANNEL, control(self, 1));
	self->params.preempt_event = 1;
	EXPECT_EQ(NV_ERR_INSUFFICIENT_PERMISSIONS, control(self, 0));
	self->file = open("/dev/vaccelctl", O_RDWR);
	EXPECT_EQ(NV_ERR_INVALID_CLIENT, control(self, 0));
}

TEST_F(channels, a_free_takes_all_descendants)
{
	struct nv_free args = { self->client, 0, self->devices[0], 0 };
	long before = vaccel_get("nr_freed_disabled");

	OK(control(self, 0));
	OK(ioctl(self->file, NV_IOC_FREE, &args) || args.status);
	EXPECT_EQ(NV_ERR_OBJECT_NOT_FOUND, control(self, 0));
	EXPECT_LT(before, vaccel_get("nr_freed_disabled"));
}

VACCEL_TEST_MAIN("level=1")
