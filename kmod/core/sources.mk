# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The core and the policies, as both the module and the library build them.

CORE_SOURCES := $(addprefix kmod/core/, account.c cap.c floor.c gang.c grace.c \
	group.c heap.c hints.c ledger.c level.c queue.c rank.c \
	rq.c sched.c slot.c timer.c tree.c \
	turns.c watchdog.c) \
	$(addprefix kmod/policy/, deadline.c feedback.c policy.c priority.c \
	share.c)
