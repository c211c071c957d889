# SPDX-License-Identifier: GPL-2.0-only OR MIT

RUNTIMES += opencl
$(call runtime_programs,opencl): private LDLIBS += -lOpenCL
