// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The parser of settings, through the environment as the library uses it.
 */
#include <stdlib.h>
#include <string.h>

#include "kmod/policy/names.h"
#include "kselftest.h"
#include "lib/config/settings.h"

#define AUTO "XSCHED_AUTO_XQUEUE"
#define HINT(name) AUTO "_" #name, XSCHED_HINT_##name
#define SHARE AUTO "_UTILIZATION", XSCHED_HINT_SHARE

static const struct good_hint {
	const char *variable;
	enum xsched_hint hint;
	const char *text;
	__s64 value;
} good_hints[] = {
	{ HINT(PRIORITY), "0", 0 },
	{ HINT(PRIORITY), "+5", 5 },
	{ HINT(PRIORITY), "010", 10 },
	{ HINT(PRIORITY), " \t7 \r\n", 7 },
	{ HINT(PRIORITY), "-256", -256 },
	{ HINT(PRIORITY), "255", 255 },
	{ SHARE, "75", 75 },
	{ SHARE, "75%", 75 },
	{ SHARE, "0 % ", 0 },
	{ HINT(TIMESLICE), "250", 250 },
	{ HINT(TIMESLICE), "5ms", 5000 },
	{ HINT(TIMESLICE), "5 MS\r", 5000 },
	{ HINT(TIMESLICE), "200us", 200 },
	{ HINT(TIMESLICE), "200\xc2\xb5s", 200 },
	{ HINT(TIMESLICE), "200 \xce\xbcs", 200 },
	{ HINT(TIMESLICE), ".25ms", 250 },
	{ HINT(DEADLINE), "1.5 s", 1500000 },
	{ HINT(DEADLINE), "1.000001s", 1000001 },
	{ HINT(DEADLINE), "2.500000000000000000000000msec", 2500 },
	{ HINT(DEADLINE), "3600sec", 3600000000 },
	{ HINT(LAXITY), "-1", -1 },
	{ HINT(LAXITY), "33.3ms", 33300 },
	{ HINT(KDEADLINE), "4", 4 },
	{ HINT(LEVEL), "3", 3 },
	{ HINT(THRESHOLD), "16", 16 },
	{ HINT(BATCH_SIZE), "8", 8 },
	{ HINT(THRESHOLD), "1000000", 65536 },
	{ HINT(BATCH_SIZE), "65537", 65536 },
	{ HINT(KDEADLINE), "9223372036854775807", 65536 },
	{ HINT(DEADLINE), "9000000000", 3600000000 },
	{ HINT(DEADLINE), "-1", 0 },
	{ HINT(LAXITY), "9223372036854775807", 3600000000 },
	{ HINT(TIMESLICE), "10000000", 1000000 },
	{ HINT(CAP), "30%", 30 },
	{ HINT(LAX_PRIORITY), "-7", -7 },
	{ HINT(SUSPENDED), "On\r", 1 },
	{ HINT(SUSPENDED), "0", 0 },
};

static const struct good_word {
	const char *variable;
	const char *text;
	struct xs_settings want;
} good_words[] = {
	{ AUTO, "on", { true } },
	{ AUTO, "ON\r", { true } },
	{ AUTO, "1", { true } },
	{ AUTO, " True ", { true } },
	{ AUTO, "yes", { true } },
	{ AUTO, "OFF", { false } },
	{ AUTO, "0", { false } },
	{ AUTO, "false", { false } },
	{ AUTO, "No", { false } },
	{ AUTO, "", { true } },
	{ AUTO "_PRIORITY", " \r", { true } },
	{ "XSCHED_POLICY", "", { true } },
	{ "XSCHED_POLICY",
	  " HPF",
	  { true, XS_SCHEDULER_LOCAL, .policy = "hpf" } },
	{ "XSCHED_SCHEDULER", "GLB", { true, XS_SCHEDULER_GLOBAL } },
	{ "XSCHED_SCHEDULER", "lcl", { true, XS_SCHEDULER_LOCAL } },
	{ "XSCHED_SCHEDULER", "Local", { true, XS_SCHEDULER_LOCAL } },
	{ "XSCHED_SCHEDULER", "APP", { true, XS_SCHEDULER_APP } },
	{ "XSCHED_METHOD", "gate", { true, .method = XS_METHOD_GATE } },
	{ "XSCHED_METHOD", "HOLD ", { true, .method = XS_METHOD_HOLD } },
	{ "XSCHED_CUT", "yes", { true, .cut = XS_CUT_ON } },
	{ "XSCHED_CUT", "0", { true, .cut = XS_CUT_OFF } },
	{ "XSCHED_CUT", " Force", { true, .cut = XS_CUT_FORCE } },
};

static const struct bad_value {
	const char *variable;
	const char *text;
	const char *allowed;
} bad_values[] = {
	{ AUTO "_PRIORITY", "abc", "-256 to 255" },
	{ AUTO "_PRIORITY", "256", "-256 to 255" },
	{ AUTO "_PRIORITY", "-257", "-256 to 255" },
	{ AUTO "_PRIORITY", "4294967297", "-256 to 255" },
	{ AUTO "_PRIORITY", "18446744073709551617", "-256 to 255" },
	{ AUTO "_PRIORITY", "1e2", "whole number" },
	{ AUTO "_PRIORITY", "5x", "whole number" },
	{ AUTO "_PRIORITY", "1.5", "whole number" },
	{ AUTO "_PRIORITY", "0x10", "whole number" },
	{ AUTO "_PRIORITY", "1 2", "whole number" },
	{ AUTO "_PRIORITY", "-", "whole number" },
	{ AUTO "_PRIORITY", "+-1", "whole number" },
	{ AUTO "_PRIORITY", "5ms", "whole number" },
	{ AUTO "_PRIORITY", "5%", "whole number" },
	{ AUTO "_UTILIZATION", "101%", "0 to 100" },
	{ AUTO "_UTILIZATION", "0.75", "0 to 100" },
	{ AUTO "_UTILIZATION", "%", "0 to 100" },
	{ AUTO "_TIMESLICE", "99", "100 to 1000000" },
	{ AUTO "_TIMESLICE", "11s", "100 to 1000000" },
	{ AUTO "_DEADLINE", "1e3", "5ms" },
	{ AUTO "_DEADLINE", "1.5", "whole microseconds" },
	{ AUTO "_DEADLINE", "0.0000001s", "whole microseconds" },
	{ AUTO "_DEADLINE", "1,5s", "5ms" },
	{ AUTO "_DEADLINE", ".s", "5ms" },
	{ AUTO "_DEADLINE", "5m", "5ms" },
	{ AUTO "_DEADLINE", "18446744073710s", "0 to 3600000000" },
	{ AUTO "_LAXITY", "-1ms", "-1 to 3600000000" },
	{ AUTO "_KDEADLINE", "0", "1 to 65536" },
	{ AUTO "_LEVEL", "4", "1 to 3" },
	{ AUTO "_THRESHOLD", "-1", "0 to 65536" },
	{ AUTO "_BATCH_SIZE", "-2", "0 to 65536" },
	{ AUTO "_CAP", "0", "1 to 100" },
	{ AUTO "_LAX_PRIORITY", "256", "-256 to 255" },
	{ AUTO "_SUSPENDED", "2", "on or off" },
	{ AUTO, "of", "on or off" },
	{ AUTO, "2", "on or off" },
	{ "XSCHED_SCHEDULER", "GLBX", "GLB, LCL or APP" },
	{ "XSCHED_POLICY", "fifo", "hpf" },
	{ "XSCHED_METHOD", "both", "gate or hold" },
	{ "XSCHED_CUT", "forced", "on, off or force" },
};

static const struct plain_case {
	const char *text;
	const char *want; /* in a buffer of 12 */
} plain_cases[] = {
	{ "", "" },
	{ "a\nb", "a\\x0ab" },
	{ "\033[2J", "\\x1b[2J" },
	{ "\\\xff", "\\x5c\\xff" },
	{ "训练é", "训练é" },
	{ "训练训练", "训练..." },
	{ "\xe8\xae", "\\xe8\\xae" },
	{ "\xc2\x9b", "\\xc2\\x9b" },
	{ "\xc0\xaf", "\\xc0\\xaf" },
	{ "\xe2\x80\xa8", "\\xe2\\x80..." },
	{ "%s%n", "%s%n" },
	{ "12345678901", "12345678901" },
	{ "123456789012", "12345678..." },
	{ "123456\n\n", "123456..." },
};

static const struct xs_settings defaults = { .auto_queue = true };
static struct xs_settings got;
static char last_message[512];
static int nr_messages;

static void hear(const char *message)
{
	snprintf(last_message, sizeof(last_message), "%s", message);
	nr_messages++;
}

/* Reads the environment, then empties it for the next test. */
static bool yields(const struct xs_settings *want, int nr_bad)
{
	int bad;

	nr_messages = 0;
	memset(&got, 0xff, sizeof(got));
	bad = xs_settings_from_env(&got, hear);
	clearenv();
	return bad == nr_bad && nr_messages == nr_bad &&
	       got.auto_queue == want->auto_queue &&
	       got.scheduler == want->scheduler && got.method == want->method &&
	       got.cut == want->cut &&
	       !strcmp(got.policy ?: "none", want->policy ?: "none") &&
	       !memcmp(&got.hints, &want->hints, sizeof(got.hints));
}

static void test_good_hint(const struct good_hint *t)
{
	struct xs_settings want = defaults;

	want.hints.mask = XSCHED_HINT_BIT(t->hint);
	want.hints.value[t->hint] = t->value;
	setenv(t->variable, t->text, 1);
	ksft_test_result(yields(&want, 0), "%s='%s' is %lld\n", t->variable,
			 xs_echo(t->text), (long long)t->value);
}

static void test_good_word(const struct good_word *t)
{
	setenv(t->variable, t->text, 1);
	ksft_test_result(yields(&t->want, 0), "%s='%s' is understood\n",
			 t->variable, xs_echo(t->text));
}

static void test_bad_value(const struct bad_value *t)
{
	bool ok;

	setenv(t->variable, t->text, 1);
	ok = yields(&defaults, 1) && strstr(last_message, t->variable) &&
	     strstr(last_message, t->text) && strstr(last_message, t->allowed);
	ksft_test_result(ok, "%s='%s' is refused\n", t->variable, t->text);
}

static void test_plain(const struct plain_case *t)
{
	char buf[12];

	ksft_test_result(!strcmp(xs_plain(t->text, buf, sizeof(buf)), t->want),
			 "plain text '%s'\n", t->want);
}

static bool nothing_set_gives_defaults(void)
{
	return yields(&defaults, 0);
}

static bool every_policy_overrides_scheduler(void)
{
	struct xs_settings want = { true, XS_SCHEDULER_LOCAL };
	unsigned int i;

	for (i = 0; xs_policy_name(i); i++) {
		want.policy = xs_policy_name(i);
		setenv("XSCHED_SCHEDULER", "APP", 1);
		setenv("XSCHED_POLICY", want.policy, 1);
		if (!yields(&want, 0))
			return false;
	}
	return i > 0;
}

static bool bad_values_spare_good_ones(void)
{
	struct xs_settings want = { true, XS_SCHEDULER_APP };

	want.hints.mask = XSCHED_HINT_BIT(XSCHED_HINT_LEVEL);
	want.hints.value[XSCHED_HINT_LEVEL] = 2;
	setenv("XSCHED_SCHEDULER", "APP", 1);
	setenv("XSCHED_POLICY", "fifo", 1);
	setenv(AUTO "_PRIORITY", "high", 1);
	setenv(AUTO "_LEVEL", "2", 1);
	return yields(&want, 2);
}

static bool long_value_leaves_room_for_advice(void)
{
	char text[4096] = "x";

	memset(text + 1, '\n', sizeof(text) - 2);
	setenv(AUTO "_DEADLINE", text, 1);
	return yields(&defaults, 1) && !strchr(last_message, '\n') &&
	       strstr(last_message, "0.5s");
}

static bool paths_are_trimmed_and_never_cut(void)
{
	char buf[sizeof("/a b.so")];

	setenv("GOOD", " /a b.so\r", 1);
	setenv("BLANK", " ", 1);
	setenv("LONG", "/a bc.so", 1);
	return xs_settings_path("GOOD", buf, sizeof(buf)) &&
	       !strcmp(buf, "/a b.so") &&
	       !xs_settings_path("BLANK", buf, sizeof(buf)) &&
	       !xs_settings_path("LONG", buf, sizeof(buf)) &&
	       !xs_settings_path("UNSET", buf, sizeof(buf));
}

static const struct {
	const char *name;
	bool (*passes)(void);
} others[] = {
	{ "defaults", nothing_set_gives_defaults },
	{ "policy over scheduler", every_policy_overrides_scheduler },
	{ "bad and good together", bad_values_spare_good_ones },
	{ "a long value", long_value_leaves_room_for_advice },
	{ "paths", paths_are_trimmed_and_never_cut },
};

int main(void)
{
	clearenv();
	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(good_hints) + ARRAY_SIZE(good_words) +
		      ARRAY_SIZE(bad_values) + ARRAY_SIZE(plain_cases) +
		      ARRAY_SIZE(others));

	for (size_t i = 0; i < ARRAY_SIZE(good_hints); i++)
		test_good_hint(&good_hints[i]);
	for (size_t i = 0; i < ARRAY_SIZE(good_words); i++)
		test_good_word(&good_words[i]);
	for (size_t i = 0; i < ARRAY_SIZE(bad_values); i++)
		test_bad_value(&bad_values[i]);
	for (size_t i = 0; i < ARRAY_SIZE(plain_cases); i++)
		test_plain(&plain_cases[i]);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		ksft_test_result(others[i].passes(), "%s\n", others[i].name);
	ksft_finished();
}
