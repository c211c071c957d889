// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Copies and fills. Their pieces go from the far end to the near one, so if a
 * command reaches out of bounds, its first piece does. What only the whole
 * command would show, such as an overlap, is checked here.
 */
#include "pieces.h"

/* A multiple of every pattern's size. */
#define PAGE 4096
/* No valid offset, pitch or size comes near this, and sums of them fit. */
#define FAR (1ULL << 48)

/* Makes the real call for each piece, and tells whether any was accepted. */
#define SUBMIT_PIECES(cut, name, ...)                                          \
	({                                                                     \
		while (xs_cl_next_piece(cut))                                  \
			(cut)->err = REAL(name)(__VA_ARGS__,                   \
						XS_CL_EVENTS_OF(&(cut)->sub)); \
		(cut)->first;                                                  \
	})

/* Where the current piece of a one-dimensional transfer is, and its size. */
#define AT(cut) ((cut)->piece.at[0])
#define LENGTH(cut) ((cut)->piece.size[0])

/* The origin of the current piece of a region that starts at @origin. */
#define MOVED(cut, origin)                                                \
	((const size_t[]){ (origin)[0], (origin)[1] + (cut)->piece.at[1], \
			   (origin)[2] + (cut)->piece.at[2] })

struct pitches {
	size_t row;
	size_t slice;
};

static bool refuse(const struct xs_cl_cut *cut)
{
	return xs_cl_leave_whole(cut, XSCHED_WHOLE_FEATURE);
}

static bool apart(uintptr_t a, uintptr_t b, size_t size)
{
	return max(a, b) - min(a, b) >= size;
}

/* The buffer that owns the memory of @mem. Adds where @mem starts in it. */
static cl_mem root_of(cl_mem mem, size_t *offset)
{
	cl_mem parent;
	size_t start;

	while (mem &&
	       GET(MemObject, mem, CL_MEM_ASSOCIATED_MEMOBJECT, parent) &&
	       parent && GET(MemObject, mem, CL_MEM_OFFSET, start)) {
		*offset += start;
		mem = parent;
	}
	return mem;
}

static bool share_memory(cl_mem a, cl_mem b)
{
	size_t unused = 0;

	return root_of(a, &unused) == root_of(b, &unused);
}

static bool plan_bytes(struct xs_cl_cut *cut, size_t offset, size_t size)
{
	cut->grid = (struct xs_cl_grid){
		.size = { size, 1, 1 },
		.cell = { PAGE, 1, 1 },
		.backwards = true,
	};
	return offset < FAR && size < FAR;
}

static bool is_sane(const size_t *triple)
{
	return triple && (triple[0] | triple[1] | triple[2]) < FAR;
}

/* A region is cut between rows, so a row's pitch means what it did. */
static bool plan_rows(struct xs_cl_cut *cut, const size_t *origin,
		      const size_t *region)
{
	size_t volume;

	cut->grid = (struct xs_cl_grid){
		.size = { region[0], region[1], region[2] },
		.cell = { region[0], 1, 1 },
		.backwards = true,
	};
	return is_sane(origin) &&
	       !__builtin_mul_overflow(region[0], region[1], &volume) &&
	       !__builtin_mul_overflow(volume, region[2], &volume) &&
	       volume < FAR;
}

/* Replaces zeros by the pitches that they stand for in the whole region. */
static bool settle(struct pitches *p, size_t row_bytes, size_t rows)
{
	size_t plane;

	p->row = p->row ?: row_bytes;
	if (__builtin_mul_overflow(p->row, rows, &plane))
		return false;
	p->slice = p->slice ?: plane;
	return p->slice >= plane && p->slice < FAR;
}

static size_t distance(const struct xs_cl_cut *cut, struct pitches p)
{
	return cut->piece.at[1] * p.row + cut->piece.at[2] * p.slice;
}

/* Other images give the parts of an origin or a pitch other meanings. */
static bool is_plain_image(cl_mem image)
{
	cl_mem_object_type type;
	cl_uint levels;

	return image && GET(MemObject, image, CL_MEM_TYPE, type) &&
	       (type == CL_MEM_OBJECT_IMAGE2D ||
		type == CL_MEM_OBJECT_IMAGE3D ||
		type == CL_MEM_OBJECT_IMAGE2D_ARRAY) &&
	       (!GET(Image, image, CL_IMAGE_NUM_MIP_LEVELS, levels) ||
		levels <= 1);
}

/* For a transfer between an image and memory that is laid out as @p says. */
static bool plan_pixels(struct xs_cl_cut *cut, cl_mem image,
			const size_t *origin, const size_t *region,
			struct pitches *p)
{
	size_t pixel;

	return plan_rows(cut, origin, region) && is_plain_image(image) &&
	       GET(Image, image, CL_IMAGE_ELEMENT_SIZE, pixel) &&
	       settle(p, region[0] * pixel, region[1]);
}

bool xs_cl_cut_clEnqueueReadBuffer(struct xs_cl_cut *cut,
				   cl_command_queue queue, cl_mem from,
				   cl_bool blocking, size_t offset, size_t size,
				   void *to)
{
	if (!to || !plan_bytes(cut, offset, size))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueReadBuffer, queue, from, CL_FALSE,
			     offset + AT(cut), LENGTH(cut), to + AT(cut));
}

bool xs_cl_cut_clEnqueueWriteBuffer(struct xs_cl_cut *cut,
				    cl_command_queue queue, cl_mem to,
				    cl_bool blocking, size_t offset,
				    size_t size, const void *from)
{
	if (!from || !plan_bytes(cut, offset, size))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueWriteBuffer, queue, to, CL_FALSE,
			     offset + AT(cut), LENGTH(cut), from + AT(cut));
}

bool xs_cl_cut_clEnqueueCopyBuffer(struct xs_cl_cut *cut,
				   cl_command_queue queue, cl_mem from,
				   cl_mem to, size_t from_offset,
				   size_t to_offset, size_t size)
{
	size_t a = from_offset, b = to_offset;

	if (!plan_bytes(cut, a | b, size) ||
	    (root_of(from, &a) == root_of(to, &b) && !apart(a, b, size)))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueCopyBuffer, queue, from, to,
			     from_offset + AT(cut), to_offset + AT(cut),
			     LENGTH(cut));
}

bool xs_cl_cut_clEnqueueFillBuffer(struct xs_cl_cut *cut,
				   cl_command_queue queue, cl_mem to,
				   const void *pattern, size_t pattern_size,
				   size_t offset, size_t size)
{
	if (!pattern_size || PAGE % pattern_size ||
	    !plan_bytes(cut, offset, size))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueFillBuffer, queue, to, pattern,
			     pattern_size, offset + AT(cut), LENGTH(cut));
}

bool xs_cl_cut_clEnqueueSVMMemcpy(struct xs_cl_cut *cut, cl_command_queue queue,
				  cl_bool blocking, void *to, const void *from,
				  size_t size)
{
	if (!to || !from || !plan_bytes(cut, 0, size) ||
	    !apart((uintptr_t)to, (uintptr_t)from, size))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueSVMMemcpy, queue, CL_FALSE,
			     to + AT(cut), from + AT(cut), LENGTH(cut));
}

bool xs_cl_cut_clEnqueueSVMMemFill(struct xs_cl_cut *cut,
				   cl_command_queue queue, void *to,
				   const void *pattern, size_t pattern_size,
				   size_t size)
{
	if (!to || !pattern_size || PAGE % pattern_size ||
	    !plan_bytes(cut, 0, size))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueSVMMemFill, queue, to + AT(cut),
			     pattern, pattern_size, LENGTH(cut));
}

/* For a transfer between two regions, each with its origin and its pitches. */
static bool plan_rects(struct xs_cl_cut *cut, const size_t *origin_a,
		       const size_t *origin_b, const size_t *region,
		       struct pitches *a, struct pitches *b)
{
	return plan_rows(cut, origin_a, region) && is_sane(origin_b) &&
	       settle(a, region[0], region[1]) &&
	       settle(b, region[0], region[1]);
}

bool xs_cl_cut_clEnqueueReadBufferRect(struct xs_cl_cut *cut,
				       cl_command_queue queue, cl_mem from,
				       cl_bool blocking, const size_t *origin,
				       const size_t *host_origin,
				       const size_t *region, size_t row,
				       size_t slice, size_t host_row,
				       size_t host_slice, void *to)
{
	struct pitches p = { row, slice }, host = { host_row, host_slice };

	if (!plan_rects(cut, origin, host_origin, region, &p, &host))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueReadBufferRect, queue, from,
			     CL_FALSE, MOVED(cut, origin),
			     MOVED(cut, host_origin), cut->piece.size, p.row,
			     p.slice, host.row, host.slice, to);
}

bool xs_cl_cut_clEnqueueWriteBufferRect(struct xs_cl_cut *cut,
					cl_command_queue queue, cl_mem to,
					cl_bool blocking, const size_t *origin,
					const size_t *host_origin,
					const size_t *region, size_t row,
					size_t slice, size_t host_row,
					size_t host_slice, const void *from)
{
	struct pitches p = { row, slice }, host = { host_row, host_slice };

	if (!plan_rects(cut, origin, host_origin, region, &p, &host))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueWriteBufferRect, queue, to, CL_FALSE,
			     MOVED(cut, origin), MOVED(cut, host_origin),
			     cut->piece.size, p.row, p.slice, host.row,
			     host.slice, from);
}

bool xs_cl_cut_clEnqueueCopyBufferRect(struct xs_cl_cut *cut,
				       cl_command_queue queue, cl_mem from,
				       cl_mem to, const size_t *from_origin,
				       const size_t *to_origin,
				       const size_t *region, size_t from_row,
				       size_t from_slice, size_t to_row,
				       size_t to_slice)
{
	struct pitches a = { from_row, from_slice }, b = { to_row, to_slice };

	if (!plan_rects(cut, from_origin, to_origin, region, &a, &b) ||
	    share_memory(from, to))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueCopyBufferRect, queue, from, to,
			     MOVED(cut, from_origin), MOVED(cut, to_origin),
			     cut->piece.size, a.row, a.slice, b.row, b.slice);
}

bool xs_cl_cut_clEnqueueReadImage(struct xs_cl_cut *cut, cl_command_queue queue,
				  cl_mem from, cl_bool blocking,
				  const size_t *origin, const size_t *region,
				  size_t row, size_t slice, void *to)
{
	struct pitches p = { row, slice };

	if (!to || !plan_pixels(cut, from, origin, region, &p))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueReadImage, queue, from, CL_FALSE,
			     MOVED(cut, origin), cut->piece.size, row, slice,
			     to + distance(cut, p));
}

bool xs_cl_cut_clEnqueueWriteImage(struct xs_cl_cut *cut,
				   cl_command_queue queue, cl_mem to,
				   cl_bool blocking, const size_t *origin,
				   const size_t *region, size_t row,
				   size_t slice, const void *from)
{
	struct pitches p = { row, slice };

	if (!from || !plan_pixels(cut, to, origin, region, &p))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueWriteImage, queue, to, CL_FALSE,
			     MOVED(cut, origin), cut->piece.size, row, slice,
			     from + distance(cut, p));
}

bool xs_cl_cut_clEnqueueCopyImage(struct xs_cl_cut *cut, cl_command_queue queue,
				  cl_mem from, cl_mem to,
				  const size_t *from_origin,
				  const size_t *to_origin, const size_t *region)
{
	if (!plan_rows(cut, from_origin, region) || !is_sane(to_origin) ||
	    !is_plain_image(from) || !is_plain_image(to) ||
	    share_memory(from, to))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueCopyImage, queue, from, to,
			     MOVED(cut, from_origin), MOVED(cut, to_origin),
			     cut->piece.size);
}

bool xs_cl_cut_clEnqueueFillImage(struct xs_cl_cut *cut, cl_command_queue queue,
				  cl_mem to, const void *color,
				  const size_t *origin, const size_t *region)
{
	if (!plan_rows(cut, origin, region) || !is_plain_image(to))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueFillImage, queue, to, color,
			     MOVED(cut, origin), cut->piece.size);
}

bool xs_cl_cut_clEnqueueCopyImageToBuffer(struct xs_cl_cut *cut,
					  cl_command_queue queue, cl_mem from,
					  cl_mem to, const size_t *origin,
					  const size_t *region, size_t offset)
{
	struct pitches p = {};

	if (offset >= FAR || !plan_pixels(cut, from, origin, region, &p) ||
	    share_memory(from, to))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueCopyImageToBuffer, queue, from, to,
			     MOVED(cut, origin), cut->piece.size,
			     offset + distance(cut, p));
}

bool xs_cl_cut_clEnqueueCopyBufferToImage(struct xs_cl_cut *cut,
					  cl_command_queue queue, cl_mem from,
					  cl_mem to, size_t offset,
					  const size_t *origin,
					  const size_t *region)
{
	struct pitches p = {};

	if (offset >= FAR || !plan_pixels(cut, to, origin, region, &p) ||
	    share_memory(from, to))
		return refuse(cut);
	return SUBMIT_PIECES(cut, clEnqueueCopyBufferToImage, queue, from, to,
			     offset + distance(cut, p), MOVED(cut, origin),
			     cut->piece.size);
}
