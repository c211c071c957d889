// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows programs from their source or binaries to their executables.
 */
#include <stdlib.h>

#include "lib/shim/common/notes.h"
#include "twin.h"

#define DEVICES_MAX 64

static struct xs_notes programs;

static struct xs_cl_program *find(cl_program handle)
{
	struct xs_note note;

	return xs_note_get(&programs, handle, &note) ? note.pointer : NULL;
}

/* Returns a reference, or NULL if nothing is known of @handle. */
struct xs_cl_program *xs_cl_program_get(cl_program handle)
{
	struct xs_cl_program *program = find(handle);

	if (program)
		__atomic_add_fetch(&program->refs, 1, __ATOMIC_RELAXED);
	return program;
}

/* Comes before the runtime's release, after which the handle may be reused. */
void xs_cl_program_put(struct xs_cl_program *program)
{
	if (!program || __atomic_sub_fetch(&program->refs, 1, __ATOMIC_ACQ_REL))
		return;
	xs_note_take(&programs, program->handle, NULL);
	xs_cl_twins_drop(program);
	xs_cl_source_put(program->source);
	xs_cl_source_put(program->origin);
	free(program->text);
	free(program);
}

/* Returns a reference to what the executable was built from, or NULL. */
struct xs_cl_source *xs_cl_program_source(struct xs_cl_program *program)
{
	struct xs_cl_source *source;

	if (!program)
		return NULL;
	xs_mutex_lock(&program->lock);
	source = xs_cl_source_get(program->source);
	xs_mutex_unlock(&program->lock);
	return source;
}

/* Takes over @text and @origin. */
static void follow(cl_program handle, char *text, struct xs_cl_source *origin)
{
	struct xs_cl_program *program =
		text || origin ? malloc(sizeof(*program)) : NULL;

	if (!program) {
		xs_cl_source_put(origin);
		free(text);
		return;
	}
	*program = (struct xs_cl_program){
		.handle = handle, .refs = 1, .text = text, .origin = origin
	};
	if (!xs_note_put(&programs, handle, (struct xs_note){ program, 0 }))
		xs_cl_program_put(program);
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint i)
{
	return lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
}

/* Runtimes differ about text that follows a NUL, so that gives NULL. */
static char *join(cl_uint count, const char **strings, const size_t *lengths)
{
	size_t size = 0;
	char *text, *end;

	for (cl_uint i = 0; i < count; i++)
		size += length_of(strings, lengths, i);
	text = malloc(size + 1);
	if (!text)
		return NULL;

	end = text;
	for (cl_uint i = 0; i < count; i++)
		end = mempcpy(end, strings[i], length_of(strings, lengths, i));
	*end = '\0';
	while (end > text && !end[-1])
		end--;
	if (text + strlen(text) == end)
		return text;
	free(text);
	return NULL;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
				     const char **strings,
				     const size_t *lengths, cl_int *error)
{
	__auto_type real = REAL(clCreateProgramWithSource);
	cl_program handle;

	if (!real) {
		xs_cl_set_error(error, CL_INVALID_OPERATION);
		return NULL;
	}
	handle = real(context, count, strings, lengths, error);
	if (handle && !xs_cut_is_off())
		follow(handle, join(count, strings, lengths), NULL);
	return handle;
}

/* Returns a reference to the one source that all the binaries have, or NULL. */
static struct xs_cl_source *origin_of(cl_uint count,
				      const cl_device_id *devices,
				      const size_t *sizes,
				      const unsigned char **binaries)
{
	struct xs_cl_source *origin =
		xs_cl_binary_source(devices[0], binaries[0], sizes[0]);

	for (cl_uint i = 1; origin && i < count; i++) {
		struct xs_cl_source *other =
			xs_cl_binary_source(devices[i], binaries[i], sizes[i]);

		if (!other || other->digest != origin->digest) {
			xs_cl_source_put(origin);
			origin = NULL;
		}
		xs_cl_source_put(other);
	}
	return origin;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
				     const cl_device_id *devices,
				     const size_t *sizes,
				     const unsigned char **binaries,
				     cl_int *statuses, cl_int *error)
{
	__auto_type real = REAL(clCreateProgramWithBinary);
	cl_program handle;

	if (!real) {
		xs_cl_set_error(error, CL_INVALID_OPERATION);
		return NULL;
	}
	handle =
		real(context, count, devices, sizes, binaries, statuses, error);
	if (handle && !xs_cut_is_off())
		follow(handle, NULL,
		       origin_of(count, devices, sizes, binaries));
	return handle;
}

/* Returns a reference to what a build with @options would be made from. */
static struct xs_cl_source *source_for(struct xs_cl_program *program,
				       const char *options)
{
	struct xs_cl_source *origin = program->origin;

	if (program->text)
		return xs_cl_source_new(program->text, options);
	if (!strcmp(options, origin->options))
		return xs_cl_source_get(origin);
	/* Other options might change the code that is made of a binary. */
	if (*options || (origin->traits & XS_CL_LATE_OPTION))
		return NULL;
	return xs_cl_source_get(origin);
}

/*
 * Takes over @source. A build for only some devices leaves the others with what
 * they had, which must then be the same.
 */
static void set_source(struct xs_cl_program *program,
		       struct xs_cl_source *source, bool all_devices)
{
	struct xs_cl_source *old;

	xs_mutex_lock(&program->lock);
	old = program->source;
	if (source && program->built && !all_devices &&
	    (!old || old->digest != source->digest)) {
		xs_cl_source_put(source);
		source = NULL;
	}
	program->source = source;
	program->built = true;
	xs_mutex_unlock(&program->lock);
	xs_cl_source_put(old);
}

cl_int clBuildProgram(cl_program handle, cl_uint count,
		      const cl_device_id *devices, const char *options,
		      xs_cl_built_fn notify, void *data)
{
	__auto_type real = REAL(clBuildProgram);
	struct xs_cl_program *program;
	cl_uint all;
	cl_int err;

	if (!real)
		return CL_INVALID_OPERATION;
	program = xs_cl_program_get(handle);
	if (!program)
		return real(handle, count, devices, options, notify, data);

	/* First, since @notify may create kernels or release @handle. */
	REAL(clRetainProgram)(handle);
	set_source(program, source_for(program, options ?: ""),
		   !count ||
			   (GET(Program, handle, CL_PROGRAM_NUM_DEVICES, all) &&
			    all == count));
	err = real(handle, count, devices, options, notify, data);
	if (err)
		set_source(program, NULL, true);
	xs_cl_program_put(program);
	REAL(clReleaseProgram)(handle);
	return err;
}

/* What is compiled and linked in steps has no one source. */
cl_int clCompileProgram(cl_program handle, cl_uint count,
			const cl_device_id *devices, const char *options,
			cl_uint nr_headers, const cl_program *headers,
			const char **names, xs_cl_built_fn notify, void *data)
{
	__auto_type real = REAL(clCompileProgram);
	struct xs_cl_program *program = find(handle);

	if (program)
		set_source(program, NULL, true);
	return real ? real(handle, count, devices, options, nr_headers, headers,
			   names, notify, data) :
		      CL_INVALID_OPERATION;
}

static void remember_binaries(cl_program handle, unsigned char **binaries,
			      size_t nr_binaries)
{
	struct xs_cl_source *source = xs_cl_program_source(find(handle));
	cl_device_id devices[DEVICES_MAX];
	size_t sizes[DEVICES_MAX];
	cl_uint count;

	if (source && GET(Program, handle, CL_PROGRAM_NUM_DEVICES, count) &&
	    GET(Program, handle, CL_PROGRAM_DEVICES, devices) &&
	    GET(Program, handle, CL_PROGRAM_BINARY_SIZES, sizes)) {
		for (size_t i = 0; i < min_t(size_t, count, nr_binaries); i++)
			if (binaries[i] && sizes[i])
				xs_cl_binary_remember(devices[i], binaries[i],
						      sizes[i], source);
	}
	xs_cl_source_put(source);
}

cl_int clGetProgramInfo(cl_program handle, XS_CL_QUERY)
{
	__auto_type real = REAL(clGetProgramInfo);
	cl_int err = real ? real(handle, param, size, value, size_ret) :
			    CL_INVALID_OPERATION;

	if (!err && param == CL_PROGRAM_BINARIES && value)
		remember_binaries(handle, value, size / sizeof(char *));
	return err;
}

cl_int clRetainProgram(cl_program handle)
{
	__auto_type real = REAL(clRetainProgram);

	xs_cl_program_get(handle);
	return real ? real(handle) : CL_INVALID_OPERATION;
}

cl_int clReleaseProgram(cl_program handle)
{
	__auto_type real = REAL(clReleaseProgram);

	xs_cl_program_put(find(handle));
	return real ? real(handle) : CL_INVALID_OPERATION;
}
