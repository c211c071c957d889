/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_TABLE_H
#define XS_TOOL_TABLE_H

#include <stdio.h>

#include "cli.h"

#define TABLE_WIDTH 80

/**
 * struct column - a column of a table
 * @title: its heading
 * @is_number: align it to the right
 * @may_shrink: cut it short, as far as its title, if the table is too wide
 */
struct column {
	const char *title;
	bool is_number;
	bool may_shrink;
};

struct table;

int text_fit(const char *text, int room, int *width);

/* @columns ends with one whose title is NULL. */
struct table *table_new(const struct column *columns);
void table_add(struct table *table, const char *format, ...) __printf(2, 3);
void table_add_time(struct table *table, __u64 ns);
void table_write(struct table *table, FILE *out, int width);
int table_width(void);
void table_finish(struct table *table);

/* The text lives until the caller returns. */
#define TIME_SIZE 16
#define time_text(ns) format_time(ns, alloca(TIME_SIZE))
const char *format_time(__u64 ns, char buf[TIME_SIZE]);

#endif /* XS_TOOL_TABLE_H */
