// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched top: the part of a frame that names who is not scheduled.
 */
#include "control.h"
#include "top.h"
#include "unscheduled.h"
#include "wrap.h"

#define TITLE "Not scheduled: "
#define INDENT ((int)sizeof(TITLE) - 1)
/* Looking into every process may take one part in this many of top's time. */
#define SEARCH_FRACTION 20

static const struct unscheduled_list *latest(const struct rates *rates)
{
	static struct unscheduled_list list;
	static __u64 due_ns;
	__u64 start_ns = monotonic_ns();

	if (rates->time_ns < due_ns)
		return &list;
	unscheduled_free(&list);
	/* top goes on while no server runs. */
	if (control_is_server() && !control()->is_there())
		unscheduled_find(&list, NULL);
	else
		unscheduled_find(&list, &rates->snapshot);
	due_ns = start_ns + SEARCH_FRACTION * (monotonic_ns() - start_ns);
	return &list;
}

static void print_field(FILE *out, const char *label, const char *text,
			int width)
{
	fprintf(out, "%*s", INDENT, label);
	print_wrapped(out, text, INDENT, width);
}

static void print_group(FILE *out, const struct unscheduled *group,
			size_t count, size_t max_names, int width)
{
	char *names;
	size_t size;
	FILE *line = must(open_memstream(&names, &size));

	for (size_t i = 0; i < count && i < max_names; i++)
		fprintf(line, "%s%s[%d]", i ? ", " : "", group[i].command,
			group[i].pid);
	if (count > max_names)
		fprintf(line, " and %zu more", count - max_names);
	fclose(line);
	print_field(out, TITLE, must(names), width);
	print_field(out, "cause: ", group->cause->why, width);
	print_field(out, "fix: ", group->cause->fix, width);
	free(names);
}

/* Each cause stands once, under at most @max_names of its processes. */
void print_unscheduled(FILE *out, const struct rates *rates, size_t max_names,
		       int width)
{
	const struct unscheduled_list *list = latest(rates);

	for (size_t first = 0, end = 0; first < list->count; first = end) {
		while (end < list->count &&
		       list->items[end].cause == list->items[first].cause)
			end++;
		print_group(out, &list->items[first], end - first, max_names,
			    width);
	}
}

void put_unscheduled(struct json_object *frame, const struct rates *rates)
{
	unscheduled_put_json(frame, latest(rates));
}
