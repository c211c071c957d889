/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_HIP_H
#define XS_HIP_H

#include "lib/shim/polled/polled.h"
#include "lib/shim/common/words.h"
#include "types.h"

#define XS_CALLS "lib/shim/hip/calls.h"
#define XS_UNSUPPORTED XS_HIP_NOT_SUPPORTED
#include "lib/shim/interpose/functions.h"

/* These are in error.c. */
#define OWN(name, detail) XS_EXPORT int name(void);
#include "lib/shim/interpose/table.h"

/* CALL() that leaves the thread's last error as it was. */
#define ASK(...)                                 \
	({                                       \
		int last_ = xs_hip_error_save(); \
		int answer_ = CALL(__VA_ARGS__); \
                                                 \
		xs_hip_error_restore(last_);     \
		answer_;                         \
	})

/* backend.c */
extern const struct xs_polled_runtime xs_hip_runtime;

/* error.c */
int xs_hip_error_save(void);
void xs_hip_error_restore(int err);
void xs_hip_error_replaced(void);

/* stream.c */
void *xs_hip_context_of(int device);
int xs_hip_device_of(const void *context);
void *xs_hip_name(void *stream);
bool xs_hip_captured(void *stream);
struct xs_stream *xs_hip_open(void *stream, void *name);
void xs_hip_begin_capture(struct xs_polled_call *c, void *stream);
void xs_hip_init(struct xs_polled_call *c);
void xs_hip_sync_device(struct xs_polled_call *c);
void xs_hip_reset(struct xs_polled_call *c, int device);
void xs_hip_reset_current(struct xs_polled_call *c);

/* command.c */
static inline u64 xs_hip_grid(const void *kernel, struct xs_hip_dim3 size)
{
	return xs_launch_shape(kernel, size.x, size.y, size.z);
}

void xs_hip_launches(struct xs_polled_call *c, const struct xs_hip_launch *list,
		     int count);
void xs_hip_launch(struct xs_polled_call *c, const struct xs_hip_config *config,
		   void *function);
void xs_hip_modules(struct xs_polled_call *c,
		    const struct xs_hip_module_launch *list, int count);
void xs_hip_configure(struct xs_polled_call *c, void *stream);
void xs_hip_configured(struct xs_polled_call *c, u64 shape);

#define xs_hip_blocking xs_polled_blocking
#define xs_hip_command xs_polled_command
#define xs_hip_destroy_event xs_polled_forget_event
#define xs_hip_destroy_stream xs_polled_destroy_stream
#define xs_hip_record xs_polled_record
#define xs_hip_sync_event xs_polled_sync_event
#define xs_hip_sync_stream xs_polled_sync_stream
#define xs_hip_wait xs_polled_wait
#define xs_hip_wait_for_host xs_polled_wait_for_host

#endif /* XS_HIP_H */
