// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The arithmetic of collectives. */
#include <string.h>

#include "internal.h"

#define SAME(x) (x)

static float from_bf16(uint16_t half)
{
	uint32_t bits = (uint32_t)half << 16;
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static uint32_t bits_of(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

/* Both short formats are rounded towards zero. */
static uint16_t to_bf16(float value)
{
	return bits_of(value) >> 16;
}

/* The exponents' biases differ by 112. Infinity counts as 65536. */
static float from_f16(uint16_t half)
{
	uint32_t bits = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value * 0x1p112f;
}

static uint16_t to_f16(float value)
{
	uint32_t bits = bits_of(value / 0x1p112f);
	uint32_t size = (bits & 0x7fffffff) >> 13;

	return (bits >> 16 & 0x8000) | (size < 0x7c00 ? size : 0x7c00);
}

/* The name, as stored, as added and multiplied, and the conversions. */
#define TYPES(X)                                     \
	X(I8, int8_t, uint64_t, SAME, SAME)          \
	X(I16, int16_t, uint64_t, SAME, SAME)        \
	X(I32, int32_t, uint64_t, SAME, SAME)        \
	X(I64, int64_t, uint64_t, SAME, SAME)        \
	X(U8, uint8_t, uint64_t, SAME, SAME)         \
	X(U16, uint16_t, uint64_t, SAME, SAME)       \
	X(U32, uint32_t, uint64_t, SAME, SAME)       \
	X(U64, uint64_t, uint64_t, SAME, SAME)       \
	X(F16, uint16_t, float, from_f16, to_f16)    \
	X(BF16, uint16_t, float, from_bf16, to_bf16) \
	X(F32, float, float, SAME, SAME)             \
	X(F64, double, double, SAME, SAME)

#define DEFINE_REDUCE(name, type, wide, load, store)                          \
	static void reduce_##name(void *into, const void *from, size_t n,     \
				  enum vaccel_reduction op)                   \
	{                                                                     \
		const type *b = from;                                         \
		type *a = into;                                               \
		for (; n--; a++, b++) {                                       \
			if (op == VACCEL_SUM)                                 \
				*a = store((wide)load(*a) + load(*b));        \
			else if (op == VACCEL_PROD)                           \
				*a = store((wide)load(*a) * load(*b));        \
			else if ((load(*b) > load(*a)) == (op == VACCEL_MAX)) \
				*a = *b;                                      \
		}                                                             \
	}
TYPES(DEFINE_REDUCE)

#define ENTRY(name, type, ...) \
	[VACCEL_##name] = { sizeof(type), reduce_##name },

static const struct {
	size_t size;
	void (*reduce)(void *into, const void *from, size_t n,
		       enum vaccel_reduction op);
} types[] = { TYPES(ENTRY) };

size_t vaccel_type_size(enum vaccel_type type)
{
	return type <= VACCEL_F64 ? types[type].size : 0;
}

void va_reduce(void *into, const void *from, size_t count,
	       enum vaccel_type type, enum vaccel_reduction op)
{
	types[type].reduce(into, from, count, op);
}
