/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The functions of the VTA shim, in the form of ../interpose/table.h.
 */

/* clang-format off */
OWN(VTADeviceRun, 0)
/* clang-format on */
