// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What programs do with their signal handlers while ours stands in front.
 */
#include "lib/base/signals.h"
#undef ARRAY_SIZE
#include "kselftest_harness.h"

static int nr_first, nr_second, value;
static struct sigaction saved;

static void first(int number)
{
	nr_first++;
}

static void second(int number)
{
	nr_second++;
}

/* If it came back here, the chain would be endless. */
static void chaining(int number, siginfo_t *info, void *context)
{
	if (nr_second++)
		return;
	if (saved.sa_flags & SA_SIGINFO)
		saved.sa_sigaction(number, info, context);
	else
		saved.sa_handler(number);
}

static void note_value(int number, siginfo_t *info, void *context)
{
	value = info->si_value.sival_int;
}

static void set(int number, void *handler, int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	sigaddset(&action.sa_mask, SIGUSR1);
	sigaction(number, &action, NULL);
}

static struct sigaction get(int number)
{
	struct sigaction action;

	sigaction(number, NULL, &action);
	return action;
}

static bool has_handler(int number, void *handler)
{
	return (void *)get(number).sa_handler == handler;
}

TEST(a_signal_with_no_handler_is_left_alone)
{
	set(SIGINT, SIG_IGN, 0);
	set(SIGTERM, SIG_DFL, 0);
	EXPECT_FALSE(xs_signals_watch());
	EXPECT_TRUE(has_handler(SIGINT, SIG_IGN));
	EXPECT_TRUE(has_handler(SIGTERM, SIG_DFL));
}

TEST(each_signal_reaches_its_own_handler)
{
	set(SIGINT, first, 0);
	set(SIGTERM, note_value, SA_SIGINFO);
	ASSERT_TRUE(xs_signals_watch());
	raise(SIGINT);
	sigqueue(getpid(), SIGTERM, (union sigval){ .sival_int = 7 });
	EXPECT_EQ(1, nr_first);
	EXPECT_EQ(7, value);
	EXPECT_EQ(2, xs_nr_signals);

	xs_signals_unwatch();
	EXPECT_TRUE(has_handler(SIGINT, first));
	EXPECT_TRUE(has_handler(SIGTERM, note_value));
}

TEST(flags_and_mask_stay_the_programs)
{
	set(SIGINT, first, SA_RESTART | SA_ONSTACK);
	saved = get(SIGINT);
	ASSERT_TRUE(xs_signals_watch());
	EXPECT_EQ(saved.sa_flags, get(SIGINT).sa_flags);

	/* As siginterrupt() does. */
	saved = get(SIGINT);
	EXPECT_EQ(1, sigismember(&saved.sa_mask, SIGUSR1));
	saved.sa_flags &= ~SA_RESTART;
	sigaction(SIGINT, &saved, NULL);
	xs_signals_unwatch();
	EXPECT_EQ(SA_ONSTACK, get(SIGINT).sa_flags & (SA_RESTART | SA_ONSTACK));
}

TEST(a_handler_for_one_signal_stays_spent)
{
	set(SIGINT, first, SA_RESETHAND);
	ASSERT_TRUE(xs_signals_watch());
	raise(SIGINT);
	xs_signals_unwatch();
	EXPECT_EQ(1, nr_first);
	EXPECT_TRUE(has_handler(SIGINT, SIG_DFL));
}

/* Leaves our handler in @saved, as a stand-in for first(). */
static void save_while_watched(void)
{
	set(SIGINT, first, 0);
	xs_signals_watch();
	saved = get(SIGINT);
	xs_signals_unwatch();
}

TEST(a_later_handler_can_chain_to_a_saved_one)
{
	save_while_watched();
	set(SIGINT, chaining, SA_SIGINFO);
	ASSERT_TRUE(xs_signals_watch());
	raise(SIGINT);
	EXPECT_EQ(1, nr_second);
	EXPECT_EQ(1, nr_first);
}

TEST(a_saved_handler_can_be_restored)
{
	save_while_watched();
	set(SIGINT, second, 0);
	ASSERT_TRUE(xs_signals_watch());
	sigaction(SIGINT, &saved, NULL);
	raise(SIGINT);
	EXPECT_EQ(1, nr_first);
	EXPECT_EQ(0, nr_second);
}

TEST(a_handler_that_is_copied_to_another_signal_notices_nothing)
{
	save_while_watched();
	sigaction(SIGHUP, &saved, NULL);
	raise(SIGHUP);
	EXPECT_EQ(1, nr_first);
	EXPECT_EQ(0, xs_nr_signals);
}

TEST(a_handler_that_replaces_ours_is_kept_and_watched_next_time)
{
	set(SIGINT, first, 0);
	ASSERT_TRUE(xs_signals_watch());
	set(SIGINT, second, 0);
	xs_signals_unwatch();
	EXPECT_TRUE(has_handler(SIGINT, second));

	EXPECT_TRUE(xs_signals_watch());
	raise(SIGINT);
	EXPECT_EQ(1, nr_second);
	EXPECT_EQ(1, xs_nr_signals);
}

TEST_HARNESS_MAIN
