/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_HIP_H
#define XS_HIP_H

#include "lib/shim/held.h"
#include "types.h"

enum xs_hip_function {
#define ENTRY(name, ...) XS_##name,
#define BY_HAND ENTRY
#define USED ENTRY
#include "calls.h"
	XS_HIP_NR_FUNCTIONS
};

/* The engine's context. A default stream has only one of HIP's constants. */
struct xs_hip_stream {
	struct xs_held held;
	void *stream;
	int device;
};

/* symbols.c */
void *xs_hip_real(enum xs_hip_function function);

/* Calls the runtime's own function. The arguments must have the right types. */
#define CALL(name, ...)                                                        \
	({                                                                     \
		int (*real_)(XS_PARAMS(__VA_ARGS__)) = xs_hip_real(XS_##name); \
		real_ ? real_(__VA_ARGS__) : XS_HIP_NOT_SUPPORTED;             \
	})

/* The same, where that might spoil the thread's last error. */
#define ASK(...)                                 \
	({                                       \
		int last_ = xs_hip_error_save(); \
		int answer_ = CALL(__VA_ARGS__); \
                                                 \
		xs_hip_error_restore(last_);     \
		answer_;                         \
	})

/* backend.c */
extern const struct xs_held_ops xs_hip_ops;

/* error.c */
int xs_hip_error_save(void);
void xs_hip_error_restore(int err);
void xs_hip_error_replaced(void);

/* stream.c */
int xs_hip_device(void);
void *xs_hip_owner(int device);
void *xs_hip_handle(void *stream);
bool xs_hip_captured(void *stream);
void xs_hip_may_join_capture(void *stream);
struct xs_stream *xs_hip_stream(void *stream);
void xs_hip_begin_capture(struct xs_held_call *c, void *stream);
void xs_hip_destroy_stream(struct xs_held_call *c, void *stream);
void xs_hip_reset(struct xs_held_call *c, int device);
void xs_hip_reset_current(struct xs_held_call *c);

/* command.c */
void xs_hip_command(struct xs_held_call *c, void *stream, u64 shape);
void xs_hip_blocking(struct xs_held_call *c, void *stream, u64 shape);
void xs_hip_launches(struct xs_held_call *c, const struct xs_hip_launch *list,
		     int count);
void xs_hip_configure(struct xs_held_call *c, void *stream);
void xs_hip_configured(struct xs_held_call *c, u64 shape);
void xs_hip_sync_stream(struct xs_held_call *c, void *stream);
void xs_hip_sync_device(struct xs_held_call *c);
void xs_hip_record(struct xs_held_call *c, void *stream, void *event);
void xs_hip_wait(struct xs_held_call *c, void *stream, void *event);

#define xs_hip_sync_event xs_held_sync_event
#define xs_hip_destroy_event(c, event) xs_held_forget_event(event)

#endif /* XS_HIP_H */
