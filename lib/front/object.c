// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reads and changes loaded objects. This runs inside the dynamic loader, maybe
 * before any constructor, so it calls neither dlsym() nor malloc().
 */
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "object.h"

/* Marks a version that only programs which name it can bind to. */
#define VERSION_HIDDEN 0x8000

/* The relocations that store a symbol's address. */
#if defined(__x86_64__)
#define RELOCATION_CALL R_X86_64_JUMP_SLOT
#define RELOCATION_ADDRESS R_X86_64_GLOB_DAT
#define RELOCATION_POINTER R_X86_64_64
#elif defined(__aarch64__)
#define RELOCATION_CALL R_AARCH64_JUMP_SLOT
#define RELOCATION_ADDRESS R_AARCH64_GLOB_DAT
#define RELOCATION_POINTER R_AARCH64_ABS64
#endif

/**
 * struct gnu_hash - the start of a GNU index of symbols
 * @nr_buckets: how many buckets follow @filter. A hash for each symbol follows.
 * @first: the first symbol that is in the index
 * @filter_size: the length of @filter
 * @shift: a parameter of @filter
 * @filter: a Bloom filter, which we do without
 */
struct gnu_hash {
	u32 nr_buckets;
	u32 first;
	u32 filter_size;
	u32 shift;
	u64 filter[];
};

static void read_dynamic(struct xs_object *object, const Elf64_Phdr *segment)
{
	/* Where it can write, the loader has added the base already. */
	uintptr_t bias = segment->p_flags & PF_W ? 0 : (uintptr_t)object->base;
	Elf64_Dyn *entry =
		xs_to_pointer((uintptr_t)object->base + segment->p_vaddr);

	for (object->dynamic = entry; entry->d_tag != DT_NULL; entry++) {
		void *table = xs_to_pointer(entry->d_un.d_ptr + bias);

		switch (entry->d_tag) {
		case DT_SYMTAB:
			object->symbols = table;
			object->symbols_entry = &entry->d_un.d_ptr;
			break;
		case DT_STRTAB:
			object->strings = table;
			break;
		case DT_VERSYM:
			object->versions = table;
			break;
		case DT_GNU_HASH:
			object->gnu_hash = table;
			break;
		case DT_HASH:
			object->hash = table;
			break;
		case DT_RELA:
			object->data.first = table;
			break;
		case DT_RELASZ:
			object->data.size = entry->d_un.d_val;
			break;
		case DT_JMPREL:
			object->calls.first = table;
			break;
		case DT_PLTRELSZ:
			object->calls.size = entry->d_un.d_val;
			break;
		}
	}
}

/* Returns false for an object whose symbols we cannot search. */
static bool read_object(struct xs_object *object,
			const struct dl_phdr_info *info)
{
	object->name = info->dlpi_name;
	object->base = xs_to_pointer(info->dlpi_addr);
	object->segments = info->dlpi_phdr;
	object->nr_segments = info->dlpi_phnum;

	for (unsigned int i = 0; i < object->nr_segments; i++) {
		const Elf64_Phdr *segment = &object->segments[i];
		const char *start = object->base + segment->p_vaddr;

		if (segment->p_type == PT_DYNAMIC)
			read_dynamic(object, segment);
		if (segment->p_type != PT_LOAD)
			continue;
		/* They come in the order of their addresses. */
		if (!object->end)
			object->start = start;
		object->end = start + segment->p_memsz;
	}
	return object->symbols && xs_object_has(object, object->strings) &&
	       (object->gnu_hash || object->hash);
}

struct walk {
	size_t position;
	size_t first;
	xs_object_visitor *visit;
	void *data;
};

static int step(struct dl_phdr_info *info, size_t size, void *data)
{
	struct walk *walk = data;
	struct xs_object object = { .position = walk->position++ };

	return object.position >= walk->first && read_object(&object, info) &&
	       walk->visit(&object, walk->data);
}

size_t xs_objects_count(void)
{
	struct walk walk = { .first = SIZE_MAX };

	dl_iterate_phdr(step, &walk);
	return walk.position;
}

/* Goes from position @first until @visit returns true, and says if it did. */
bool xs_objects_visit(size_t first, xs_object_visitor *visit, void *data)
{
	return dl_iterate_phdr(step, &(struct walk){ 0, first, visit, data });
}

/* Whether the object was linked with this library. */
bool xs_object_needs(const struct xs_object *object, const char *soname)
{
	for (const Elf64_Dyn *entry = object->dynamic; entry->d_tag; entry++) {
		if (entry->d_tag == DT_NEEDED &&
		    !strcmp(object->strings + entry->d_un.d_val, soname))
			return true;
	}
	return false;
}

static const u32 *gnu_buckets(const struct gnu_hash *table)
{
	return (const u32 *)&table->filter[table->filter_size];
}

/* The lowest bit is not part of the hash, and marks the end of a bucket. */
static u32 gnu_hash_of(const struct gnu_hash *table, size_t index)
{
	return gnu_buckets(table)[table->nr_buckets + index - table->first];
}

size_t xs_object_nr_symbols(const struct xs_object *object)
{
	const struct gnu_hash *table = (const void *)object->gnu_hash;
	u32 last = 0;

	if (object->hash)
		return object->hash[1];
	for (u32 i = 0; i < table->nr_buckets; i++)
		last = max(last, gnu_buckets(table)[i]);
	if (!last)
		return table->first;
	while (!(gnu_hash_of(table, last) & 1))
		last++;
	return last + 1;
}

static bool is_exported(const struct xs_object *object, size_t index)
{
	return object->symbols[index].st_shndx != SHN_UNDEF &&
	       !(object->versions && object->versions[index] & VERSION_HIDDEN);
}

bool xs_object_is_function(const struct xs_object *object, size_t index)
{
	return is_exported(object, index) &&
	       ELF64_ST_TYPE(object->symbols[index].st_info) == STT_FUNC;
}

static bool is_named(const struct xs_object *object, size_t index,
		     const char *name)
{
	return is_exported(object, index) &&
	       !strcmp(xs_object_name_of(object, &object->symbols[index]),
		       name);
}

static size_t find_gnu(const struct xs_object *object, const char *name)
{
	const struct gnu_hash *table = (const void *)object->gnu_hash;
	u32 hash = 5381;
	size_t index;

	for (const char *at = name; *at; at++)
		hash = hash * 33 + (u8)*at;
	index = gnu_buckets(table)[hash % table->nr_buckets];
	for (; index; index++) {
		u32 other = gnu_hash_of(table, index);

		if ((other | 1) == (hash | 1) && is_named(object, index, name))
			return index;
		if (other & 1)
			break;
	}
	return 0;
}

static size_t find_system_v(const struct xs_object *object, const char *name)
{
	u32 nr_buckets = object->hash[0], hash = 0;
	const u32 *buckets = &object->hash[2], *next = &buckets[nr_buckets];
	size_t index;

	for (const char *at = name; *at; at++) {
		hash = (hash << 4) + (u8)*at;
		hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
	}
	index = buckets[hash % nr_buckets];
	while (index && !is_named(object, index, name))
		index = next[index];
	return index;
}

/* The index of the symbol that the object itself exports by @name, or 0. */
size_t xs_object_find(const struct xs_object *object, const char *name)
{
	/* Both tables start with their number of buckets. */
	if (object->gnu_hash)
		return *object->gnu_hash ? find_gnu(object, name) : 0;
	return *object->hash ? find_system_v(object, name) : 0;
}

/* Like xs_object_find(), for a plain function. */
size_t xs_object_function(const struct xs_object *object, const char *name)
{
	size_t index = xs_object_find(object, name);

	return xs_object_is_function(object, index) ? index : 0;
}

static void visit_table(const struct xs_object *object,
			const struct xs_relocations *table,
			xs_import_visitor *visit, void *data)
{
	for (size_t i = 0; i < table->size / sizeof(*table->first); i++) {
		const Elf64_Rela *row = &table->first[i];
		const Elf64_Sym *symbol;
		u32 type = ELF64_R_TYPE(row->r_info);

		if ((type != RELOCATION_CALL && type != RELOCATION_ADDRESS &&
		     type != RELOCATION_POINTER) ||
		    row->r_addend || row->r_offset % sizeof(uintptr_t))
			continue;
		symbol = &object->symbols[ELF64_R_SYM(row->r_info)];
		visit(object, xs_object_name_of(object, symbol),
		      (void *)(object->base + row->r_offset), data);
	}
}

/* Visits each word in which the loader puts the address of a symbol. */
void xs_object_visit_imports(const struct xs_object *object,
			     xs_import_visitor *visit, void *data)
{
	visit_table(object, &object->data, visit, data);
	visit_table(object, &object->calls, visit, data);
}

/**
 * xs_object_write() - change a word of an object's data
 * @object: an object that the loader has finished relocating
 * @word: the word, which the loader may have made read-only since
 * @value: its new value
 *
 * Code is never written, so this works where writable code is forbidden.
 *
 * Return: whether the word has been changed.
 */
bool xs_object_write(const struct xs_object *object, uintptr_t *word,
		     uintptr_t value)
{
	uintptr_t size = getpagesize(), at = (char *)word - object->base;
	char *page = (char *)word - (uintptr_t)word % size;
	bool is_data = false, read_only = false;

	for (unsigned int i = 0; i < object->nr_segments; i++) {
		const Elf64_Phdr *segment = &object->segments[i];
		uintptr_t end = segment->p_vaddr + segment->p_memsz;

		if (segment->p_type == PT_LOAD && at >= segment->p_vaddr &&
		    at < end)
			is_data = segment->p_flags & PF_W;
		/* The loader rounds both ends down to a page. */
		if (segment->p_type == PT_GNU_RELRO)
			read_only = at / size >= segment->p_vaddr / size &&
				    at / size < end / size;
	}
	if (!is_data ||
	    (read_only && mprotect(page, size, PROT_READ | PROT_WRITE)))
		return false;
	__atomic_store_n(word, value, __ATOMIC_RELEASE);
	if (read_only)
		mprotect(page, size, PROT_READ);
	return true;
}
