// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a shader's declarations say about its workgroups.
 */
#include "words.h"

static void read_dimension(const struct module *m, u32 id, u32 *size,
			   u32 *spec_id)
{
	const u32 *in = find(m, OP_CONSTANT, 2, id) ?:
				find(m, OP_SPEC_CONSTANT, 2, id);

	*size = word(in, 3) ?: 1;
	for_each_match(in, m, OP_DECORATE, 2, DECORATION_SPEC_ID) {
		if (in[1] == id)
			*spec_id = word(in, 3);
	}
}

/* The built-in WorkgroupSize overrides the execution modes. */
static void read_size(const struct module *m, struct xvk_spirv *facts)
{
	u32 id = built_in(m, BUILT_IN_WORKGROUP_SIZE), nr_entries = 0;
	const u32 *literals = NULL, *ids = NULL, *in;

	for (in = m->first; in < m->functions; in += length(in))
		nr_entries += opcode(in) == OP_ENTRY_POINT;
	if (id) {
		ids = find(m, OP_CONSTANT_COMPOSITE, 2, id) ?:
			      find(m, OP_SPEC_CONSTANT_COMPOSITE, 2, id);
	} else if (nr_entries == 1) {
		ids = find(m, OP_EXECUTION_MODE_ID, 2, MODE_LOCAL_SIZE_ID);
		literals = find(m, OP_EXECUTION_MODE, 2, MODE_LOCAL_SIZE);
	}

	for (u32 i = 0; i < 3; i++) {
		facts->size[i] = word(literals, 3 + i) ?: 1;
		facts->spec_id[i] = XVK_NO_SPEC_ID;
		if (ids)
			read_dimension(m, word(ids, 3 + i), &facts->size[i],
				       &facts->spec_id[i]);
	}
}

/* Returns false if @code, of @size bytes, is not SPIR-V. */
bool xvk_spirv_read(const u32 *code, size_t size, struct xvk_spirv *facts)
{
	struct module m;

	if (!parse(&m, code, size))
		return false;
	facts->reads_count = built_in(&m, BUILT_IN_NUM_WORKGROUPS);
	read_size(&m, facts);
	return true;
}

/* A workgroup has at least this many invocations. @constants may be NULL. */
u64 xvk_spirv_invocations(const struct xvk_spirv *facts,
			  const VkSpecializationInfo *constants)
{
	u32 size[3] = { facts->size[0], facts->size[1], facts->size[2] };

	for (u32 i = 0; constants && i < constants->mapEntryCount; i++) {
		const VkSpecializationMapEntry *e = &constants->pMapEntries[i];

		for (int d = 0; d < 3; d++) {
			if (e->constantID == facts->spec_id[d] &&
			    e->size == sizeof(*size))
				memcpy(&size[d], constants->pData + e->offset,
				       sizeof(*size));
		}
	}
	return (u64)size[0] * size[1] * size[2];
}
