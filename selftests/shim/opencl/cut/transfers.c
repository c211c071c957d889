// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A cut copy or fill moves the bytes that the whole one moves, or fails as it.
 */
#include "kselftest_harness.h"
#include "rig.h"

#define SIZE (2 << 20)
#define LARGE (SIZE / 4)
#define NO_EVENTS 0, NULL, NULL

/* All that a command may write to, which PoCL keeps in place. */
static struct memory {
	unsigned char a[SIZE];
	unsigned char b[SIZE];
	unsigned char host[SIZE];
} now __attribute__((aligned(4096))), before, expected;

static cl_mem a, b;

/*
 * Makes the call to the runtime and to the shim, from the same memory. A call
 * that should fail must fail alike, and submit nothing.
 */
#define COMPARE(valid, name, ...)                                        \
	do {                                                             \
		int commands_ = meter.commands;                          \
		cl_int err_;                                             \
		now = before;                                            \
		err_ = meter.below->clEnqueue##name(queue, __VA_ARGS__,  \
						    NO_EVENTS);          \
		CHECK_EQ(!err_, valid);                                  \
		OK(clFinish(queue));                                     \
		expected = now;                                          \
		now = before;                                            \
		CHECK_EQ(clEnqueue##name(queue, __VA_ARGS__, NO_EVENTS), \
			 err_);                                          \
		CHECK(err_ ? meter.commands == commands_ :               \
			     meter.commands > commands_ + 1);            \
		OK(clFinish(queue));                                     \
		CHECK(!memcmp(&now, &expected, sizeof(now)));            \
		CHECK_EQ(!memcmp(&now, &before, sizeof(now)), !(valid)); \
	} while (0)

#define SAME(...) COMPARE(true, __VA_ARGS__)
#define REFUSED(...) COMPARE(false, __VA_ARGS__)

static void start(void)
{
	rig_start("force");
	for (size_t i = 0; i < sizeof(before); i++)
		((unsigned char *)&before)[i] = draw(0, 255);
	a = buffer_over(now.a, SIZE);
	b = buffer_over(now.b, SIZE);
}

TEST(bytes_of_odd_sizes)
{
	start();
	for (int i = 0; i < rounds(8); i++) {
		size_t size = draw(LARGE, SIZE / 3), unit = 1 << i % 8;
		size_t from = draw(0, SIZE / 8),
		       to = draw(SIZE / 2, SIZE - size);

		SAME(ReadBuffer, a, i % 2, from, size, now.host + to);
		SAME(WriteBuffer, a, i % 2, to, size, now.host + from);
		SAME(CopyBuffer, a, b, from, to, size);
		SAME(CopyBuffer, a, a, from, from + size, size);
		SAME(FillBuffer, a, before.b, unit, to & -unit, size & -unit);
		SAME(SVMMemcpy, i % 2, now.a + to, now.b + from, size);
		SAME(SVMMemFill, now.a + (to & -unit), before.b, unit,
		     size & -unit);
	}
}

TEST(invalid_bytes_move_nothing)
{
	const cl_buffer_region part = { 4096, SIZE / 2 };
	cl_mem sub;

	start();
	sub = clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &part,
				NULL);
	REFUSED(CopyBuffer, a, a, 0, LARGE - 1, LARGE);
	REFUSED(CopyBuffer, a, a, LARGE - 1, 0, LARGE);
	REFUSED(CopyBuffer, a, sub, LARGE, 0, LARGE);
	REFUSED(CopyBuffer, a, b, 0, SIZE - LARGE + 1, LARGE);
	REFUSED(CopyBuffer, a, NULL, 0, 0, LARGE);
	REFUSED(ReadBuffer, a, CL_TRUE, 1, SIZE, now.host);
	REFUSED(ReadBuffer, a, CL_TRUE, 0, SIZE, NULL);
	REFUSED(WriteBuffer, a, CL_FALSE, SIZE - LARGE + 1, LARGE, now.host);
	REFUSED(WriteBuffer, a, CL_FALSE, (size_t)-4096, LARGE, now.host);
	REFUSED(FillBuffer, a, before.b, 4, 0, LARGE + 2);
	REFUSED(FillBuffer, a, before.b, 4, 2, LARGE + 2);
	REFUSED(FillBuffer, a, before.b, 3, 0, 3 * LARGE);
	REFUSED(SVMMemcpy, CL_FALSE, now.a, now.a + LARGE - 1, LARGE);
}

TEST(rectangles)
{
	const size_t zero[3] = {}, wide[] = { 256, 256, 4 },
		     far[] = { 0, 0, 29 };

	start();
	for (int i = 0; i < rounds(8); i++) {
		const size_t region[] = { draw(400, 500), draw(400, 500),
					  draw(1, 3) };
		const size_t from[] = { draw(0, 9), draw(0, 9), draw(0, 1) };
		const size_t to[] = { draw(0, 9), draw(0, 9), draw(0, 1) };
		size_t row = i % 2 ? 0 : draw(500, 600),
		       slice = i % 4 ? 0 : row * 510;

		SAME(CopyBufferRect, a, b, from, to, region, row, slice, 0, 0);
		SAME(ReadBufferRect, a, i % 2, from, to, region, 0, 0, row,
		     slice, now.host);
		SAME(WriteBufferRect, a, i % 2, from, to, region, row, slice,
		     row, 0, now.host);
	}
	REFUSED(CopyBufferRect, a, b, zero, far, wide, 0, 0, 0, 0);
	REFUSED(CopyBufferRect, a, b, zero, zero, wide, 256, 256 * 255, 0, 0);
	REFUSED(CopyBufferRect, a, a, zero, zero, wide, 0, 0, 0, 0);
	REFUSED(ReadBufferRect, a, CL_TRUE, NULL, zero, wide, 0, 0, 0, 0,
		now.host);
}

static cl_mem image_over(void *host, size_t side, size_t depth)
{
	const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
	const cl_image_desc desc = {
		.image_type = depth > 1 ? CL_MEM_OBJECT_IMAGE3D :
					  CL_MEM_OBJECT_IMAGE2D,
		.image_width = side,
		.image_height = side,
		.image_depth = depth,
	};
	cl_mem image = clCreateImage(context, CL_MEM_USE_HOST_PTR, &format,
				     &desc, host, NULL);

	CHECK(image);
	return image;
}

static void try_images(size_t side, size_t depth)
{
	cl_mem one = image_over(now.a, side, depth),
	       two = image_over(now.b, side, depth);
	const size_t zero[3] = {}, down[] = { 0, 1, 0 },
		     all[] = { side, side, depth };
	const cl_uint color[] = { 1, 2, 3, 4 };

	for (int i = 0; i < rounds(4); i++) {
		const size_t region[] = { side - draw(9, 20),
					  side - draw(9, 20),
					  depth - (depth > 1) };
		const size_t from[] = { draw(0, 9), draw(0, 9),
					draw(0, depth > 1) };
		const size_t to[] = { draw(0, 9), draw(0, 9), 0 };
		size_t row = i % 2 ? 0 : 4 * side,
		       slice = depth > 1 && !(i % 4) ? row * side : 0;

		SAME(ReadImage, one, i % 2, from, region, row, slice, now.host);
		SAME(WriteImage, one, i % 2, from, region, row, slice,
		     now.host);
		SAME(CopyImage, one, two, from, to, region);
		SAME(FillImage, one, color, from, region);
		SAME(CopyImageToBuffer, one, b, from, region, 128);
		SAME(CopyBufferToImage, b, one, 128, from, region);
	}
	REFUSED(FillImage, one, color, down, all);
	REFUSED(CopyImage, one, two, zero, down, all);
	REFUSED(CopyImageToBuffer, one, b, zero, all,
		SIZE - 4 * side * side * depth + 4);
}

TEST(images)
{
	start();
	try_images(700, 1);
	try_images(256, 7);
}

static void write_late(void *unused)
{
	usleep(100000);
	memset(now.a, 1, SIZE);
}

TEST(a_blocking_call_returns_at_the_end)
{
	int unused = 0;

	start();
	OK(clEnqueueNativeKernel(queue, write_late, &unused, sizeof(unused), 0,
				 NULL, NULL, NO_EVENTS));
	CHECK_CUT(clEnqueueReadBuffer(queue, a, CL_TRUE, 0, SIZE, now.host,
				      NO_EVENTS));
	CHECK(!memchr(now.host, 0, SIZE));
}

TEST(some_stay_whole)
{
	const size_t zero[3] = {}, below[] = { 0, 512, 0 },
		     region[] = { 512, 512, 1 };
	cl_command_queue unordered;
	cl_event done;

	start();
	unordered = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	CHECK_WHOLE(clEnqueueReadBuffer(unordered, a, CL_TRUE, 0, SIZE,
					now.host, NO_EVENTS),
		    XSCHED_WHOLE_FEATURE);
	CHECK_WHOLE(clEnqueueCopyBuffer(queue, a, b, 0, 0, 4096, 0, NULL,
					&done),
		    XSCHED_WHOLE_NONE);
	CHECK_WHOLE(clEnqueueReadBuffer(queue, a, CL_TRUE, 0, SIZE, now.host, 1,
					&done, NULL),
		    XSCHED_WHOLE_FEATURE);
	CHECK_WHOLE(clEnqueueCopyBufferRect(queue, a, a, zero, below, region, 0,
					    0, 0, 0, NO_EVENTS),
		    XSCHED_WHOLE_FEATURE);
	OK(clFinish(queue));
}

TEST_HARNESS_MAIN
