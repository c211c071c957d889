/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Every OpenCL function that the shim wraps or calls. The includer defines:
 *
 * COMMAND(name, blocking, shape, types...)
 *	puts a command on a queue. It returns an error code, and takes the
 *	queue, a1, a2... of @types, a wait list and a place for an event.
 *	Commands of one @shape are expected to take equally long.
 * TRANSFER(name, blocking, units, types...)
 *	a COMMAND that copies or fills @units bytes or pixels. When it is long,
 *	xs_cl_cut_<name>() may submit it in pieces.
 * MAP(name, blocking, shape, types...)
 *	a COMMAND that returns a pointer, and has its error code last.
 * EXTENSION(name, blocking, shape, types...)
 *	a COMMAND that can only be looked up, so the shim must not export it.
 * WRAPPED(type, name, types...)
 *	has a wrapper written by hand.
 * WRAPPED_EXTENSION(type, name, types...)
 *	a WRAPPED function that is not exported.
 * USED(name)
 *	is only called by the shim.
 *
 * Not wrapped, because they give the device no work, depend on nothing
 * elsewhere, and stay in order by themselves: clEnqueueMarker and
 * clEnqueueBarrier.
 *
 * Not wrapped, because they exist only on Windows:
 * clEnqueueAcquireD3D10ObjectsKHR, clEnqueueReleaseD3D10ObjectsKHR,
 * clEnqueueAcquireD3D11ObjectsKHR, clEnqueueReleaseD3D11ObjectsKHR,
 * clEnqueueAcquireDX9MediaSurfacesKHR, clEnqueueReleaseDX9MediaSurfacesKHR,
 * clEnqueueAcquireDX9ObjectsINTEL and clEnqueueReleaseDX9ObjectsINTEL.
 */

/* clang-format off */
WRAPPED(cl_int, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint,
	xs_cl_sizes, xs_cl_sizes, xs_cl_sizes, XS_CL_EVENTS)
COMMAND(clEnqueueTask, false, (uintptr_t)a1, cl_kernel)
COMMAND(clEnqueueNativeKernel, false, (uintptr_t)a1,
	xs_cl_native_fn, void *, size_t, cl_uint, const cl_mem *, const void **)

TRANSFER(clEnqueueReadBuffer, a2, a4,
	 cl_mem, cl_bool, size_t, size_t, void *)
TRANSFER(clEnqueueWriteBuffer, a2, a4,
	 cl_mem, cl_bool, size_t, size_t, const void *)
TRANSFER(clEnqueueCopyBuffer, false, a5,
	 cl_mem, cl_mem, size_t, size_t, size_t)
TRANSFER(clEnqueueFillBuffer, false, a5,
	 cl_mem, const void *, size_t, size_t, size_t)
TRANSFER(clEnqueueReadBufferRect, a2, xs_cl_volume(a5),
	 cl_mem, cl_bool, xs_cl_sizes, xs_cl_sizes, xs_cl_sizes,
	 size_t, size_t, size_t, size_t, void *)
TRANSFER(clEnqueueWriteBufferRect, a2, xs_cl_volume(a5),
	 cl_mem, cl_bool, xs_cl_sizes, xs_cl_sizes, xs_cl_sizes,
	 size_t, size_t, size_t, size_t, const void *)
TRANSFER(clEnqueueCopyBufferRect, false, xs_cl_volume(a5),
	 cl_mem, cl_mem, xs_cl_sizes, xs_cl_sizes, xs_cl_sizes,
	 size_t, size_t, size_t, size_t)

TRANSFER(clEnqueueReadImage, a2, xs_cl_volume(a4),
	 cl_mem, cl_bool, xs_cl_sizes, xs_cl_sizes, size_t, size_t, void *)
TRANSFER(clEnqueueWriteImage, a2, xs_cl_volume(a4),
	 cl_mem, cl_bool, xs_cl_sizes, xs_cl_sizes, size_t, size_t,
	 const void *)
TRANSFER(clEnqueueCopyImage, false, xs_cl_volume(a5),
	 cl_mem, cl_mem, xs_cl_sizes, xs_cl_sizes, xs_cl_sizes)
TRANSFER(clEnqueueFillImage, false, xs_cl_volume(a4),
	 cl_mem, const void *, xs_cl_sizes, xs_cl_sizes)
TRANSFER(clEnqueueCopyImageToBuffer, false, xs_cl_volume(a4),
	 cl_mem, cl_mem, xs_cl_sizes, xs_cl_sizes, size_t)
TRANSFER(clEnqueueCopyBufferToImage, false, xs_cl_volume(a5),
	 cl_mem, cl_mem, size_t, xs_cl_sizes, xs_cl_sizes)

MAP(clEnqueueMapBuffer, a2, xs_magnitude(a5),
	cl_mem, cl_bool, cl_ulong, size_t, size_t)
MAP(clEnqueueMapImage, a2, xs_magnitude(xs_cl_volume(a5)),
	cl_mem, cl_bool, cl_ulong, xs_cl_sizes, xs_cl_sizes, size_t *, size_t *)
COMMAND(clEnqueueUnmapMemObject, false, 0, cl_mem, void *)
COMMAND(clEnqueueMigrateMemObjects, false, 0, cl_uint, const cl_mem *, cl_ulong)

COMMAND(clEnqueueSVMFree, false, 0, cl_uint, void **, xs_cl_free_fn, void *)
TRANSFER(clEnqueueSVMMemcpy, a1, a4,
	 cl_bool, void *, const void *, size_t)
TRANSFER(clEnqueueSVMMemFill, false, a4,
	 void *, const void *, size_t, size_t)
COMMAND(clEnqueueSVMMap, a1, xs_magnitude(a4),
	cl_bool, cl_ulong, void *, size_t)
COMMAND(clEnqueueSVMUnmap, false, 0, void *)
COMMAND(clEnqueueSVMMigrateMem, false, 0,
	cl_uint, const void **, xs_cl_sizes, cl_ulong)

COMMAND(clEnqueueAcquireGLObjects, false, 0, cl_uint, const cl_mem *)
COMMAND(clEnqueueReleaseGLObjects, false, 0, cl_uint, const cl_mem *)
COMMAND(clEnqueueAcquireEGLObjectsKHR, false, 0, cl_uint, const cl_mem *)
COMMAND(clEnqueueReleaseEGLObjectsKHR, false, 0, cl_uint, const cl_mem *)

EXTENSION(clEnqueueAcquireExternalMemObjectsKHR, false, 0,
	  cl_uint, const cl_mem *)
EXTENSION(clEnqueueReleaseExternalMemObjectsKHR, false, 0,
	  cl_uint, const cl_mem *)
EXTENSION(clEnqueueWaitSemaphoresKHR, false, 0,
	  cl_uint, const cl_semaphore_khr *, const cl_ulong *)
EXTENSION(clEnqueueSignalSemaphoresKHR, false, 0,
	  cl_uint, const cl_semaphore_khr *, const cl_ulong *)
EXTENSION(clEnqueueMigrateMemObjectEXT, false, 0,
	  cl_uint, const cl_mem *, cl_ulong)

EXTENSION(clEnqueueSVMFreeARM, false, 0,
	  cl_uint, void **, xs_cl_free_fn, void *)
EXTENSION(clEnqueueSVMMemcpyARM, a1, xs_magnitude(a4),
	  cl_bool, void *, const void *, size_t)
EXTENSION(clEnqueueSVMMemFillARM, false, xs_magnitude(a4),
	  void *, const void *, size_t, size_t)
EXTENSION(clEnqueueSVMMapARM, a1, xs_magnitude(a4),
	  cl_bool, cl_ulong, void *, size_t)
EXTENSION(clEnqueueSVMUnmapARM, false, 0, void *)

EXTENSION(clEnqueueAcquireGrallocObjectsIMG, false, 0, cl_uint, const cl_mem *)
EXTENSION(clEnqueueReleaseGrallocObjectsIMG, false, 0, cl_uint, const cl_mem *)
EXTENSION(clEnqueueGenerateMipmapIMG, false, 0,
	  cl_mem, cl_mem, cl_uint, xs_cl_sizes, xs_cl_sizes)

EXTENSION(clEnqueueMemcpyINTEL, a1, xs_magnitude(a4),
	  cl_bool, void *, const void *, size_t)
EXTENSION(clEnqueueMemFillINTEL, false, xs_magnitude(a4),
	  void *, const void *, size_t, size_t)
EXTENSION(clEnqueueMemsetINTEL, false, xs_magnitude(a3), void *, cl_int, size_t)
EXTENSION(clEnqueueMemAdviseINTEL, false, 0, const void *, size_t, cl_uint)
EXTENSION(clEnqueueMigrateMemINTEL, false, xs_magnitude(a2),
	  const void *, size_t, cl_ulong)
EXTENSION(clEnqueueReadHostPipeINTEL, a3, xs_magnitude(a5),
	  cl_program, const char *, cl_bool, void *, size_t)
EXTENSION(clEnqueueWriteHostPipeINTEL, a3, xs_magnitude(a5),
	  cl_program, const char *, cl_bool, const void *, size_t)
EXTENSION(clEnqueueAcquireVA_APIMediaSurfacesINTEL, false, 0,
	  cl_uint, const cl_mem *)
EXTENSION(clEnqueueReleaseVA_APIMediaSurfacesINTEL, false, 0,
	  cl_uint, const cl_mem *)

WRAPPED(cl_int, clEnqueueMarkerWithWaitList,
	cl_command_queue, cl_uint, const cl_event *, cl_event *)
WRAPPED(cl_int, clEnqueueBarrierWithWaitList,
	cl_command_queue, cl_uint, const cl_event *, cl_event *)
WRAPPED(cl_int, clEnqueueWaitForEvents,
	cl_command_queue, cl_uint, const cl_event *)
WRAPPED_EXTENSION(cl_int, clEnqueueCommandBufferKHR,
		  cl_uint, cl_command_queue *, cl_command_buffer_khr,
		  cl_uint, const cl_event *, cl_event *)

WRAPPED(cl_command_queue, clCreateCommandQueue,
	cl_context, cl_device_id, cl_ulong, cl_int *)
WRAPPED(cl_command_queue, clCreateCommandQueueWithProperties,
	cl_context, cl_device_id, const cl_ulong *, cl_int *)
WRAPPED_EXTENSION(cl_command_queue, clCreateCommandQueueWithPropertiesKHR,
		  cl_context, cl_device_id, const cl_ulong *, cl_int *)
WRAPPED_EXTENSION(cl_command_buffer_khr, clCreateCommandBufferKHR,
		  cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *)
WRAPPED(cl_int, clFinish, cl_command_queue)
WRAPPED(cl_int, clRetainCommandQueue, cl_command_queue)
WRAPPED(cl_int, clReleaseCommandQueue, cl_command_queue)
WRAPPED(void *, clGetExtensionFunctionAddress, const char *)
WRAPPED(void *, clGetExtensionFunctionAddressForPlatform,
	cl_platform_id, const char *)

WRAPPED(cl_program, clCreateProgramWithSource,
	cl_context, cl_uint, const char **, xs_cl_sizes, cl_int *)
WRAPPED(cl_program, clCreateProgramWithBinary,
	cl_context, cl_uint, const cl_device_id *, xs_cl_sizes,
	const unsigned char **, cl_int *, cl_int *)
WRAPPED(cl_int, clBuildProgram, cl_program, cl_uint, const cl_device_id *,
	const char *, xs_cl_built_fn, void *)
WRAPPED(cl_int, clCompileProgram, cl_program, cl_uint, const cl_device_id *,
	const char *, cl_uint, const cl_program *, const char **,
	xs_cl_built_fn, void *)
WRAPPED(cl_int, clGetProgramInfo, cl_program, XS_CL_QUERY)
WRAPPED(cl_int, clRetainProgram, cl_program)
WRAPPED(cl_int, clReleaseProgram, cl_program)

WRAPPED(cl_kernel, clCreateKernel, cl_program, const char *, cl_int *)
WRAPPED(cl_int, clCreateKernelsInProgram,
	cl_program, cl_uint, cl_kernel *, cl_uint *)
WRAPPED(cl_kernel, clCloneKernel, cl_kernel, cl_int *)
WRAPPED(cl_int, clRetainKernel, cl_kernel)
WRAPPED(cl_int, clReleaseKernel, cl_kernel)
WRAPPED(cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)
WRAPPED(cl_int, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)
WRAPPED(cl_int, clSetKernelExecInfo, cl_kernel, cl_uint, size_t, const void *)
WRAPPED_EXTENSION(cl_int, clSetKernelArgSVMPointerARM,
		  cl_kernel, cl_uint, const void *)
WRAPPED_EXTENSION(cl_int, clSetKernelArgMemPointerINTEL,
		  cl_kernel, cl_uint, const void *)
WRAPPED_EXTENSION(cl_int, clSetKernelExecInfoARM,
		  cl_kernel, cl_uint, size_t, const void *)

WRAPPED(cl_mem, clCreateSubBuffer,
	cl_mem, cl_ulong, cl_uint, const void *, cl_int *)

WRAPPED(cl_int, clGetEventInfo, cl_event, XS_CL_QUERY)
WRAPPED(cl_int, clGetEventProfilingInfo, cl_event, XS_CL_QUERY)
WRAPPED(cl_int, clSetEventCallback, cl_event, cl_int, xs_cl_event_fn, void *)
WRAPPED(cl_int, clRetainEvent, cl_event)
WRAPPED(cl_int, clReleaseEvent, cl_event)

USED(clGetPlatformInfo)
USED(clCreateUserEvent)
USED(clSetUserEventStatus)
USED(clEnqueueMarker)
USED(clFlush)
USED(clWaitForEvents)
USED(clGetDeviceInfo)
USED(clGetDeviceIDs)
USED(clGetCommandQueueInfo)
USED(clGetContextInfo)
USED(clGetMemObjectInfo)
USED(clSetMemObjectDestructorCallback)
USED(clGetImageInfo)
USED(clGetProgramBuildInfo)
USED(clGetKernelInfo)
USED(clGetKernelWorkGroupInfo)
/* clang-format on */

#undef COMMAND
#undef TRANSFER
#undef MAP
#undef EXTENSION
#undef WRAPPED
#undef WRAPPED_EXTENSION
#undef USED
