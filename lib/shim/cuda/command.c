// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Launches that do not simply name one stream.
 */
#include "driver.h"

static u64 shape_of(const struct xs_cu_config *config, const void *function)
{
	return xs_launch_shape(function, config->grid[0], config->grid[1],
			       config->grid[2]);
}

void xs_cu_launch(struct xs_polled_call *c, const struct xs_cu_config *config,
		  void *function)
{
	if (config)
		xs_polled_command(c, config->stream,
				  shape_of(config, function));
}

/* Counts as a command of the first of its streams. */
void xs_cu_launch_many(struct xs_polled_call *c,
		       const struct xs_cu_params *list, void *count)
{
	if (list && xs_u32(count))
		xs_polled_command(c, list->config.stream,
				  shape_of(&list->config, list->function));
}
