// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The benchmark driver. Documentation/benchmarks.rst gives the method. */
#include <err.h>
#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const char usage[] =
	"usage: bench [OPTION]... [CASE]...\n"
	"Runs each CASE (default: all; \"share\" means every share-*).\n"
	"  --list              name the cases\n"
	"  --demo              show the latency case briefly, as bars\n"
	"  --json[=FILE]       JSON instead of the table, or in FILE as well\n"
	"  --listener COMMAND  add a column: xsched while COMMAND runs\n"
	"  --other PREFIX      add a column: programs started by PREFIX\n"
	"  --daemon COMMAND    run COMMAND beside that column's programs\n"
	"  --thresholds N,...  one such column for each {threshold} (16)\n"
	"  --runtime NAME      run the workload through this adapter\n"
	"  --device KEY        the device whose policy cases set (cpu)\n"
	"  --spans FILE        when each task ran, for a profiler\n"
	"  --where TEXT        how the report names this machine\n"
	"PREFIX may hold {priority} {share} {cap} {laxity_us} {policy}\n"
	"and {threshold}.\n";

struct setup setup = {
	.device_key = "cpu",
	.where = "on this machine",
	.columns = { { "alone", ALONE },
		     { "unscheduled", UNSCHEDULED },
		     { "xsched", XSCHED } },
	.nr_columns = 3,
};

static bool demo, table = true;
static FILE *json;
static char *const *chosen;

static void list_cases(FILE *to)
{
	for (const struct bench_case *c = cases; c->name; c++)
		fprintf(to, "%-18s%s\n", c->name, c->title);
}

static void add_others(struct column other, const char *list)
{
	bool several = strchr(list, ',');
	char *end;

	do {
		other.threshold = strtoul(list, &end, 10);
		if (!other.threshold || (*end && *end != ','))
			errx(2,
			     "--thresholds takes numbers above 0, with commas");
		if (setup.nr_columns == MAX_COLUMNS)
			errx(2, "more than %d columns", MAX_COLUMNS);
		if (several)
			other.name = format("other-%u", other.threshold);
		setup.columns[setup.nr_columns++] = other;
		list = end + 1;
	} while (*end);
}

static FILE *create(const char *path)
{
	FILE *file = fopen(path, "we");

	if (!file)
		err(1, "%s", path);
	return file;
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "list", no_argument, NULL, 'l' },
		{ "demo", no_argument, NULL, 'm' },
		{ "json", optional_argument, NULL, 'j' },
		{ "listener", required_argument, NULL, 't' },
		{ "other", required_argument, NULL, 'o' },
		{ "daemon", required_argument, NULL, 'a' },
		{ "thresholds", required_argument, NULL, 'n' },
		{ "runtime", required_argument, NULL, 'r' },
		{ "device", required_argument, NULL, 'd' },
		{ "spans", required_argument, NULL, 's' },
		{ "where", required_argument, NULL, 'w' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct column listened = { "listened", XSCHED };
	struct column other = { "other", OTHER };
	const char *thresholds = "16";
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		switch (option) {
		case 'l':
			list_cases(stdout);
			exit(0);
		case 'm':
			demo = true;
			break;
		case 'j':
			table = optarg;
			json = optarg ? create(optarg) : stdout;
			break;
		case 't':
			listened.companion = optarg;
			break;
		case 'o':
			other.prefix = optarg;
			break;
		case 'a':
			other.companion = optarg;
			break;
		case 'n':
			thresholds = optarg;
			break;
		case 'r':
			chosen = runtime_choose(optarg);
			break;
		case 'd':
			setup.device_key = optarg;
			break;
		case 's':
			setup.spans = create(optarg);
			break;
		case 'w':
			setup.where = optarg;
			break;
		default:
			fputs(usage, option == 'h' ? stdout : stderr);
			exit(option == 'h' ? 0 : 2);
		}
	}
	if (other.companion && !other.prefix)
		errx(2, "--daemon needs --other");
	if (demo && (json || optind < argc))
		errx(2, "--demo takes neither cases nor --json");
	if (listened.companion)
		setup.columns[setup.nr_columns++] = listened;
	if (other.prefix)
		add_others(other, thresholds);
}

static bool matches(const struct bench_case *c, const char *name)
{
	size_t len = strlen(name);

	return !strncmp(c->name, name, len) &&
	       (!c->name[len] || c->name[len] == '-');
}

static bool selected(const struct bench_case *c, char *const *names)
{
	for (char *const *name = names; *name; name++)
		if (matches(c, *name))
			return true;
	return !*names;
}

static void check_names(char *const *names)
{
	for (; *names; names++) {
		const struct bench_case *c = cases;

		while (c->name && !matches(c, *names))
			c++;
		if (!c->name) {
			warnx("no case is named \"%s\"; there are:", *names);
			list_cases(stderr);
			exit(2);
		}
	}
}

/* Commands name our programs through a variable, which needs no quoting. */
static void export_dir(void)
{
	char *self = realpath("/proc/self/exe", NULL);

	if (!self || setenv("BENCH_DIR", dirname(self), 1))
		err(1, "/proc/self/exe");
	free(self);
}

/* False if a run failed. A missed target is a result, not a failure. */
static bool measure(const struct bench_case *c, struct result *results)
{
	bool ok = true;

	for (int i = 0; i < setup.nr_columns; i++) {
		const struct column *col = &setup.columns[i];
		struct result *r = &results[i];

		if (demo)
			fprintf(stderr, "[%d/%d] measuring: %s\n", i + 1,
				setup.nr_columns, col->name);
		*r = (struct result){ .why = scheduler_lacks(c, col) };
		if (r->why)
			r->state = SKIPPED;
		else if (!run_case(c, col, r->values))
			r->state = FAILED;
		ok &= r->state == MEASURED || (r->state == SKIPPED && !demo);
	}
	return ok;
}

int main(int argc, char **argv)
{
	struct result results[MAX_COLUMNS];
	bool ok = true;

	parse_options(argc, argv);
	if (!chosen || optind < argc)
		chosen = argv + optind;
	check_names(chosen);
	export_dir();
	/* Listeners and daemons inherit this: they are host threads too. */
	set_realtime(0, true);

	if (demo) {
		fputs("Compiling kernels (a minute, on a guest's first run)\n",
		      stderr);
		run_alone(demo_case.tenants[1].load);
		ok = measure(&demo_case, results);
		report_demo(results);
	} else {
		for (const struct bench_case *c = cases; c->name; c++) {
			if (!selected(c, chosen))
				continue;
			ok &= measure(c, results);
			report_case(runtime_case(c), results, table);
		}
		report_end(table, json);
	}
	run_exit();
	if (json && fclose(json))
		err(1, "cannot write the JSON");
	if (setup.spans && fclose(setup.spans))
		err(1, "cannot write the spans");
	return !ok;
}
