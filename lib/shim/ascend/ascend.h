/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ASCEND_H
#define XS_ASCEND_H

#include "lib/shim/polled/comm.h"
#include "lib/shim/common/words.h"

/* As much of CANN as the shim needs, so that it builds with no SDK. */
#define ACL_ERROR_API_NOT_SUPPORT 200001
#define ACL_ERROR_RT_NO_EVENT_RESOURCE 207007
#define ACL_ERROR_RT_PARAM_INVALID 107000
#define ACL_ERROR_RT_STREAM_CONTEXT 107003
#define ACL_ERROR_RT_CAPTURE_INVALIDATED 507903
#define HCCL_E_NOT_SUPPORT 5

#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 0x2U
#define ACL_EVENT_COMPLETE 1
#define ACL_STREAM_COMPLETE 0

/* Part of a model, scheduled by the AI CPU, or for the device's own use. */
#define ACL_STREAM_UNWAITABLE (0x4 | 0x10 | 0x20)
#define RT_STREAM_UNWAITABLE (0x1 | 0x8 | 0x800)
/* No queue on the device: it only makes the run of a model wait for its end. */
#define RT_STREAM_FORBIDDEN_DEFAULT 0x10

#define HCCL_ROOT_INFO_BYTES 4108

struct hccl_transfer {
	int direction;
	void *buffer;
	u64 count;
	int type;
	u32 peer;
};

#define XS_CALLS "lib/shim/ascend/calls.h"
#define XS_UNSUPPORTED ACL_ERROR_API_NOT_SUPPORT
#include "lib/shim/interpose/functions.h"

/* backend.c */
extern const struct xs_polled_runtime xs_acl_runtime;
bool xs_acl_is_owned(struct xs_polled *h);

/* capture.c */
bool xs_acl_any_capture(void);
bool xs_acl_captured(void *stream);
void *xs_acl_capture_graph(void *stream);
void xs_acl_begin_capture(struct xs_polled_call *c, void *stream);
void xs_acl_end_capture(struct xs_polled_call *c, void *stream);

/* collective.c */
extern const struct xs_polled_comms xs_acl_comms;
void xs_acl_transfers(struct xs_polled_call *c, void *stream, void *comm,
		      const struct hccl_transfer *items, u32 count);
void xs_acl_graph(struct xs_polled_call *c, void *stream, void *graph,
		  bool blocking);
void xs_acl_destroy_graph(struct xs_polled_call *c, void *graph);

/* comm.c */
void xs_acl_comm_from_root(struct xs_polled_call *c, void **made, u32 rank,
			   u32 size, void *root);
void xs_acl_comm_from_table(struct xs_polled_call *c, void **made, u32 rank,
			    char *path);
void xs_acl_comm_from_comm(struct xs_polled_call *c, void **made, u32 rank,
			   u32 size, void **parent, const u32 *ranks, u64 id);

/* device.c */
void xs_acl_set_device(struct xs_polled_call *c, u32 device);
void xs_acl_reset_device(struct xs_polled_call *c, u32 device);

/* error.c */
XS_EXPORT const char *aclGetRecentErrMsg(void);
int xs_acl_keep_text(int err);
void xs_acl_return_text(void);

/* job.c */
u64 xs_acl_table_id(const char *path);
u64 xs_acl_job_channel(void);
void xs_acl_job_join(void *handle);
void xs_acl_job_leave(struct xs_polled_scope *scope);

/* key.c */
void xs_acl_device_key(int device, char *key, size_t size);

/* notify.c */
void xs_acl_notify(struct xs_polled_call *c, void *stream, void *notify);
void xs_acl_await_notify(struct xs_polled_call *c, void *stream, void *notify);
void xs_acl_reset_notifies(struct xs_polled_call *c, void **notifies,
			   size_t count);
void xs_acl_destroy_notify(struct xs_polled_call *c, void *notify);

/* operator.c */
void *xs_acl_adopt(const struct xs_object *object, const char *name,
		   void *real);

/* stream.c */
void *xs_acl_name(void *stream);
bool xs_acl_identify(void *name, struct xs_polled *h);
struct xs_stream *xs_acl_open(void *stream, void *name);
void xs_acl_create_stream(struct xs_polled_call *c, void **made,
			  bool unwaitable);
void xs_acl_create_rt_stream(struct xs_polled_call *c, void **made, u32 flags);
bool xs_acl_is_synchronous(void *stream);
void xs_acl_destroy_stream(struct xs_polled_call *c, void *stream);
void xs_acl_query_stream(struct xs_polled_call *c, void *stream, int *status);
void xs_acl_query_event(struct xs_polled_call *c, void *event, int *status);
void xs_acl_sync_device(struct xs_polled_call *c);
void xs_acl_init(struct xs_polled_call *c);

#define xs_acl_begin_group xs_polled_begin_group
#define xs_acl_blocking xs_polled_blocking
#define xs_acl_collective xs_polled_collective
#define xs_acl_command xs_polled_command
#define xs_acl_comms_of_process xs_polled_comms_of_process
#define xs_acl_destroy_comm xs_polled_destroy_comm
#define xs_acl_destroy_context xs_polled_destroy_context
#define xs_acl_drop_device xs_polled_drop_device
#define xs_acl_end_group(c) xs_polled_end_group(c, true)
#define xs_acl_finalize xs_polled_destroy_all
#define xs_acl_forget_event xs_polled_forget_event
#define xs_acl_record xs_polled_record
#define xs_acl_sync_event xs_polled_sync_event
#define xs_acl_sync_stream xs_polled_sync_stream
#define xs_acl_transfer xs_polled_transfer
#define xs_acl_wait xs_polled_wait
#define xs_acl_wait_for_host xs_polled_wait_for_host

#endif /* XS_ASCEND_H */
