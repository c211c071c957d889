// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which sub-buffers still exist. PoCL turns such an argument into a place in
 * its parent when it is set, so a program may have released the sub-buffer by
 * the launch. Its handle, which may now be another's, must not reach a twin.
 */
#include "kernel.h"
#include "lib/shim/common/notes.h"

static struct xs_notes sub_buffers;

/* A number that no other sub-buffer gets, or 0 if @handle is not one now. */
u64 xs_cl_sub_buffer_id(cl_mem handle)
{
	struct xs_note note;

	if (!xs_notes_any(&sub_buffers) ||
	    !xs_note_get(&sub_buffers, handle, &note))
		return 0;
	return note.number;
}

static void forget(cl_mem handle, void *unused)
{
	xs_note_take(&sub_buffers, handle, NULL);
}

static void follow(cl_mem handle)
{
	static u64 last_id;
	u64 id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);

	if (!REAL(clSetMemObjectDestructorCallback)(handle, forget, NULL))
		xs_note_put(&sub_buffers, handle, (struct xs_note){ NULL, id });
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_ulong flags, cl_uint type,
			 const void *info, cl_int *error)
{
	__auto_type real = REAL(clCreateSubBuffer);
	cl_mem handle;

	if (!real) {
		xs_cl_set_error(error, CL_INVALID_OPERATION);
		return NULL;
	}
	handle = real(parent, flags, type, info, error);
	if (handle && !xs_cut_is_off())
		follow(handle);
	return handle;
}
