// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Functions that a program gets from a driver by name, as SYCL does at every
 * start. Calls to them pass the loader by, so they get wrappers of their own.
 */
#include <level_zero/loader/ze_loader.h>

#include "rows.h"

/**
 * struct extension - a function that a driver may have
 * @name: its name
 * @wrapper: what the program gets in its place
 * @real: atomic: the driver's function, once a program has asked for it
 */
struct extension {
	const char *name;
	void *wrapper;
	void **real;
};

#define EXTENSIONS "lib/shim/levelzero/extensions.h"

#define XS_TABLE EXTENSIONS
#define ROW(name, ...) static void *real_##name;
#include "lib/shim/interpose/table.h"

#define XS_TABLE EXTENSIONS
#define FIND(name) READ_ONCE(real_##name)
#include "lib/shim/interpose/wrappers.h"

static const struct extension extensions[] = {
#define XS_TABLE EXTENSIONS
#define ROW(name, symbol, ...) { symbol, wrap_##name, &real_##name },
#include "lib/shim/interpose/table.h"
};

/*
 * The loader's handle for each immediate list, by the driver's if it differs.
 */
static struct xs_notes aliases;
/* Atomic: whether the program can append by ways that the shim does not see. */
static bool unseen_appends;

/* A wrapper serves one driver, the first that has the function. */
static void *wrapper_of(const char *name, void *found)
{
	for (size_t i = 0; i < ARRAY_SIZE(extensions); i++) {
		const struct extension *e = &extensions[i];
		void *known = NULL;

		if (strcmp(e->name, name) != 0)
			continue;
		__atomic_compare_exchange_n(e->real, &known, found, false,
					    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
		return !known || known == found ? e->wrapper : NULL;
	}
	return NULL;
}

static void looked_up(struct xs_polled_call *c, int err)
{
	void *wrapper;

	if (err || !*c->made)
		return;
	wrapper = wrapper_of(c->pointer, *c->made);
	if (wrapper)
		*c->made = wrapper;
	else if (strstr(c->pointer, "Append"))
		WRITE_ONCE(unseen_appends, true);
}

void xs_ze_extension(struct xs_ze_call *c, char *name, void **function)
{
	if (!name || !function)
		return;
	c->polled.pointer = name;
	c->polled.made = function;
	c->polled.after = looked_up;
}

/* If so, a mark from another thread could meet such an append on its list. */
bool xs_ze_has_unseen_appends(void)
{
	return READ_ONCE(unseen_appends);
}

static void *drivers_handle(void *list)
{
	void *handle = list;

	CALL(zelLoaderTranslateHandle, (int)ZEL_HANDLE_COMMAND_LIST, list,
	     &handle);
	return handle;
}

/*
 * With several drivers the loader may have handles of its own, which a program
 * must translate before it calls a driver's function.
 */
void xs_ze_alias_add(void *list)
{
	void *handle = drivers_handle(list);

	if (handle != list)
		xs_note_put(&aliases, handle, (struct xs_note){ list, 0 });
}

void xs_ze_alias_drop(void *list)
{
	if (xs_notes_any(&aliases))
		xs_note_take(&aliases, drivers_handle(list), NULL);
}

void *xs_ze_loaders_handle(void *list)
{
	struct xs_note alias;

	if (xs_notes_any(&aliases) && xs_note_get(&aliases, list, &alias))
		return alias.pointer;
	return list;
}
