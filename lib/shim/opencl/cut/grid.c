// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Cells are handed out along rows, then row by row, then plane by plane. That
 * is the order in which devices start work-groups, and some kernels wait for
 * the groups before their own.
 */
#include "grid.h"

/**
 * xs_cl_grid_next() - choose the next piece
 * @grid: a grid that has cells left; the caller advances &xs_cl_grid.done
 * @want: the volume that the piece should have
 * @least: the volume below which it should not fall
 *
 * Return: a part of a row, some rows of one plane, or some planes.
 */
struct xs_cl_piece xs_cl_grid_next(const struct xs_cl_grid *grid, u64 want,
				   u64 least)
{
	u64 cells[XS_CL_DIMS], from[XS_CL_DIMS], rest = grid->done;
	u64 step = xs_cl_volume(grid->cell), count, room, fewest;
	struct xs_cl_piece piece = { .cells = 1 };
	int along = 0;

	for (int d = 0; d < XS_CL_DIMS; d++) {
		cells[d] = max_t(u64, grid->size[d] / grid->cell[d], 1);
		from[d] = rest % cells[d];
		rest /= cells[d];
	}

	want = max(want, least);
	while (along < XS_CL_DIMS - 1 && !from[along] &&
	       want / step >= cells[along])
		step *= cells[along++];

	room = cells[along] - from[along];
	fewest = max_t(u64, (least + step - 1) / step, 1);
	/* To the nearest: rounding down could nearly double the pieces. */
	count = max((want + step / 2) / step, fewest);
	if (count >= room || room - count < fewest)
		count = room;

	for (int d = 0; d < XS_CL_DIMS; d++) {
		u64 n = d < along ? cells[d] : d == along ? count : 1;
		u64 first = grid->backwards ? cells[d] - from[d] - n : from[d];

		piece.at[d] = first * grid->cell[d];
		piece.size[d] = first + n < cells[d] ?
					n * grid->cell[d] :
					grid->size[d] - piece.at[d];
		piece.cells *= n;
	}
	return piece;
}
