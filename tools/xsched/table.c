// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Aligned tables of plain text that fit in 80 columns, or a wider terminal.
 */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "table.h"

struct table {
	const struct column *columns;
	size_t nr_columns;
	char **cells; /* row by row, starting with the titles */
	size_t nr_cells;
	int width[];
};

/*
 * How many bytes of the plain @text fit in @room columns of a terminal. @width
 * gets the columns that they take.
 */
int text_fit(const char *text, int room, int *width)
{
	int len = 0;

	for (*width = 0; text[len];) {
		__u32 code;
		int bytes = (int)xs_utf8_decode(text + len, &code) ?: 1;
		int columns = code < 0x80 ? 1 : wcwidth((wchar_t)code);

		columns = columns < 0 ? 1 : columns;
		if (*width + columns > room)
			break;
		*width += columns;
		len += bytes;
	}
	return len;
}

struct table *table_new(const struct column *columns)
{
	struct table *table;
	size_t n = 0;

	while (columns[n].title)
		n++;
	table = must(calloc(1, sizeof(*table) + n * sizeof(*table->width)));
	table->columns = columns;
	table->nr_columns = n;
	for (size_t i = 0; i < n; i++)
		table_add(table, "%s", columns[i].title);
	return table;
}

/* Fills the next cell. Any bytes will do: they are made plain here. */
void table_add(struct table *table, const char *format, ...)
{
	int *width = &table->width[table->nr_cells % table->nr_columns];
	char raw[TABLE_WIDTH + 1], plain[TABLE_WIDTH];
	va_list args;
	int len;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);

	text_fit(xs_plain(raw, plain, sizeof(plain)), TABLE_WIDTH, &len);
	if (*width < len)
		*width = len;
	table->cells = must(reallocarray(table->cells, table->nr_cells + 1,
					 sizeof(*table->cells)));
	table->cells[table->nr_cells++] = must(strdup(plain));
}

/* A duration to about three figures. */
const char *format_time(__u64 ns, char buf[TIME_SIZE])
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "d", 86400e9 },
		      { "h", 3600e9 },
		      { "min", 60e9 },
		      { "s", 1e9 },
		      { "ms", 1e6 },
		      { "us", 1e3 },
		      {} };

	for (int i = 0; units[i].name; i++) {
		double n = (double)ns / units[i].ns;

		if (n >= 1) {
			snprintf(buf, TIME_SIZE, "%.*f%s", n < 100, n,
				 units[i].name);
			return buf;
		}
	}
	return "0";
}

void table_add_time(struct table *table, __u64 ns)
{
	table_add(table, "%s", time_text(ns));
}

/* Takes a character from the column that has most to spare. */
static bool shrink(struct table *table)
{
	int *widest = NULL;

	for (size_t i = 0; i < table->nr_columns; i++) {
		const struct column *column = &table->columns[i];
		int *width = &table->width[i];

		if (column->may_shrink && *width > (int)strlen(column->title) &&
		    (!widest || *width > *widest))
			widest = width;
	}
	if (widest)
		--*widest;
	return widest;
}

static void print_cell(const struct table *table, FILE *out, size_t i,
		       const char *text)
{
	bool last = i == table->nr_columns - 1;
	int room = table->width[i], width;
	int len = text_fit(text, room, &width);
	bool cut = text[len];

	if (cut)
		len = text_fit(text, room - 1, &width);
	room -= width + cut;
	if (table->columns[i].is_number)
		fprintf(out, "%*s%.*s%s", room, "", len, text, cut ? "+" : "");
	else
		fprintf(out, "%.*s%s%*s", len, text, cut ? "+" : "",
			last ? 0 : room, "");
	fputc(last ? '\n' : ' ', out);
}

/* Prints the table and frees it. A cell that was cut short ends in "+". */
void table_write(struct table *table, FILE *out, int width)
{
	int total = -1;

	for (size_t i = 0; i < table->nr_columns; i++)
		total += table->width[i] + 1;
	while (total > width && shrink(table))
		total--;

	for (size_t i = 0, column = 0; i < table->nr_cells; i++) {
		print_cell(table, out, column, table->cells[i]);
		free(table->cells[i]);
		if (++column == table->nr_columns)
			column = 0;
	}
	free(table->cells);
	free(table);
}

/* How wide a table on standard output may be. */
int table_width(void)
{
	struct winsize size = {};

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	return size.ws_col > TABLE_WIDTH ? size.ws_col : TABLE_WIDTH;
}

void table_finish(struct table *table)
{
	table_write(table, stdout, table_width());
}
