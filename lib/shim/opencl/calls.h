/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The OpenCL functions that the shim wraps or calls, in the form of
 * ../interpose/table.h. The handlers are in symbols.c.
 *
 * A COMMAND takes a queue, a1, a2... of the types given, a wait list and a
 * place for an event. A TRANSFER is a command that copies or fills @units bytes
 * or pixels. When it is long, xs_cl_cut_<name>() may submit it in pieces.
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

#define COMMAND(name, blocking, shape, ...) \
	WRAP(name, (__VA_ARGS__), command, name, blocking, shape)
#define TRANSFER(name, blocking, units, ...) \
	WRAP(name, (__VA_ARGS__), transfer, name, blocking, units, __VA_ARGS__)

/* clang-format off */
OWN(clEnqueueNDRangeKernel, 0)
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

OWN(clEnqueueMapBuffer, 0)
OWN(clEnqueueMapImage, 0)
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

COMMAND(clEnqueueAcquireExternalMemObjectsKHR, false, 0,
	cl_uint, const cl_mem *)
COMMAND(clEnqueueReleaseExternalMemObjectsKHR, false, 0,
	cl_uint, const cl_mem *)
COMMAND(clEnqueueWaitSemaphoresKHR, false, 0,
	cl_uint, const cl_semaphore_khr *, const cl_ulong *)
COMMAND(clEnqueueSignalSemaphoresKHR, false, 0,
	cl_uint, const cl_semaphore_khr *, const cl_ulong *)
COMMAND(clEnqueueMigrateMemObjectEXT, false, 0,
	cl_uint, const cl_mem *, cl_ulong)

COMMAND(clEnqueueSVMFreeARM, false, 0,
	cl_uint, void **, xs_cl_free_fn, void *)
COMMAND(clEnqueueSVMMemcpyARM, a1, xs_magnitude(a4),
	cl_bool, void *, const void *, size_t)
COMMAND(clEnqueueSVMMemFillARM, false, xs_magnitude(a4),
	void *, const void *, size_t, size_t)
COMMAND(clEnqueueSVMMapARM, a1, xs_magnitude(a4),
	cl_bool, cl_ulong, void *, size_t)
COMMAND(clEnqueueSVMUnmapARM, false, 0, void *)

COMMAND(clEnqueueAcquireGrallocObjectsIMG, false, 0, cl_uint, const cl_mem *)
COMMAND(clEnqueueReleaseGrallocObjectsIMG, false, 0, cl_uint, const cl_mem *)
COMMAND(clEnqueueGenerateMipmapIMG, false, 0,
	cl_mem, cl_mem, cl_uint, xs_cl_sizes, xs_cl_sizes)

COMMAND(clEnqueueMemcpyINTEL, a1, xs_magnitude(a4),
	cl_bool, void *, const void *, size_t)
COMMAND(clEnqueueMemFillINTEL, false, xs_magnitude(a4),
	void *, const void *, size_t, size_t)
COMMAND(clEnqueueMemsetINTEL, false, xs_magnitude(a3), void *, cl_int, size_t)
COMMAND(clEnqueueMemAdviseINTEL, false, 0, const void *, size_t, cl_uint)
COMMAND(clEnqueueMigrateMemINTEL, false, xs_magnitude(a2),
	const void *, size_t, cl_ulong)
COMMAND(clEnqueueReadHostPipeINTEL, a3, xs_magnitude(a5),
	cl_program, const char *, cl_bool, void *, size_t)
COMMAND(clEnqueueWriteHostPipeINTEL, a3, xs_magnitude(a5),
	cl_program, const char *, cl_bool, const void *, size_t)
COMMAND(clEnqueueAcquireVA_APIMediaSurfacesINTEL, false, 0,
	cl_uint, const cl_mem *)
COMMAND(clEnqueueReleaseVA_APIMediaSurfacesINTEL, false, 0,
	cl_uint, const cl_mem *)

OWN(clEnqueueMarkerWithWaitList, 0)
OWN(clEnqueueBarrierWithWaitList, 0)
OWN(clEnqueueWaitForEvents, 0)
OWN(clEnqueueCommandBufferKHR, 0)

OWN(clCreateCommandQueue, 0)
OWN(clCreateCommandQueueWithProperties, 0)
OWN(clCreateCommandQueueWithPropertiesKHR, 0)
OWN(clCreateCommandBufferKHR, 0)
OWN(clFinish, 0)
OWN(clRetainCommandQueue, 0)
OWN(clReleaseCommandQueue, 0)
OWN(clGetExtensionFunctionAddress, 0)
OWN(clGetExtensionFunctionAddressForPlatform, 0)

OWN(clCreateProgramWithSource, 0)
OWN(clCreateProgramWithBinary, 0)
OWN(clBuildProgram, 0)
OWN(clCompileProgram, 0)
OWN(clGetProgramInfo, 0)
OWN(clRetainProgram, 0)
OWN(clReleaseProgram, 0)

OWN(clCreateKernel, 0)
OWN(clCreateKernelsInProgram, 0)
OWN(clCloneKernel, 0)
OWN(clRetainKernel, 0)
OWN(clReleaseKernel, 0)
OWN(clSetKernelArg, 0)
OWN(clSetKernelArgSVMPointer, 0)
OWN(clSetKernelExecInfo, 0)
OWN(clSetKernelArgSVMPointerARM, 0)
OWN(clSetKernelArgMemPointerINTEL, 0)
OWN(clSetKernelExecInfoARM, 0)

OWN(clCreateSubBuffer, 0)

OWN(clGetEventInfo, 0)
OWN(clGetEventProfilingInfo, 0)
OWN(clSetEventCallback, 0)
OWN(clRetainEvent, 0)
OWN(clReleaseEvent, 0)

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
