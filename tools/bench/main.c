// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The driver. Documentation/internals/measuring.rst has the method. */
#include <err.h>
#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define MAX_CASES 128

static const char usage[] =
	"usage: bench [OPTION]... [CASE]...\n"
	"Runs each CASE (default: all; \"share\" means every share-*).\n"
	"  --list              name the cases\n"
	"  --demo              show the latency case briefly, as bars\n"
	"  --json[=FILE]       JSON instead of the table, or in FILE as well\n"
	"  --listener COMMAND  add a column: xsched while COMMAND runs\n"
	"  --server            add a column: xsched-server in place of the module\n"
	"  --other PREFIX      add a column: programs started by PREFIX\n"
	"  --daemon COMMAND    run COMMAND beside that column's programs\n"
	"  --thresholds N,...  one such column for each {threshold} (16)\n"
	"  --on PLACE,...      run only the cases of real habits, and only there:\n"
	"                      cuda, ascend, hip, fifo, sliced, a pair such as\n"
	"                      cuda-fifo, pocl or lavapipe\n"
	"  --wait HOW          how those cases' programs wait: stream, event or read\n"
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

static bool demo, listing, only_habits, table = true;
static FILE *json;
static char *const *chosen;

/* Those of cases[] and of habits[], and then a nameless one. */
static struct bench_case all_cases[MAX_CASES + 1];

static void add_case(const struct bench_case *c)
{
	static int count;

	if (count == MAX_CASES)
		errx(1, "more than %d cases", MAX_CASES);
	all_cases[count++] = *c;
}

static void list_cases(FILE *to)
{
	for (const struct bench_case *c = all_cases; c->name; c++)
		fprintf(to, "%-22s%s\n", c->name, c->title);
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
		{ "server", no_argument, NULL, 'v' },
		{ "other", required_argument, NULL, 'o' },
		{ "daemon", required_argument, NULL, 'a' },
		{ "thresholds", required_argument, NULL, 'n' },
		{ "on", required_argument, NULL, 'p' },
		{ "wait", required_argument, NULL, 'e' },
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
	bool server = false;
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		switch (option) {
		case 'l':
			listing = true;
			break;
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
		case 'v':
			server = true;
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
		case 'p':
			habits_choose_places(optarg);
			only_habits = true;
			break;
		case 'e':
			habits_choose_wait(optarg);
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
	if (server)
		setup.columns[setup.nr_columns++] = server_column();
	if (listened.companion)
		setup.columns[setup.nr_columns++] = listened;
	if (other.prefix)
		add_others(other, thresholds);
}

/* Whether @name is @full, or its part before a hyphen. */
bool name_matches(const char *full, const char *name)
{
	size_t len = strlen(name);

	return !strncmp(full, name, len) && (!full[len] || full[len] == '-');
}

static bool selected(const struct bench_case *c, char *const *names)
{
	for (char *const *name = names; *name; name++)
		if (name_matches(c->name, *name))
			return true;
	return !*names;
}

static void check_names(char *const *names)
{
	for (; *names; names++) {
		const struct bench_case *c = all_cases;

		while (c->name && !name_matches(c->name, *names))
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
	for (const struct bench_case *c = cases; c->name && !only_habits; c++)
		add_case(c);
	habits_list(add_case);
	if (listing) {
		list_cases(stdout);
		return 0;
	}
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
		for (const struct bench_case *c = all_cases; c->name; c++) {
			if (!selected(c, chosen) || !c->figures->name)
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
