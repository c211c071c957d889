/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An intrusive circular list. The kernel's cannot be used in user space.
 */
#ifndef XS_CORE_LIST_H
#define XS_CORE_LIST_H

#include "env.h"

struct xs_list {
	struct xs_list *next;
	struct xs_list *prev;
};

#define XS_LIST_INIT(name)       \
	{                        \
		&(name), &(name) \
	}

static inline void xs_list_init(struct xs_list *list)
{
	list->next = list;
	list->prev = list;
}

/* For an entry, this tells that it is on no list. */
static inline bool xs_list_empty(const struct xs_list *list)
{
	return list->next == list;
}

static inline void xs_list_add_tail(struct xs_list *entry, struct xs_list *list)
{
	entry->next = list;
	entry->prev = list->prev;
	list->prev->next = entry;
	list->prev = entry;
}

/* Harmless for an entry that is on no list. */
static inline void xs_list_del(struct xs_list *entry)
{
	entry->prev->next = entry->next;
	entry->next->prev = entry->prev;
	xs_list_init(entry);
}

static inline void xs_list_move_tail(struct xs_list *entry,
				     struct xs_list *list)
{
	xs_list_del(entry);
	xs_list_add_tail(entry, list);
}

static inline void *__xs_list_item(const struct xs_list *list,
				   struct xs_list *entry, size_t offset)
{
	return entry == list ? NULL : (char *)entry - offset;
}

/* The item that holds @entry, or NULL when @entry is the head of @list. */
#define xs_list_item(list, entry, type, member) \
	((type *)__xs_list_item(list, entry, offsetof(type, member)))

#define xs_list_first(list, type, member) \
	xs_list_item(list, (list)->next, type, member)

#define xs_list_for_each(pos, list, member)                        \
	for (pos = xs_list_first(list, typeof(*pos), member); pos; \
	     pos = xs_list_item(list, pos->member.next, typeof(*pos), member))

/* The body may delete @pos, but no other item. */
#define xs_list_for_each_safe(pos, following, list, member)           \
	for (pos = xs_list_first(list, typeof(*pos), member);         \
	     pos && (following = xs_list_item(list, pos->member.next, \
					      typeof(*pos), member),  \
		    true);                                            \
	     pos = following)

#endif /* XS_CORE_LIST_H */
