// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The kernel, lists and queues. Commands run in the order of their appends. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"

static unsigned int nr_barriers;

static bool is_open(const struct stream *graph)
{
	return graph && !graph->closed;
}

static void add(struct stream *s, struct command c)
{
	struct event *event = c.event;

	if (c.op == WAIT && is_open(event->graph))
		s->graph = event->graph;
	/* A graph runs in the order of its capture, and needs no events. */
	if (is_open(s->graph)) {
		s = s->graph;
		if (c.op == SIGNAL)
			event->graph = s;
		if (c.op != JOB)
			return;
	}

	if (!s->queue) {
		REQUIRE(!s->closed);
		s->commands =
			reallocarray(s->commands, s->count + 1, sizeof(c));
		if (!s->commands)
			abort();
		s->commands[s->count++] = c;
	} else if (c.op == WAIT) {
		event_wait(c.event, s->queue);
	} else if (c.op == SIGNAL) {
		event_signal(c.event, s->queue);
	} else {
		REQUIRE(!job_submit(s->queue, &c.job));
	}
}

static struct stream *enter(void *handle)
{
	struct stream *s = checked(handle, KIND_STREAM);
	bool shared = __atomic_exchange_n(&s->in_use, true, __ATOMIC_ACQUIRE);

	REQUIRE(!shared);
	return s;
}

static ze_result_t leave(struct stream *s, void *signal)
{
	if (signal)
		add(s, (struct command){ .op = SIGNAL, .event = signal });
	if (s->synchronous)
		vaccel_stream_sync(s->queue, VACCEL_FOREVER);
	__atomic_store_n(&s->in_use, false, __ATOMIC_RELEASE);
	return 0;
}

static ze_result_t append(ze_command_list_handle_t list,
			  const struct standin_job *job,
			  ze_event_handle_t signal, uint32_t count,
			  ze_event_handle_t *waits)
{
	struct stream *s = enter(list);

	for (uint32_t i = 0; i < count; i++)
		add(s, (struct command){ .op = WAIT, .event = waits[i] });
	if (job)
		add(s, (struct command){ .op = JOB, .job = *job });
	return leave(s, signal);
}

static ze_result_t barrier(ze_command_list_handle_t list,
			   ze_event_handle_t signal, uint32_t count,
			   ze_event_handle_t *waits)
{
	__atomic_add_fetch(&nr_barriers, 1, __ATOMIC_RELAXED);
	return append(list, NULL, signal, count, waits);
}

static ze_result_t copy(ze_command_list_handle_t list, void *to,
			const void *from, size_t size, ze_event_handle_t signal,
			uint32_t count, ze_event_handle_t *waits)
{
	struct standin_job job = copy_job(to, from, size, 0);

	return append(list, &job, signal, count, waits);
}

/* A kernel is a fold, whose arguments are set one by one. */
static struct standin_job *job_of(ze_kernel_handle_t kernel)
{
	return checked(kernel, KIND_KERNEL);
}

static ze_result_t launch(ze_command_list_handle_t list,
			  ze_kernel_handle_t kernel,
			  const ze_group_count_t *groups,
			  ze_event_handle_t signal, uint32_t count,
			  ze_event_handle_t *waits)
{
	struct standin_job job = *job_of(kernel);

	if (!groups->groupCountX)
		return ZE_RESULT_ERROR_INVALID_SIZE;
	job.ns = groups->groupCountX - 1;
	return append(list, &job, signal, count, waits);
}

static ze_result_t execute(ze_command_queue_handle_t queue, uint32_t count,
			   ze_command_list_handle_t *lists,
			   ze_fence_handle_t fence)
{
	struct stream *s = enter(queue);

	REQUIRE(count);
	for (uint32_t i = 0; i < count; i++) {
		const struct stream *list = checked(lists[i], KIND_STREAM);

		REQUIRE(list->closed);
		for (size_t at = 0; at < list->count; at++)
			add(s, list->commands[at]);
	}
	return leave(s, fence);
}

static ze_result_t synchronize(ze_command_queue_handle_t queue, uint64_t ns)
{
	const struct stream *s = checked(queue, KIND_STREAM);

	return await(vaccel_event_record(s->queue), ns);
}

static ze_result_t create_list(ze_context_handle_t context,
			       ze_device_handle_t device, const void *desc,
			       void **made)
{
	checked(context, KIND_OTHER);
	*made = handle_new(sizeof(struct stream), KIND_STREAM);
	return 0;
}

static ze_result_t create_queue(ze_context_handle_t context,
				ze_device_handle_t device,
				const ze_command_queue_desc_t *desc,
				void **made)
{
	struct stream *s;

	create_list(context, device, desc, made);
	s = *made;
	s->synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
	REQUIRE(!vaccel_stream_create(device_index(device), &s->queue));
	return 0;
}

static ze_result_t close_list(ze_command_list_handle_t list)
{
	struct stream *s = enter(list);

	s->closed = true;
	return leave(s, NULL);
}

static ze_result_t destroy(void *handle)
{
	struct stream *s = enter(handle);

	if (s->queue) {
		REQUIRE(!vaccel_stream_sync(s->queue, 0));
		vaccel_stream_destroy(s->queue);
	}
	free(s->commands);
	return vaccel_free(s, KIND_STREAM);
}

static ze_result_t create_module(ze_context_handle_t context,
				 ze_device_handle_t device,
				 const ze_module_desc_t *desc,
				 ze_module_handle_t *module,
				 ze_module_build_log_handle_t *log)
{
	*module = handle_new(1, KIND_OTHER);
	return 0;
}

static ze_result_t create_kernel(ze_module_handle_t module,
				 const ze_kernel_desc_t *desc,
				 ze_kernel_handle_t *kernel)
{
	*kernel = handle_new(sizeof(struct standin_job), KIND_KERNEL);
	return 0;
}

static ze_result_t set_argument(ze_kernel_handle_t kernel, uint32_t index,
				size_t size, const void *value)
{
	struct standin_job *job = job_of(kernel);

	REQUIRE(size == (index ? sizeof(job->value) : sizeof(job->to)));
	memcpy(index ? (void *)&job->value : (void *)&job->to, value, size);
	return 0;
}

static ze_result_t begin_capture(void *list, void *next)
{
	struct stream *s = enter(list);

	REQUIRE(s->queue && !is_open(s->graph));
	s->graph = handle_new(sizeof(*s), KIND_STREAM);
	return leave(s, NULL);
}

/* The graph needs no instantiation. */
static ze_result_t end_capture(void *list, void **graph, void *next)
{
	struct stream *s = enter(list);

	REQUIRE(is_open(s->graph));
	s->graph->closed = true;
	*graph = s->graph;
	return leave(s, NULL);
}

static ze_result_t append_graph(void *list, ze_command_list_handle_t graph,
				void *next, void *signal, uint32_t count,
				void *waits)
{
	REQUIRE(!count);
	return execute(list, 1, &graph, signal);
}

static ze_result_t append_function(void *list, void (*function)(void *),
				   void *data, void *next, void *signal,
				   uint32_t count, void *waits)
{
	struct stream *s = enter(list);

	REQUIRE(s->queue && !count);
	REQUIRE(!vaccel_host_call(s->queue, function, data));
	return leave(s, signal);
}

static unsigned int count_barriers(void)
{
	return __atomic_load_n(&nr_barriers, __ATOMIC_RELAXED);
}

ze_result_t get_extension(ze_driver_handle_t driver, const char *name,
			  void **function)
{
	static const struct {
		const char *name;
		void *function;
	} table[] = {
		{ "zeCommandListBeginGraphCaptureExp", begin_capture },
		{ "zeCommandListEndGraphCaptureExp", end_capture },
		{ "zeCommandListAppendGraphExp", append_graph },
		{ "zeCommandListAppendHostFunction", append_function },
		/* These two are only for tests. */
		{ "zexCommandListAppendOfTheFuture", barrier },
		{ "zexStandinBarriers", count_barriers },
	};

	for (size_t i = 0; i < sizeof(table) / sizeof(*table); i++) {
		if (!strcmp(table[i].name, name)) {
			*function = table[i].function;
			return 0;
		}
	}
	return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

DDI_TABLE(Module, module, .pfnCreate = create_module);
DDI_TABLE(Kernel, kernel, .pfnCreate = create_kernel,
	  .pfnSetArgumentValue = set_argument);
DDI_TABLE(CommandQueue, command_queue, .pfnCreate = (void *)create_queue,
	  .pfnDestroy = (void *)destroy, .pfnExecuteCommandLists = execute,
	  .pfnSynchronize = synchronize);
DDI_TABLE(CommandList, command_list, .pfnCreate = (void *)create_list,
	  .pfnCreateImmediate = (void *)create_queue, .pfnClose = close_list,
	  .pfnDestroy = (void *)destroy, .pfnAppendBarrier = barrier,
	  .pfnAppendMemoryCopy = copy, .pfnAppendLaunchKernel = launch);
