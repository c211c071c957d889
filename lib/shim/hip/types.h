/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * As much of HIP as the shim needs, so that it builds with no SDK.
 */
#ifndef XS_HIP_TYPES_H
#define XS_HIP_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define XS_HIP_INVALID_VALUE 1
#define XS_HIP_NOT_READY 600
#define XS_HIP_NOT_SUPPORTED 801

#define XS_HIP_EVENT_NO_TIMING 2U
#define XS_HIP_STREAM_NON_BLOCKING 1U
#define XS_HIP_CAPTURE_RELAXED 2

#define XS_HIP_STREAM_LEGACY ((void *)1)
#define XS_HIP_STREAM_PER_THREAD ((void *)2)

struct xs_hip_dim3 {
	uint32_t x, y, z;
};

struct xs_hip_pitched {
	void *ptr;
	size_t pitch, xsize, ysize;
};

struct xs_hip_extent {
	size_t width, height, depth;
};

struct xs_hip_launch {
	void *func;
	struct xs_hip_dim3 grid, block;
	void **args;
	size_t shared;
	void *stream;
};

/* How hipLaunchConfig_t and HIP_LAUNCH_CONFIG start. */
struct xs_hip_config {
	struct xs_hip_dim3 grid, block;
	uint32_t shared;
	void *stream;
};

/* How hipFunctionLaunchParams starts. */
struct xs_hip_module_launch {
	void *function;
	struct xs_hip_config config;
};

/* For XS_WORDS(): parameter lists that have structures in them. */
#define XS_WORDSCONFIGURE(m)                                                 \
	m(struct xs_hip_dim3, a1), m(struct xs_hip_dim3, a2), m(void *, a3), \
		m(void *, a4)
#define XS_WORDSLAUNCH(m)                                                    \
	m(void *, a1), m(struct xs_hip_dim3, a2), m(struct xs_hip_dim3, a3), \
		m(void *, a4), m(void *, a5), m(void *, a6)
#define XS_WORDSTIMED(m) \
	XS_WORDSLAUNCH(m), m(void *, a7), m(void *, a8), m(void *, a9)
#define XS_WORDSFILL(m) \
	m(struct xs_hip_pitched, a1), m(void *, a2), m(struct xs_hip_extent, a3)
#define XS_WORDSFILL_ON(m) XS_WORDSFILL(m), m(void *, a4)

#endif /* XS_HIP_TYPES_H */
