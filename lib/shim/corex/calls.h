/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * CoreX's runtime API, which may not go through its driver API. The form is
 * that of ../cuda/calls.h. A dim3 takes two words, with x and y in the first.
 */

/* clang-format off */
PTSZ(cudaLaunchKernel, 0, 8, command, a8, grid(a1, a2, a3))
PTSZ(cudaLaunchCooperativeKernel, 0, 8, command, a8, grid(a1, a2, a3))
PTSZ(cudaLaunchKernelExC, 0, 3, launch, a1, a2)
PTSZ(cudaGraphLaunch, 0, 2, graph, a2, a1)

PTDS(cudaMemcpy, 0, 4, blocking, NULL, bytes(a3))
PTDS(cudaMemcpy2D, 0, 7, blocking, NULL, area(a5, a6))
PTDS(cudaMemcpy3D, 0, 1, blocking, NULL, 0)
PTDS(cudaMemcpyToSymbol, 0, 5, blocking, NULL, bytes(a3))
PTDS(cudaMemcpyFromSymbol, 0, 5, blocking, NULL, bytes(a3))
WRAP(cudaMemcpyPeer, 5, blocking, NULL, bytes(a5))
PTSZ(cudaMemcpyAsync, 0, 5, command, a5, bytes(a3))
PTSZ(cudaMemcpy2DAsync, 0, 8, command, a8, area(a5, a6))
PTSZ(cudaMemcpy3DAsync, 0, 2, command, a2, 0)
PTSZ(cudaMemcpyToSymbolAsync, 0, 6, command, a6, bytes(a3))
PTSZ(cudaMemcpyFromSymbolAsync, 0, 6, command, a6, bytes(a3))
WRAP(cudaMemcpyPeerAsync, 6, command, a6, bytes(a5))
PTDS(cudaMemset, 0, 3, command, NULL, bytes(a3))
PTDS(cudaMemset2D, 0, 5, command, NULL, area(a4, a5))
PTSZ(cudaMemsetAsync, 0, 4, command, a4, bytes(a3))
PTSZ(cudaMemset2DAsync, 0, 6, command, a6, area(a4, a5))

PTSZ(cudaLaunchHostFunc, 0, 3, wait_for_host, a1)
PTSZ(cudaStreamAddCallback, 0, 4, wait_for_host, a1)
PTSZ(cudaStreamBeginCapture, 0, 2, begin_capture, a1)

PTSZ(cudaStreamSynchronize, 0, 1, sync_stream, a1)
PTSZ(cudaStreamQuery, 0, 1, sync_stream, a1)
WRAP(cudaDeviceSynchronize, 0, sync_context, NULL)
WRAP(cudaEventSynchronize, 1, sync_event, a1)
WRAP(cudaEventQuery, 1, sync_event, a1)
PTSZ(cudaEventRecord, 0, 2, record, a2, a1)
PTSZ(cudaStreamWaitEvent, 0, 3, wait, a1, a2)
WRAP(cudaEventDestroy, 1, forget_event, a1)
WRAP(cudaStreamDestroy, 1, destroy_stream, a1)
WRAP(cudaDeviceReset, 0, reset_current)
