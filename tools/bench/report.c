// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The table, the same figures as JSON, and the demo's bars. */
#include <inttypes.h>
#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "bench.h"

#define BAR_WIDTH 40
/* Beyond the median. The constant leaves room for the profiler's interrupt. */
#define OUTLIER_RATIO 1.05
#define OUTLIER_NS (20 * NSEC_PER_USEC)

static struct json_object *json_cases;
static int met, missed, skipped, failed;

static bool has_target(const struct figure *f)
{
	return f->min || f->max || f->zero;
}

/* Unrounded, so 1.154 misses a target of 1.15. NaN meets nothing. */
static bool meets(const struct figure *f, double value)
{
	if (f->zero)
		return value == 0;
	return value >= f->min && (!f->max || value <= f->max);
}

/* Figure @i in column @col, as the table shows it and the target means it. */
static double shown(const struct figure *f, const struct result *results,
		    int col, int i)
{
	if (results[col].state != MEASURED)
		return NAN;
	return results[col].values[i] /
	       (f->ratio ? results[f->baseline].values[i] : 1);
}

static bool judged(const struct figure *f, const struct result *results,
		   int col)
{
	return has_target(f) && setup.columns[col].kind == XSCHED &&
	       results[col].state == MEASURED;
}

static void print_where(void)
{
	struct utsname host;

	uname(&host);
	printf("Ran %s, on Linux %s.\nDevice: %s\n", setup.where, host.release,
	       setup.device_name ?: "none");
	if (setup.device_name && !setup.realtime)
		puts("Without SCHED_RR, CPU waits add to latencies.");
}

static void print_cell(const struct figure *f, const struct result *results,
		       int col, int i)
{
	double value = results[col].values[i];
	char *text;

	if (results[col].state != MEASURED)
		text = format(results[col].state == FAILED ? "FAILED" :
							     "skipped");
	else if (isnan(value))
		text = format("-");
	else if (f->ratio && col != f->baseline)
		text = format("%.3fx", shown(f, results, col, i));
	else if (!strcmp(f->unit, "x"))
		text = format("%.3fx", value);
	else if (*f->unit)
		text = format("%.*f %s", f->ratio || fabs(value) < 10 ? 2 : 1,
			      value, f->unit);
	else
		text = format("%.0f", value);
	printf(" %11s", text);
	free(text);
}

static void print_row(const struct figure *f, const struct result *results,
		      int i)
{
	printf("  %-22s", f->name);
	for (int col = 0; col < setup.nr_columns; col++)
		print_cell(f, results, col, i);

	if (f->zero)
		printf("  0");
	else if (f->min && f->max)
		printf("  %g to %g", f->min, f->max);
	else if (f->min)
		printf("  >= %g", f->min);
	else if (f->max)
		printf("  <= %g", f->max);
	for (int col = 0; col < setup.nr_columns; col++)
		if (judged(f, results, col))
			printf(meets(f, shown(f, results, col, i)) ? " met" :
								     " MISSED");
	putchar('\n');
}

static void print_case(const struct bench_case *c, const struct result *results)
{
	printf("\n%s: %s\n%24s", c->name, c->title, "");
	for (int col = 0; col < setup.nr_columns; col++)
		printf(" %11s", setup.columns[col].name);
	puts("  target");
	for (int i = 0; c->figures[i].name; i++)
		print_row(&c->figures[i], results, i);
	for (int col = 0; col < setup.nr_columns; col++)
		if (results[col].state == SKIPPED)
			printf("  (%s: %s)\n", setup.columns[col].name,
			       results[col].why);
	fflush(stdout);
}

static void add_text(struct json_object *to, const char *key, const char *text)
{
	if (text)
		json_object_object_add(to, key, json_object_new_string(text));
}

static void add_number(struct json_object *to, const char *key, double value)
{
	json_object_object_add(to, key,
			       isfinite(value) ? json_object_new_double(value) :
						 NULL);
}

static struct json_object *add_object(struct json_object *to, const char *key)
{
	struct json_object *object = json_object_new_object();

	json_object_object_add(to, key, object);
	return object;
}

static void add_bool(struct json_object *to, const char *key, bool value)
{
	json_object_object_add(to, key, json_object_new_boolean(value));
}

static void add_figure(struct json_object *to, const struct figure *f,
		       const struct result *results, int col, int i)
{
	double value = shown(f, results, col, i);
	struct json_object *target;

	add_number(to, "value", results[col].values[i]);
	add_text(to, "unit", f->unit);
	if (f->ratio)
		add_number(to, "ratio", value);
	if (!judged(f, results, col))
		return;

	target = add_object(to, "target");
	if (f->min)
		add_number(target, "min", f->min);
	if (f->max || f->zero)
		add_number(target, "max", f->max);
	add_bool(target, "met", meets(f, value));
	if (meets(f, value))
		met++;
	else
		missed++;
}

static void add_case(const struct bench_case *c, const struct result *results)
{
	static const char *const states[] = { "measured", "skipped", "failed" };
	struct json_object *entry, *columns, *column, *figures;

	if (!json_cases)
		json_cases = json_object_new_object();
	entry = add_object(json_cases, c->name);
	add_text(entry, "title", c->title);
	add_text(entry, "policy", c->policy);
	columns = add_object(entry, "columns");
	for (int col = 0; col < setup.nr_columns; col++) {
		column = add_object(columns, setup.columns[col].name);
		add_text(column, "state", states[results[col].state]);
		add_text(column, "why", results[col].why);
		skipped += results[col].state == SKIPPED;
		failed += results[col].state == FAILED;
		if (results[col].state != MEASURED)
			continue;
		figures = add_object(column, "figures");
		for (int i = 0; c->figures[i].name; i++)
			add_figure(add_object(figures, c->figures[i].name),
				   &c->figures[i], results, col, i);
	}
}

static void print_span(const struct bench_case *c, const struct column *col,
		       int64_t from, int64_t to)
{
	fprintf(setup.spans, "%s %s %" PRId64 " %" PRId64 "\n", c->name,
		col->name, from, to);
}

/* The whole run of a metered case, or else each task that is no outlier. */
void report_spans(const struct bench_case *c, const struct column *col,
		  const struct trace *t)
{
	double longest;

	if (!setup.spans)
		return;
	if (c->metered) {
		print_span(c, col, t->from, t->to);
		return;
	}
	longest = trace_latency(t, 50) * OUTLIER_RATIO + OUTLIER_NS;
	for (size_t i = 0; i < t->count; i++) {
		if (t->tasks[i].end - t->tasks[i].start <= longest)
			print_span(c, col, t->tasks[i].start, t->tasks[i].end);
	}
}

void report_case(const struct bench_case *c, const struct result *results,
		 bool table)
{
	add_case(c, results);
	if (table)
		print_case(c, results);
}

void report_end(bool table, FILE *json)
{
	struct json_object *root = json_object_new_object();
	int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
	struct utsname host;

	if (table) {
		putchar('\n');
		print_where();
		printf("Targets: %d met, %d missed. ", met, missed);
		printf("Runs: %d skipped, %d failed.\n", skipped, failed);
	}

	uname(&host);
	add_text(root, "where", setup.where);
	add_text(root, "kernel", host.release);
	add_text(root, "device", setup.device_name);
	add_bool(root, "sched_rr", setup.realtime);
	json_object_object_add(root, "cases", json_cases);
	json_c_set_serialization_double_format("%.6g", JSON_C_OPTION_GLOBAL);
	if (json)
		fprintf(json, "%s\n",
			json_object_to_json_string_ext(root, flags));
	json_object_put(root);
}

void report_demo(const struct result *results)
{
	double longest = 0;

	for (int col = 0; col < setup.nr_columns; col++)
		if (results[col].state == MEASURED)
			longest =
				fmax(longest, results[col].values[LATENCY_P99]);

	puts("\nLatency of an urgent 5 ms task beside a busy program\n");
	printf("%-12s %9s %9s\n", "", "median", "P99");
	for (int col = 0; col < setup.nr_columns; col++) {
		const double *ms = results[col].values;

		printf("%-12s ", setup.columns[col].name);
		if (results[col].state != MEASURED) {
			puts(results[col].why ?: "FAILED");
			continue;
		}
		printf("%6.2f ms %6.2f ms  ", ms[LATENCY_P50], ms[LATENCY_P99]);
		for (long n = lround(BAR_WIDTH * ms[LATENCY_P99] / longest);
		     n > 0; n--)
			putchar('#');
		printf(" %.2fx\n",
		       ms[LATENCY_P99] / results->values[LATENCY_P99]);
	}
	putchar('\n');
	print_where();
}
