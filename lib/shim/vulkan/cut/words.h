/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Walking the words of a SPIR-V module, for spirv.c and patch.c.
 */
#ifndef XS_VULKAN_WORDS_H
#define XS_VULKAN_WORDS_H

#include "spirv.h"

#define MAGIC 0x07230203
#define HEADER_WORDS 5
#define BOUND 3
/* The specification's limit on ids. */
#define MAX_BOUND 0x400000

enum {
	OP_LINE = 8,
	OP_EXT_INST_IMPORT = 11,
	OP_EXT_INST = 12,
	OP_MEMORY_MODEL = 14,
	OP_ENTRY_POINT = 15,
	OP_EXECUTION_MODE = 16,
	OP_TYPE_VECTOR = 23,
	OP_TYPE_POINTER = 32,
	OP_CONSTANT = 43,
	OP_CONSTANT_COMPOSITE = 44,
	OP_SPEC_CONSTANT = 50,
	OP_SPEC_CONSTANT_COMPOSITE = 51,
	OP_FUNCTION = 54,
	OP_VARIABLE = 59,
	OP_LOAD = 61,
	OP_STORE = 62,
	OP_ACCESS_CHAIN = 65,
	OP_IN_BOUNDS_ACCESS_CHAIN = 66,
	OP_DECORATE = 71,
	OP_MEMBER_DECORATE = 72,
	OP_VECTOR_EXTRACT_DYNAMIC = 77,
	OP_VECTOR_SHUFFLE = 79,
	OP_COMPOSITE_EXTRACT = 81,
	OP_COMPOSITE_INSERT = 82,
	OP_LOOP_MERGE = 246,
	OP_SELECTION_MERGE = 247,
	OP_SWITCH = 251,
	OP_EXECUTION_MODE_ID = 331,
};

#define DECORATION_SPEC_ID 1
#define DECORATION_BUILT_IN 11
#define BUILT_IN_NUM_WORKGROUPS 24
#define BUILT_IN_WORKGROUP_SIZE 25
#define MODE_LOCAL_SIZE 17
#define MODE_LOCAL_SIZE_ID 38
#define GLSL_UMAX 41

/* The instructions of a module, none of which runs past the end. */
struct module {
	const u32 *first;
	const u32 *memory_model;
	const u32 *functions;
	const u32 *end;
};

static inline u32 opcode(const u32 *in)
{
	return *in & 0xffff;
}

static inline u32 length(const u32 *in)
{
	return *in >> 16;
}

/* Word @n of an instruction, or 0, which is no id, if either is missing. */
static inline u32 word(const u32 *in, u32 n)
{
	return in && n < length(in) ? in[n] : 0;
}

static inline bool parse(struct module *m, const u32 *code, size_t size)
{
	if (size < HEADER_WORDS * sizeof(*code) || code[0] != MAGIC)
		return false;
	m->first = code + HEADER_WORDS;
	m->end = code + size / sizeof(*code);
	m->memory_model = NULL;
	m->functions = m->end;
	for (const u32 *in = m->first; in < m->end; in += length(in)) {
		if (!length(in) || length(in) > m->end - in)
			return false;
		if (opcode(in) == OP_MEMORY_MODEL)
			m->memory_model = in;
		if (opcode(in) == OP_FUNCTION)
			m->functions = min(m->functions, in);
	}
	return m->memory_model;
}

/* The first declaration from @in on that is an @op with @value as word @n. */
static inline const u32 *find_from(const struct module *m, const u32 *in,
				   u32 op, u32 n, u32 value)
{
	for (; in < m->functions; in += length(in)) {
		if (opcode(in) == op && word(in, n) == value)
			return in;
	}
	return NULL;
}

static inline const u32 *find(const struct module *m, u32 op, u32 n, u32 value)
{
	return find_from(m, m->first, op, n, value);
}

#define for_each_match(in, m, op, n, value)  \
	for (in = find(m, op, n, value); in; \
	     in = find_from(m, in + length(in), op, n, value))

/* The first id that is a built-in, or that has it as a member; or 0. */
static inline u32 built_in(const struct module *m, u32 which)
{
	const u32 *in;

	for_each_match(in, m, OP_MEMBER_DECORATE, 3, DECORATION_BUILT_IN) {
		if (word(in, 4) == which)
			return in[1];
	}
	for_each_match(in, m, OP_DECORATE, 2, DECORATION_BUILT_IN) {
		if (word(in, 3) == which)
			return in[1];
	}
	return 0;
}

#endif /* XS_VULKAN_WORDS_H */
