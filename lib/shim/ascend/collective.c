// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What is peculiar to HCCL's work: batches of transfers, and graphs that have
 * collectives inside.
 */
#include "ascend.h"

/* For each captured graph that has collectives, the channel of the last. */
static struct xs_notes graphs;

static void captured(void *stream, u64 channel)
{
	void *graph = xs_acl_capture_graph(stream);

	if (graph)
		xs_note_put(&graphs, graph,
			    (struct xs_note){ .number = channel });
}

const struct xs_polled_comms xs_acl_comms = {
	.size = sizeof(struct xs_polled_comm),
	.libraries = (const char *const[]){ "libhccl", "libhcomm", NULL },
	.captured = captured,
};

void xs_acl_transfers(struct xs_polled_call *c, void *stream, void *comm,
		      const struct hccl_transfer *items, u32 count)
{
	if (!items || !count)
		return;
	for (u32 i = 0; i < count; i++) {
		if (!xs_polled_add(c, stream, comm,
				   xs_magnitude(items[i].count),
				   &items[i].peer))
			return;
	}
	xs_polled_launch(c);
}

/*
 * A graph that was built, not captured, may have collectives inside. That is
 * assumed in a job that job.c knows, while it makes no communicator by itself.
 */
void xs_acl_graph(struct xs_polled_call *c, void *stream, void *graph,
		  bool blocking)
{
	struct xs_note note = {};

	if (c->nested)
		return;
	/* On such a stream the call waits, as aclmdlRIExecute() does. */
	if (xs_acl_is_synchronous(stream)) {
		stream = NULL;
		blocking = true;
	}
	if (!xs_note_get(&graphs, graph, &note) && !xs_polled_any_comm()) {
		/* The job is joined with the first work, which this may be. */
		xs_stream_put(xs_polled_stream(stream));
		note.number = xs_acl_job_channel();
	}
	xs_polled_graph(c, stream, graph, blocking, note.number);
}

void xs_acl_destroy_graph(struct xs_polled_call *c, void *graph)
{
	xs_note_take(&graphs, graph, NULL);
}
