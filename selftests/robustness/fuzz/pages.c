// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows the calling thread's control pages through the page allocator's
 * tracepoints.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pages.h"
#include "tools/testbed/raw/client.h"

#define TRACE "/sys/kernel/tracing/instances/xsched-pages"
#define ALLOC TRACE "/events/kmem/mm_page_alloc"
#define FREE TRACE "/events/kmem/mm_page_free"
/* Those of page_at()'s two tries. Page tables have __GFP_COMP as well. */
#define CONTROL_GFP "(gfp_flags == 0x402900 || gfp_flags == 0x400dc0)"
/* More than a guest has. */
#define MAX_PAGES (1 << 22)

int pages_watch(void)
{
	char own[32], control[128];
	int err = mkdir(TRACE, 0700) ? -errno : 0;

	snprintf(own, sizeof(own), "common_pid == %d", gettid());
	snprintf(control, sizeof(control), "%s && " CONTROL_GFP, own);
	err = err ?: raw_file_write(TRACE "/buffer_size_kb", "4096");
	err = err ?: raw_file_write(TRACE "/options/context-info", "0");
	err = err ?: raw_file_write(ALLOC "/filter", control);
	err = err ?: raw_file_write(FREE "/filter", own);
	err = err ?: raw_file_write(FREE "/enable", "1");
	return err ?: raw_file_write(ALLOC "/enable", "1");
}

/* The child's top page table would pass for a control page that is leaked. */
pid_t pages_fork(void)
{
	pid_t child;

	raw_file_write(TRACE "/tracing_on", "0");
	child = fork();
	if (child)
		raw_file_write(TRACE "/tracing_on", "1");
	return child;
}

bool pages_are_freed(void)
{
	static bool held[MAX_PAGES];
	unsigned int made = 0, left = 0;
	char line[256];
	FILE *trace;

	raw_file_write(TRACE "/tracing_on", "0");
	trace = fopen(TRACE "/trace", "re");
	if (!trace)
		return false;
	while (fgets(line, sizeof(line), trace)) {
		const char *field = strstr(line, "pfn=");
		size_t pfn = field ? strtoul(field + 4, NULL, 16) % MAX_PAGES :
				     0;
		/* An allocation that failed has the number 0. */
		bool is_new = pfn && strstr(line, "mm_page_alloc");

		made += is_new;
		left += is_new - (!is_new && held[pfn]);
		held[pfn] = is_new;
	}
	fclose(trace);
	rmdir(TRACE);
	printf("# %u control pages, %u left\n", made, left);
	return made && !left;
}
