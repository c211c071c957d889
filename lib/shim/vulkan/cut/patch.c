// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * In a piece of a dispatch, NumWorkgroups is the piece's own count. A patched
 * shader takes the maximum of that and the whole count wherever it loads the
 * built-in, which gives the whole count. A plain constant would do too, but the
 * driver could fold it into floating-point arithmetic, and round differently.
 */
#include <stdlib.h>

#include "words.h"

/* In &patch.points_to, for the built-in as a whole. */
#define WHOLE_VECTOR U32_MAX
/* What the patch adds once, and at most for each word of the functions. */
#define ADDED_WORDS 32
#define GROWTH 4

/**
 * struct patch - a module that is being patched
 * @m: the original
 * @bound: the original's ids are below this
 * @points_to: for each id that points into NumWorkgroups, %WHOLE_VECTOR or the
 *	id of the component's index; otherwise 0
 * @vector_type: the type of NumWorkgroups
 * @glsl: the id of the added set of instructions
 * @count: the id of the added vector with the whole count
 * @next_id: the first id that is still free
 * @out: where the next word goes
 */
struct patch {
	struct module m;
	u32 bound;
	u32 *points_to;
	u32 vector_type;
	u32 glsl;
	u32 count;
	u32 next_id;
	u32 *out;
};

static void emit_words(struct patch *p, u32 op, const u32 *words, size_t size)
{
	u32 count = size / sizeof(*words);

	*p->out++ = (count + 1) << 16 | op;
	memcpy(p->out, words, size);
	p->out += count;
}

#define emit(p, op, ...)                                \
	emit_words(p, op, (const u32[]){ __VA_ARGS__ }, \
		   sizeof((const u32[]){ __VA_ARGS__ }))

static u32 *copy(struct patch *p, const u32 *in)
{
	u32 *at = p->out;

	p->out = mempcpy(at, in, length(in) * sizeof(*in));
	return at;
}

static u32 target(const struct patch *p, u32 id)
{
	return id < p->bound ? p->points_to[id] : 0;
}

/* Returns false unless the built-in is always a variable, of one type. */
static bool find_variables(struct patch *p)
{
	const struct module *m = &p->m;
	const u32 *in;

	if (!find(m, OP_VARIABLE, 2, built_in(m, BUILT_IN_NUM_WORKGROUPS)))
		return false;
	for_each_match(in, m, OP_DECORATE, 2, DECORATION_BUILT_IN) {
		u32 pointer, type;

		if (word(in, 3) != BUILT_IN_NUM_WORKGROUPS)
			continue;
		pointer = word(find(m, OP_VARIABLE, 2, in[1]), 1);
		type = word(find(m, OP_TYPE_POINTER, 1, pointer), 3);
		if (in[1] >= p->bound || !find(m, OP_TYPE_VECTOR, 1, type) ||
		    (p->vector_type && type != p->vector_type))
			return false;
		p->vector_type = type;
		p->points_to[in[1]] = WHOLE_VECTOR;
	}
	return true;
}

static void patch_declarations(struct patch *p, const u32 count[3])
{
	static const char name[16] = "GLSL.std.450";
	u32 type = word(find(&p->m, OP_TYPE_VECTOR, 1, p->vector_type), 2);
	u32 import[5], x;

	p->glsl = p->next_id++;
	import[0] = p->glsl;
	memcpy(import + 1, name, sizeof(name));
	for (const u32 *in = p->m.first; in < p->m.functions;
	     in += length(in)) {
		if (in == p->m.memory_model)
			emit_words(p, OP_EXT_INST_IMPORT, import,
				   sizeof(import));
		copy(p, in);
	}

	x = p->next_id;
	p->count = x + 3;
	p->next_id += 4;
	for (u32 i = 0; i < 3; i++)
		emit(p, OP_CONSTANT, type, x + i, count[i]);
	emit(p, OP_CONSTANT_COMPOSITE, p->vector_type, p->count, x, x + 1,
	     x + 2);
}

static void patch_load(struct patch *p, const u32 *in)
{
	u32 type = in[1], index = target(p, in[3]);
	u32 loaded = p->next_id++, whole = p->count;

	copy(p, in)[2] = loaded;
	if (index != WHOLE_VECTOR) {
		whole = p->next_id++;
		emit(p, OP_VECTOR_EXTRACT_DYNAMIC, type, whole, p->count,
		     index);
	}
	emit(p, OP_EXT_INST, type, in[2], p->glsl, GLSL_UMAX, loaded, whole);
}

/*
 * Whether an instruction may use a pointer into the built-in. Any word that
 * equals such an id counts, except in the common instructions with literals,
 * which cannot read through a pointer to an input.
 */
static bool may_use_pointer(const struct patch *p, const u32 *in)
{
	switch (opcode(in)) {
	case OP_LINE:
	case OP_EXT_INST:
	case OP_FUNCTION:
	case OP_VARIABLE:
	case OP_LOAD:
	case OP_VECTOR_SHUFFLE:
	case OP_COMPOSITE_EXTRACT:
	case OP_COMPOSITE_INSERT:
	case OP_LOOP_MERGE:
	case OP_SELECTION_MERGE:
	case OP_SWITCH:
		return false;
	case OP_STORE:
		return target(p, word(in, 2));
	default:
		for (u32 i = 1; i < length(in); i++) {
			if (target(p, in[i]))
				return true;
		}
		return false;
	}
}

/* An id is defined before it is used, so one pass finds every pointer. */
static bool patch_functions(struct patch *p)
{
	for (const u32 *in = p->m.functions; in < p->m.end; in += length(in)) {
		bool is_chain = opcode(in) == OP_ACCESS_CHAIN ||
				opcode(in) == OP_IN_BOUNDS_ACCESS_CHAIN;
		u32 base = target(p, word(in, 3));

		if (base && opcode(in) == OP_LOAD) {
			patch_load(p, in);
			continue;
		}
		if (base && is_chain && in[2] < p->bound)
			p->points_to[in[2]] = word(in, 4) ?: base;
		else if (may_use_pointer(p, in))
			return false;
		copy(p, in);
	}
	return true;
}

/**
 * xvk_spirv_patch() - make a shader read a given count from NumWorkgroups
 * @code: the shader
 * @size: its size in bytes, and on return the result's
 * @count: the numbers of workgroups of the whole dispatch
 *
 * Return: code for the caller to free, or NULL if the shader does more with the
 * built-in than load it, or memory has run out.
 */
u32 *xvk_spirv_patch(const u32 *code, size_t *size, const u32 count[3])
{
	struct patch p = {};
	bool patched;
	u32 *result;

	if (!parse(&p.m, code, *size) || code[BOUND] >= MAX_BOUND)
		return NULL;
	p.bound = code[BOUND];
	p.next_id = p.bound;
	p.points_to = calloc(p.bound + 1, sizeof(*p.points_to));
	result = malloc(GROWTH * *size + ADDED_WORDS * sizeof(*code));

	patched = p.points_to && result && find_variables(&p);
	if (patched) {
		p.out = mempcpy(result, code, HEADER_WORDS * sizeof(*code));
		patch_declarations(&p, count);
		patched = patch_functions(&p);
	}
	free(p.points_to);
	if (!patched) {
		free(result);
		return NULL;
	}
	result[BOUND] = p.next_id;
	*size = (p.out - result) * sizeof(*result);
	return result;
}
