/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Divides a box of up to three dimensions into pieces, which are boxes too.
 */
#ifndef XS_OPENCL_GRID_H
#define XS_OPENCL_GRID_H

#include "lib/base/base.h"

#define XS_CL_DIMS 3

/**
 * struct xs_cl_grid - the work of a command, in cells that are never cut
 * @size: the sides of the box, each at least 1
 * @cell: the sides of a cell. The last cell along a side also takes what is
 *	left over there.
 * @backwards: whether the pieces start from the far corner
 * @done: how many cells have been handed out
 */
struct xs_cl_grid {
	size_t size[XS_CL_DIMS];
	size_t cell[XS_CL_DIMS];
	bool backwards;
	u64 done;
};

/**
 * struct xs_cl_piece - a part of a grid
 * @at: its distance from the grid's near corner
 * @size: its sides
 * @cells: how many cells it has
 */
struct xs_cl_piece {
	size_t at[XS_CL_DIMS];
	size_t size[XS_CL_DIMS];
	u64 cells;
};

static inline u64 xs_cl_volume(const size_t *sides)
{
	return sides ? sides[0] * sides[1] * sides[2] : 0;
}

struct xs_cl_piece xs_cl_grid_next(const struct xs_cl_grid *grid, u64 want,
				   u64 least);

#endif /* XS_OPENCL_GRID_H */
