# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each adapter NAME.c has a NAME.mk, which adds NAME to RUNTIMES and gives
# $(call runtime_programs,NAME) their libraries. Those are the programs that
# are built for every adapter: the conformance suite, the plug-in of the
# tests of loading, and the workloads.

runtime_programs = $(O)/selftests/shim/runtimes/$(1) \
	$(O)/selftests/shim/front/job-$(1).so \
	$(O)/$(testbed)/workloads/$(1)-workload
# $(call runtime_rpath,NAME) lets them find the stand-in of that name.
runtime_rpath = $(call rpath,$(testbed)/standin/$(1))

RUNTIMES :=
include $(filter-out %/build.mk,$(wildcard $(testbed)/adapters/*.mk))
