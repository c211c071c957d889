/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of Vulkan and its loader's interface as the layer needs. Every handle
 * is a pointer. selftests/shim/vulkan/declarations.c compares this with the
 * headers.
 */
#ifndef XS_VULKAN_TYPES_H
#define XS_VULKAN_TYPES_H

#include <stdint.h>

enum {
	XVK_SUCCESS = 0,
	XVK_ERROR_OUT_OF_HOST_MEMORY = -1,
	XVK_ERROR_INITIALIZATION_FAILED = -3,
	XVK_API_VERSION_1_1 = 1 << 22 | 1 << 12,
	XVK_API_VERSION_1_2 = 1 << 22 | 2 << 12,
	XVK_PHYSICAL_DEVICE_TYPE_CPU = 4,
	XVK_SEMAPHORE_TYPE_TIMELINE = 1,
	XVK_PIPELINE_STAGE_ALL_COMMANDS_BIT = 0x10000,
	XVK_LAYER_LINK_INFO = 0,
};

enum xvk_type {
	XVK_SUBMIT_INFO = 4,
	XVK_FENCE_CREATE_INFO = 8,
	XVK_SEMAPHORE_CREATE_INFO = 9,
	XVK_LOADER_INSTANCE_CREATE_INFO = 47,
	XVK_LOADER_DEVICE_CREATE_INFO = 48,
	XVK_VULKAN_1_1_FEATURES = 49,
	XVK_VULKAN_1_2_FEATURES = 51,
	XVK_VULKAN_1_3_FEATURES = 53,
	XVK_FEATURES_2 = 1000059000,
	XVK_PROPERTIES_2 = 1000059001,
	XVK_TIMELINE_SEMAPHORE_FEATURES = 1000207000,
	XVK_SEMAPHORE_TYPE_CREATE_INFO = 1000207002,
	XVK_TIMELINE_SEMAPHORE_SUBMIT_INFO = 1000207003,
	XVK_SEMAPHORE_WAIT_INFO = 1000207004,
	XVK_SEMAPHORE_SIGNAL_INFO = 1000207005,
	XVK_PCI_BUS_INFO_PROPERTIES_EXT = 1000212000,
	XVK_SUBMIT_INFO_2 = 1000314004,
	XVK_SEMAPHORE_SUBMIT_INFO = 1000314005,
};

/* The feature structures are lists of 32-bit flags: how many, and which. */
enum {
	XVK_NR_FEATURES = 55,
	XVK_NR_FEATURES_1_1 = 12,
	XVK_NR_FEATURES_1_2 = 47,
	XVK_NR_FEATURES_1_3 = 15,
	XVK_TIMELINE_IN_1_2 = 37,
};

typedef void (*xvk_function)(void);
typedef xvk_function (*xvk_look_up)(void *object, const char *name);

struct xvk_head {
	uint32_t type;
	const void *next;
};

struct xvk_features {
	struct xvk_head head;
	uint32_t enabled[XVK_NR_FEATURES];
};

struct xvk_negotiation {
	struct xvk_head head;
	uint32_t version;
	xvk_look_up instance_function;
	xvk_look_up device_function;
	xvk_look_up physical_device_function;
};

/* An instance's link has no use for the last field. */
struct xvk_link {
	struct xvk_link *next;
	xvk_look_up instance_function;
	xvk_look_up device_function;
};

struct xvk_loader_info {
	struct xvk_head head;
	uint32_t function;
	struct xvk_link *link;
};

struct xvk_application {
	struct xvk_head head;
	const char *name;
	uint32_t version;
	const char *engine;
	uint32_t engine_version;
	uint32_t api_version;
};

struct xvk_instance_info {
	struct xvk_head head;
	uint32_t flags;
	const struct xvk_application *application;
	uint32_t nr_layers;
	const char *const *layers;
	uint32_t nr_extensions;
	const char *const *extensions;
};

struct xvk_queue_info {
	struct xvk_head head;
	uint32_t flags;
	uint32_t family;
	uint32_t count;
	const float *priorities;
};

struct xvk_device_info {
	struct xvk_head head;
	uint32_t flags;
	uint32_t nr_families;
	const struct xvk_queue_info *families;
	uint32_t nr_layers;
	const char *const *layers;
	uint32_t nr_extensions;
	const char *const *extensions;
	const void *features;
};

struct xvk_extension {
	char name[256];
	uint32_t version;
};

struct xvk_properties {
	uint32_t api_version;
	uint32_t driver_version;
	uint32_t vendor;
	uint32_t model;
	uint32_t type;
	char name[256];
	uint64_t rest[68];
};

struct xvk_properties2 {
	struct xvk_head head;
	struct xvk_properties properties;
};

struct xvk_pci {
	struct xvk_head head;
	uint32_t domain;
	uint32_t bus;
	uint32_t device;
	uint32_t function;
};

/* For fences and for semaphores. */
struct xvk_create_info {
	struct xvk_head head;
	uint32_t flags;
};

struct xvk_semaphore_type {
	struct xvk_head head;
	uint32_t type;
	uint64_t value;
};

struct xvk_signal {
	struct xvk_head head;
	void *semaphore;
	uint64_t value;
};

struct xvk_wait {
	struct xvk_head head;
	uint32_t flags;
	uint32_t count;
	void *const *semaphores;
	const uint64_t *values;
};

struct xvk_submit {
	struct xvk_head head;
	uint32_t nr_waits;
	void *const *waits;
	const uint32_t *wait_stages;
	uint32_t nr_buffers;
	void *const *buffers;
	uint32_t nr_signals;
	void *const *signals;
};

struct xvk_submit_values {
	struct xvk_head head;
	uint32_t nr_waits;
	const uint64_t *waits;
	uint32_t nr_signals;
	const uint64_t *signals;
};

struct xvk_semaphore_use {
	struct xvk_head head;
	void *semaphore;
	uint64_t value;
	uint64_t stages;
	uint32_t device_index;
};

struct xvk_buffer_use {
	struct xvk_head head;
	void *buffer;
	uint32_t device_mask;
};

struct xvk_submit2 {
	struct xvk_head head;
	uint32_t flags;
	uint32_t nr_waits;
	const struct xvk_semaphore_use *waits;
	uint32_t nr_buffers;
	const struct xvk_buffer_use *buffers;
	uint32_t nr_signals;
	const struct xvk_semaphore_use *signals;
};

/* The tables give a function's name without its "vk", result and parameters. */
/* clang-format off */
#define XVK_INSTANCE_CALLS(F)						\
	F(DestroyInstance, void, void *, const void *)			\
	F(EnumeratePhysicalDevices, int, void *, uint32_t *, void **)	\
	F(EnumerateDeviceExtensionProperties, int, void *, const char *, \
	  uint32_t *, struct xvk_extension *)				\
	F(GetPhysicalDeviceProperties, void, void *,			\
	  struct xvk_properties *)					\
	F(GetPhysicalDeviceProperties2, void, void *,			\
	  struct xvk_properties2 *)					\
	F(GetPhysicalDeviceProperties2KHR, void, void *,		\
	  struct xvk_properties2 *)

#define XVK_DEVICE_HOOKS(F)						\
	F(DestroyDevice, void, void *, const void *)			\
	F(GetDeviceQueue, void, void *, uint32_t, uint32_t, void **)	\
	F(GetDeviceQueue2, void, void *, const void *, void **)		\
	F(CreateSemaphore, int, void *, const struct xvk_create_info *,	\
	  const void *, void **)					\
	F(DestroySemaphore, void, void *, void *, const void *)		\
	F(QueueSubmit, int, void *, uint32_t, const struct xvk_submit *, \
	  void *)							\
	F(QueueSubmit2, int, void *, uint32_t,				\
	  const struct xvk_submit2 *, void *)				\
	F(QueueSubmit2KHR, int, void *, uint32_t,			\
	  const struct xvk_submit2 *, void *)				\
	F(QueueBindSparse, int, void *, uint32_t, const void *, void *)	\
	F(QueuePresentKHR, int, void *, const void *)			\
	F(QueueWaitIdle, int, void *)					\
	F(DeviceWaitIdle, int, void *)					\
	F(WaitForFences, int, void *, uint32_t, void *const *, uint32_t, \
	  uint64_t)							\
	XVK_DEVICE_WAITS(F)						\
	XVK_QUEUE_CALLS(F)

/* These need a queue to themselves, for a moment. */
#define XVK_QUEUE_CALLS(F)						\
	XVK_LABEL_CALLS(F)						\
	F(QueueNotifyOutOfBandNV, void, void *, const void *)		\
	F(QueueSetPerformanceConfigurationINTEL, int, void *, void *)

/* The loader asks an instance for these. */
#define XVK_LABEL_CALLS(F)						\
	F(QueueBeginDebugUtilsLabelEXT, void, void *, const void *)	\
	F(QueueEndDebugUtilsLabelEXT, void, void *)			\
	F(QueueInsertDebugUtilsLabelEXT, void, void *, const void *)

/* When one of these succeeds, some work has probably finished. */
#define XVK_DEVICE_WAITS(F)						\
	F(GetFenceStatus, int, void *, void *)				\
	F(WaitSemaphores, int, void *, const void *, uint64_t)		\
	F(WaitSemaphoresKHR, int, void *, const void *, uint64_t)

#define XVK_DEVICE_CALLS(F)						\
	XVK_DEVICE_HOOKS(F)						\
	F(CreateFence, int, void *, const struct xvk_create_info *,	\
	  const void *, void **)					\
	F(DestroyFence, void, void *, void *, const void *)		\
	F(GetSemaphoreCounterValue, int, void *, void *, uint64_t *)	\
	F(SignalSemaphore, int, void *, const struct xvk_signal *)
/* clang-format on */

#endif /* XS_VULKAN_TYPES_H */
