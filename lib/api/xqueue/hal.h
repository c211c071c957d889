/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Between the XQueue API and the shims. Like engine.h, not a stable interface.
 */
#ifndef XS_HAL_H
#define XS_HAL_H

#include "lib/engine/engine.h"

/**
 * struct xs_hw - a runtime's queue that the program has made an HwQueue
 * @handle: the runtime's handle for the queue
 * @device: the device that the program passed with @handle, or NULL
 * @is_list: whether the queue is an immediate list of Level Zero
 * @context: the runtime's context that the queue belongs to, or NULL. OpenCL
 *	sets it only when it opens the stream late, and then has to close that.
 */
struct xs_hw {
	void *handle;
	void *device;
	bool is_list;
	void *context;
};

/**
 * struct xs_hal - what the XQueue API needs from a shim
 * @name: the runtime
 * @in_charge: optional: if two shims have this @name, whether to use this one
 * @attach: optional: sets up a new HwQueue; returns false if the handle is bad
 * @detach: optional: undoes @attach
 * @stream: optional: returns a reference to the stream on which callbacks count
 *	as commands, opening it if need be; or NULL
 * @close: stops scheduling an idle stream, whose runtime queue lives on
 * @enter: optional: gets the launcher's thread ready to submit to the queue
 * @sync: waits for the queue, and returns false on an error
 * @interposes: out: whether the program's own calls go through the shim, which
 *	they do not if it came after the runtime
 * @next: private to the API
 */
struct xs_hal {
	const char *name;
	bool (*in_charge)(void);
	bool (*attach)(struct xs_hw *hw);
	void (*detach)(struct xs_hw *hw);
	struct xs_stream *(*stream)(struct xs_hw *hw);
	void (*close)(struct xs_stream *s);
	void (*enter)(const struct xs_hw *hw);
	bool (*sync)(const struct xs_hw *hw);
	bool interposes;
	struct xs_hal *next;
};

XS_EXPORT void xs_hal_register(struct xs_hal *hal);
XS_EXPORT void xs_hw_destroyed(void *handle);
XS_EXPORT void xs_hw_context_destroyed(void *context);

#define XS_HAL_REGISTER(hal)                                        \
	static __attribute__((constructor)) void hal_register(void) \
	{                                                           \
		xs_hal_register(&(hal));                            \
	}

#endif /* XS_HAL_H */
