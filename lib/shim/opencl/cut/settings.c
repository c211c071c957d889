// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Keeps a copy of what the program sets on a kernel, to set it on a twin.
 * OpenCL has no way to read an argument back.
 */
#include <stdlib.h>

#include "kernel.h"

#define INFOS_MAX 6
#define DEVICES_MAX 64

typedef cl_int set_value_fn(cl_kernel, cl_uint, size_t, const void *);
typedef cl_int set_pointer_fn(cl_kernel, cl_uint, const void *);

/**
 * struct xs_cl_setting - an argument, or one kind of execution info
 * @setter: the function that set it; 0 if none has
 * @key: the argument's index, or the info's name
 * @size: the size that the program gave
 * @value: the pointer that it gave, or a copy of the bytes there
 * @sub_buffer: the id of the sub-buffer that @value named when it was set, or 0
 * @heap: holds that copy if it is large
 * @heap_size: how many bytes @heap has
 * @small: holds that copy if it fits
 * @mem: that copy, read as a memory object
 */
struct xs_cl_setting {
	enum xs_function setter;
	cl_uint key;
	size_t size;
	const void *value;
	u64 sub_buffer;
	void *heap;
	size_t heap_size;
	union {
		u64 small[2];
		cl_mem mem;
	};
};

_Static_assert(XS_clSetKernelArg, "no setter is function 0");

static bool sets_info(enum xs_function setter)
{
	return setter == XS_clSetKernelExecInfo ||
	       setter == XS_clSetKernelExecInfoARM;
}

static bool sets_pointer(enum xs_function setter)
{
	return setter != XS_clSetKernelArg && !sets_info(setter);
}

static size_t nr_slots(const struct xs_cl_settings *settings)
{
	return settings->slots ? settings->nr_args + INFOS_MAX : 0;
}

static void allocate(struct xs_cl_settings *settings, cl_uint nr_args)
{
	settings->nr_args = nr_args;
	settings->slots = calloc(nr_args + INFOS_MAX, sizeof(*settings->slots));
}

void xs_cl_settings_init(struct xs_cl_settings *settings, cl_kernel handle)
{
	cl_uint nr_args;

	if (GET(Kernel, handle, CL_KERNEL_NUM_ARGS, nr_args))
		allocate(settings, nr_args);
}

void xs_cl_settings_free(struct xs_cl_settings *settings)
{
	for (size_t i = 0; i < nr_slots(settings); i++)
		free(settings->slots[i].heap);
	free(settings->slots);
	settings->slots = NULL;
}

static inline struct xs_cl_setting *
slot_for(struct xs_cl_settings *settings, enum xs_function setter, cl_uint key)
{
	if (!sets_info(setter))
		return key < settings->nr_args ? &settings->slots[key] : NULL;

	for (size_t i = settings->nr_args; i < nr_slots(settings); i++)
		if (!settings->slots[i].setter || settings->slots[i].key == key)
			return &settings->slots[i];
	return NULL;
}

static inline void *room_in(struct xs_cl_setting *slot, size_t size)
{
	if (size <= sizeof(slot->small))
		return slot->small;
	if (size > slot->heap_size) {
		free(slot->heap);
		slot->heap = malloc(size);
		slot->heap_size = size;
	}
	return slot->heap;
}

static inline u64 sub_buffer_in(const struct xs_cl_setting *slot)
{
	if (slot->value != slot->small || slot->size != sizeof(cl_mem))
		return 0;
	return xs_cl_sub_buffer_id(slot->mem);
}

static inline void keep(struct xs_cl_settings *settings,
			enum xs_function setter, cl_uint key, size_t size,
			const void *value)
{
	struct xs_cl_setting *slot = slot_for(settings, setter, key);
	bool copied = value && !sets_pointer(setter);
	void *room = slot ? room_in(slot, copied ? size : 0) : NULL;

	if (!room) {
		xs_cl_settings_free(settings);
		return;
	}
	slot->setter = setter;
	slot->key = key;
	slot->size = size;
	slot->value = copied ? memcpy(room, value, size) : value;
	slot->sub_buffer = sub_buffer_in(slot);
}

void xs_cl_settings_copy(struct xs_cl_settings *to,
			 const struct xs_cl_settings *from)
{
	if (!from->slots)
		return;
	allocate(to, from->nr_args);
	for (size_t i = 0; i < nr_slots(to); i++) {
		const struct xs_cl_setting *slot = &from->slots[i];

		if (slot->setter)
			keep(to, slot->setter, slot->key, slot->size,
			     slot->value);
		if (to->slots)
			to->slots[i].sub_buffer = slot->sub_buffer;
	}
}

static inline cl_int call(enum xs_function setter, cl_device_id device,
			  cl_kernel handle, cl_uint key, size_t size,
			  const void *value)
{
	void *real = xs_cl_real_for(setter, NULL, device);

	if (!real)
		return CL_INVALID_OPERATION;
	if (sets_pointer(setter))
		return ((set_pointer_fn *)real)(handle, key, value);
	return ((set_value_fn *)real)(handle, key, size, value);
}

/* Returns whether the kernel @to now has all of @settings. */
bool xs_cl_settings_apply(const struct xs_cl_settings *settings, cl_kernel to,
			  cl_device_id device)
{
	for (size_t i = 0; i < nr_slots(settings); i++) {
		const struct xs_cl_setting *slot = &settings->slots[i];

		if (slot->sub_buffer && slot->sub_buffer != sub_buffer_in(slot))
			return false;
		if (slot->setter && call(slot->setter, device, to, slot->key,
					 slot->size, slot->value))
			return false;
	}
	return settings->slots;
}

/* Any device of the kernel's platform, or NULL. */
static __attribute__((noinline)) cl_device_id device_of(cl_kernel handle)
{
	cl_device_id devices[DEVICES_MAX];
	cl_context context;

	if (handle && GET(Kernel, handle, CL_KERNEL_CONTEXT, context) &&
	    GET(Context, context, CL_CONTEXT_DEVICES, devices))
		return devices[0];
	return NULL;
}

static inline cl_int set(enum xs_function setter, cl_kernel handle, cl_uint key,
			 size_t size, const void *value)
{
	cl_device_id device = READ_ONCE(xs_cl_per_platform[setter]) ?
				      device_of(handle) :
				      NULL;
	cl_int err = call(setter, device, handle, key, size, value);
	struct xs_cl_kernel *kernel = err ? NULL : xs_cl_kernel_find(handle);

	if (kernel && kernel->settings.slots)
		keep(&kernel->settings, setter, key, size, value);
	return err;
}

#define SET_VALUE(name)                                          \
	cl_int name(cl_kernel handle, cl_uint key, size_t size,  \
		    const void *value)                           \
	{                                                        \
		return set(XS_##name, handle, key, size, value); \
	}

#define SET_POINTER(name)                                                 \
	cl_int name(cl_kernel handle, cl_uint index, const void *pointer) \
	{                                                                 \
		return set(XS_##name, handle, index, 0, pointer);         \
	}

SET_VALUE(clSetKernelArg)
SET_VALUE(clSetKernelExecInfo)
SET_VALUE(clSetKernelExecInfoARM)
SET_POINTER(clSetKernelArgSVMPointer)
SET_POINTER(clSetKernelArgSVMPointerARM)
SET_POINTER(clSetKernelArgMemPointerINTEL)
