/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An adapter: the little that the conformance suite and the benchmarks ask of
 * a runtime. It calls the runtime as any program would, and knows of no
 * scheduler. One thread at a time uses a stream, but not always the same one.
 * A call that fails unexpectedly ends the process, with MUST().
 */
#ifndef TESTBED_RUNTIME_H
#define TESTBED_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

#include "must.h"

/* The device's memory is this many 32-bit cells, which start at zero. */
#define RUNTIME_CELLS 16
/* How many @use_device chooses among, and @launch_kernel. */
#define RUNTIME_DEVICES 4
#define RUNTIME_KERNELS 1024

/* What the kernel does to its cell: any loss, repeat or swap shows. */
static inline uint32_t fold(uint32_t cell, uint32_t value)
{
	return cell * 31 + value;
}

/**
 * struct runtime - an adapter; members from @environment on are optional
 * @name: as in libshimNAME.so, which is preloaded if the build has one
 * @key: the key of the device that @open takes
 * @open: opens the first device, and makes the cells and the kernel
 * @stream_create: an in-order stream, which is one queue of the scheduler
 * @stream_destroy: work that is left must still be done
 * @launch: submits one kernel, which folds @value into @cell. Its length is
 *	linear in @ns: exactly that on a stand-in, within a factor of ten
 *	elsewhere. With 0 it does nothing else.
 * @sync: waits for the stream
 * @read: the value of a cell after all that @stream has been given; may be
 *	@sync and a look at mapped memory
 * @environment: sets variables, before the program executes itself again.
 *	@build is the absolute build folder. Only if @scheduled may it enable a
 *	layer. Must bear being called twice.
 * @copy: submits a copy of one cell to another
 * @bad_launch: makes a launch that the runtime refuses at once, leaving the
 *	stream usable. Returns whether it gave just the error that it should.
 * @record: an event that ends with all that the stream has now
 * @wait: makes the stream's later commands wait for another stream's event
 * @event_sync: waits for an event
 * @event_destroy: is called only once the event's waiters have finished
 * @capture_begin: launches are now recorded, not run
 * @capture_end: returns what @replay takes
 * @replay: submits the recorded launches; the stream is idle beforehand
 * @host_wait: makes the stream's later commands wait for the host. Returns
 *	what @host_signal takes, and blocks no thread.
 * @host_signal: ends that wait, from any thread. A stream's waits are ended in
 *	their order, and at most 1024 are open in a process.
 * @use_device: makes a device the calling thread's, at first device 0. Each has
 *	its own cells, and a stream is used only under the device that made it.
 * @blocking_stream_create: a stream that takes turns with the default one
 * @launch_kernel: as @launch, with one of many distinct kernel objects
 * @launch_wide: submits one command of many work-groups, which leaves the cells
 *	undefined. Its length is linear in @ns. It has @parts launches, where
 *	the runtime can put several into one command.
 * @default_stream: whether NULL is a stream, the device's default one
 * @stand_in: whether it needs the virtual accelerator
 * @gates: whether the shim has both XSCHED_METHOD=gate and hold
 * @one_queue: whether all the streams of a process share one queue
 */
struct runtime {
	const char *name;
	const char *key;
	void (*open)(void);
	void *(*stream_create)(void);
	void (*stream_destroy)(void *stream);
	void (*launch)(void *stream, unsigned int cell, uint32_t value,
		       uint32_t ns);
	void (*sync)(void *stream);
	uint32_t (*read)(void *stream, unsigned int cell);

	void (*environment)(const char *build, bool scheduled);
	void (*copy)(void *stream, unsigned int to, unsigned int from);
	bool (*bad_launch)(void *stream);
	void *(*record)(void *stream);
	void (*wait)(void *stream, void *event);
	void (*event_sync)(void *event);
	void (*event_destroy)(void *event);
	void (*capture_begin)(void *stream);
	void *(*capture_end)(void *stream);
	void (*replay)(void *stream, void *graph);
	void *(*host_wait)(void *stream);
	void (*host_signal)(void *wait);
	void (*use_device)(unsigned int device);
	void *(*blocking_stream_create)(void);
	void (*launch_kernel)(void *stream, unsigned int kernel,
			      unsigned int cell, uint32_t value, uint32_t ns);
	void (*launch_wide)(void *stream, unsigned int parts, uint32_t ns);
	bool default_stream;
	bool stand_in;
	bool gates;
	bool one_queue;
};

/* Each adapter defines this. */
extern const struct runtime runtime;

#endif /* TESTBED_RUNTIME_H */
