// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The reader of rank tables: the gang's name follows from all of the text.
 */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "input.h"
#include "lib/shim/ascend/ascend.h"

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size)
{
	int file = memfd_create("table", MFD_CLOEXEC);
	u64 id = xs_acl_table_id(NULL);
	char path[32];

	/* Repeats make tables that take several reads. */
	for (int n = size ? 1 << data[0] % 8 : 0; n; n--) {
		if (write(file, data, size) != (ssize_t)size)
			abort();
		id = xs_hash_bytes(id, data, size);
	}
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	assert(xs_acl_table_id(path) == id);
	close(file);
	return 0;
}
