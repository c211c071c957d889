// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Launches that do not simply name one stream.
 */
#include "hip.h"

/* The stream of the next hipLaunchByPtr(). */
static __thread void *configured;

void xs_hip_launch(struct xs_polled_call *c, const struct xs_hip_config *config,
		   void *function)
{
	if (config)
		xs_polled_command(c, config->stream,
				  xs_hip_grid(function, config->grid));
}

/* A call has one stream, so the first device's scheduler decides for all. */
void xs_hip_launches(struct xs_polled_call *c, const struct xs_hip_launch *list,
		     int count)
{
	if (list && count > 0)
		xs_polled_command(c, list->stream, (uintptr_t)list->func);
}

void xs_hip_modules(struct xs_polled_call *c,
		    const struct xs_hip_module_launch *list, int count)
{
	if (list && count > 0)
		xs_hip_launch(c, &list->config, list->function);
}

void xs_hip_configure(struct xs_polled_call *c, void *stream)
{
	configured = stream;
}

void xs_hip_configured(struct xs_polled_call *c, u64 shape)
{
	xs_polled_command(c, configured, shape);
	configured = NULL;
}
