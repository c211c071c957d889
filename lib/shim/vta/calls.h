/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions of the VTA shim, in the form of ../interpose/table.h.
 */

/* clang-format off */
OWN(VTADeviceRun, 0)
/* Only looked for: a libvta.so that has it is left to the OpenCL shim. */
USED(clGetPlatformIDs)
/* clang-format on */
