// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The objects that libcuda makes in the kernel's driver. libcuda is closed, so
 * their order is that which others have traced: a client that lives only while
 * the GPUs are looked at, a second one that stays, and for each context a group
 * of channels for kernels and another for copies.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core.h"
#include "tools/testbed/vaccel/kmod/nvidia.h"

/* Every client names its objects alike. */
#define FIRST_HANDLE 0x5c000001
/* A context starts with so many channels, and adds more for more streams. */
#define FIRST_CHANNELS 2

struct client {
	int file;
	uint32_t handle;
	uint32_t next_handle;
	uint32_t devices[VACCEL_MAX_DEVICES];
};

static struct client lasting;

static uint32_t allocate(struct client *c, uint32_t parent, uint32_t class,
			 void *params, uint32_t size)
{
	struct nv_alloc_access args = {
		.client = c->handle,
		.parent = parent,
		.handle = c->next_handle++,
		.class = class,
		.params = (uintptr_t)params,
		.size = size,
	};

	MUST(ioctl(c->file, NV_IOC_ALLOC_ACCESS, &args) || args.status);
	return args.handle;
}

/* The driver takes this older form too, and chooses a handle if asked to. */
static uint32_t allocate_unnamed(struct client *c, uint32_t parent,
				 uint32_t class)
{
	struct nv_alloc args = {
		.client = c->handle,
		.parent = parent,
		.class = class,
	};

	MUST(ioctl(c->file, NV_IOC_ALLOC, &args) || args.status);
	return args.handle;
}

static void release(const struct client *c, uint32_t parent, uint32_t handle)
{
	struct nv_free args = { c->handle, parent, handle, 0 };

	MUST(ioctl(c->file, NV_IOC_FREE, &args) || args.status);
}

/* The driver numbers its GPUs in another order than CUDA does. */
static void open_client(struct client *c, int nr_devices)
{
	*c = (struct client){
		.file = open("/dev/vaccelctl", O_RDWR | O_CLOEXEC),
		.next_handle = FIRST_HANDLE,
	};
	MUST(c->file < 0);
	c->handle = allocate_unnamed(c, 0, NV01_ROOT_CLIENT);
	for (int i = 0; i < nr_devices; i++) {
		struct nv_device_params params = { .index = i };
		uint32_t device = allocate(c, c->handle, NV01_DEVICE_0, &params,
					   sizeof(params));

		allocate_unnamed(c, device, NV20_SUBDEVICE_0);
		c->devices[nr_devices - 1 - i] = device;
	}
}

void channels_init(int nr_devices)
{
	struct client brief;

	if (lasting.handle)
		return;
	open_client(&brief, nr_devices);
	release(&brief, 0, brief.handle);
	close(brief.file);
	open_client(&lasting, nr_devices);
}

static uint32_t group_new(int device, uint32_t engine)
{
	struct nv_group_params params = { .engine = engine };

	return allocate(&lasting, lasting.devices[device],
			KEPLER_CHANNEL_GROUP_A, &params, sizeof(params));
}

static struct channel channel_new(uint32_t group)
{
	struct nv_channel_params params = {};
	uint32_t handle = allocate(&lasting, group, AMPERE_CHANNEL_GPFIFO_A,
				   &params, sizeof(params));

	return (struct channel){ handle, params.id };
}

/* Does nothing for a context that has its channels. */
void channels_open(struct context *context)
{
	struct channels *all = &context->hardware;

	if (all->client == lasting.handle)
		return;
	*all = (struct channels){ .client = lasting.handle };
	all->group = group_new(context->device, NV2080_ENGINE_TYPE_GRAPHICS);
	for (int i = 0; i < FIRST_CHANNELS; i++)
		all->channels[i] = channel_new(all->group);
	all->copy_group = group_new(context->device, NV2080_ENGINE_TYPE_COPY0);
	channel_new(all->copy_group);
}

/* Gives a new queue the context's next channel. */
void channels_attach(struct context *context, struct vaccel_stream *queue)
{
	struct channels *all = &context->hardware;
	struct channel *channel;

	channels_open(context);
	channel = &all->channels[all->nr_attached++ % CONNECTIONS];
	if (!channel->handle)
		*channel = channel_new(all->group);
	MUST(vaccel_stream_attach(queue, channel->id));
}

/* One channel is freed by itself, and the others go with their group. */
void channels_close(struct context *context)
{
	struct channels *all = &context->hardware;
	uint32_t device = lasting.devices[context->device];

	if (all->client && all->client == lasting.handle) {
		release(&lasting, all->group, all->channels[0].handle);
		release(&lasting, device, all->group);
		release(&lasting, device, all->copy_group);
	}
	*all = (struct channels){};
}

/* A forked child keeps the descriptor, and may start the driver again. */
static void forget(void)
{
	lasting = (struct client){};
}

static __attribute__((constructor)) void init(void)
{
	pthread_atfork(NULL, NULL, forget);
}
