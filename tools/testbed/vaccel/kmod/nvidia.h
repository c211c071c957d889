/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The interface of /dev/vaccelctl, which imitates a part of NVIDIA's
 * /dev/nvidiactl. It follows release 595 of the open kernel modules, and shares
 * nothing with the shim's own description of them.
 */
#ifndef VACCEL_NVIDIA_H
#define VACCEL_NVIDIA_H

#include <linux/ioctl.h>
#include <linux/types.h>

enum nv_status {
	NV_OK = 0,
	NV_ERR_INSERT_DUPLICATE_NAME = 0x19,
	NV_ERR_INSUFFICIENT_PERMISSIONS = 0x1b,
	NV_ERR_INVALID_ADDRESS = 0x1e,
	NV_ERR_INVALID_ARGUMENT = 0x1f,
	NV_ERR_INVALID_CHANNEL = 0x21,
	NV_ERR_INVALID_CLASS = 0x22,
	NV_ERR_INVALID_CLIENT = 0x23,
	NV_ERR_INVALID_OBJECT_PARENT = 0x36,
	NV_ERR_INVALID_PARAM_STRUCT = 0x3a,
	NV_ERR_NO_MEMORY = 0x51,
	NV_ERR_NOT_SUPPORTED = 0x56,
	NV_ERR_OBJECT_NOT_FOUND = 0x57,
	NV_ERR_TIMEOUT = 0x65,
};

/* A device's parameters start with its index, and a group's have its engine. */
enum nv_class {
	NV01_ROOT_CLIENT = 0x41,
	NV01_DEVICE_0 = 0x80,
	NV20_SUBDEVICE_0 = 0x2080,
	KEPLER_CHANNEL_GROUP_A = 0xa06c,
	AMPERE_CHANNEL_GPFIFO_A = 0xc56f,
};

#define NV2080_ENGINE_TYPE_GRAPHICS 1
#define NV2080_ENGINE_TYPE_COPY0 9

struct nv_device_params {
	__u32 index;
	__u32 rest[13];
};

struct nv_group_params {
	__u32 error_notifier;
	__u32 ecc_notifier;
	__u32 address_space;
	__u32 engine;
	__u8 is_vgpu_plugin;
};

/* @id comes back, and is what VACCEL_IOC_ATTACH takes. */
struct nv_channel_params {
	__u32 before[32];
	__u32 engine;
	__u32 id;
};

/* NVOS21_PARAMETERS. A @handle of 0 has the driver choose one. */
struct nv_alloc {
	__u32 client;
	__u32 parent;
	__u32 handle;
	__u32 class;
	__aligned_u64 params;
	__u32 size;
	__u32 status;
};

/* NVOS64_PARAMETERS */
struct nv_alloc_access {
	__u32 client;
	__u32 parent;
	__u32 handle;
	__u32 class;
	__aligned_u64 params;
	__aligned_u64 rights;
	__u32 size;
	__u32 flags;
	__u32 status;
};

/* NVOS00_PARAMETERS. The driver does not look at @parent. */
struct nv_free {
	__u32 client;
	__u32 parent;
	__u32 handle;
	__u32 status;
};

/* NVOS54_PARAMETERS */
struct nv_control {
	__u32 client;
	__u32 handle;
	__u32 command;
	__u32 flags;
	__aligned_u64 params;
	__u32 size;
	__u32 status;
};

#define NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS 0x2080110b
#define NV_DISABLE_CHANNELS_MAX 64

struct nv_disable_channels {
	__u8 disable;
	__u32 count;
	__u8 only_disable_scheduling;
	__u8 rewind;
	__aligned_u64 preempt_event;
	__u32 clients[NV_DISABLE_CHANNELS_MAX];
	__u32 channels[NV_DISABLE_CHANNELS_MAX];
};

/* As numbers, so that a wrong size above cannot go unnoticed. */
#define NV_IOC_FREE 0xc0104629
#define NV_IOC_CONTROL 0xc020462a
#define NV_IOC_ALLOC 0xc020462b
#define NV_IOC_ALLOC_ACCESS 0xc030462b

/**
 * enum vaccel_pause_fault - values of the module's parameter pause_fault
 * @VACCEL_PAUSE_WORKS: no fault
 * @VACCEL_PAUSE_REFUSED: the control is not supported, in either direction
 * @VACCEL_PAUSE_PARTIAL: it disables half of the channels, and times out
 * @VACCEL_PAUSE_IGNORED: it succeeds, and does nothing
 * @VACCEL_PAUSE_SHALLOW: it succeeds, and lets a running command go on
 */
enum vaccel_pause_fault {
	VACCEL_PAUSE_WORKS,
	VACCEL_PAUSE_REFUSED,
	VACCEL_PAUSE_PARTIAL,
	VACCEL_PAUSE_IGNORED,
	VACCEL_PAUSE_SHALLOW,
};

#endif /* VACCEL_NVIDIA_H */
