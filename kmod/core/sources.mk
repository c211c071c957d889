# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The core and the policies, as both the module and the library build them.

CORE_SOURCES := $(addprefix kmod/core/base/, heap.c timer.c) \
	$(addprefix kmod/core/, account.c bundle.c cap.c comeback.c floor.c \
	grace.c group.c hints.c kdeadline.c level.c queue.c request.c \
	rivals.c rq.c sched.c slot.c tree.c turns.c watchdog.c) \
	$(addprefix kmod/core/gang/, admit.c neighbours.c occupy.c order.c \
	rank.c roster.c stop.c tenant.c) \
	$(addprefix kmod/policy/, deadline.c feedback.c policy.c priority.c \
	share.c)
