// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How the virtual accelerator divides a device between files. Each case queues
 * its commands behind a blocker, so that no time depends on the host.
 */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "test.h"

#define SLICE (2 * MS)
#define SWITCH (25 * US)

struct stream {
	int file;
	struct vaccel_point end;
};

static struct stream stream_in(struct __test_metadata *_metadata, int file)
{
	struct vaccel_create create = {};

	OK(ioctl(file, VACCEL_IOC_CREATE, &create));
	return (struct stream){ file, { create.count, create.stream, 0 } };
}

static struct stream new_file(struct __test_metadata *_metadata)
{
	return stream_in(_metadata, open("/dev/vaccel", O_RDWR));
}

static int submit(struct stream *s, struct vaccel_submit command)
{
	command.stream = s->end.stream;
	s->end.count++;
	return ioctl(s->file, VACCEL_IOC_SUBMIT, &command);
}

static int run(struct stream *s, uint64_t ns, uint64_t tag)
{
	return submit(s, (struct vaccel_submit){ .ns = ns, .tag = tag });
}

static int on_word(struct stream *s, enum vaccel_op op, uint32_t *word)
{
	return submit(s, (struct vaccel_submit){ .op = op,
						 .word = (uintptr_t)word,
						 .value = 1 });
}

static int finish(struct stream *s, int64_t timeout_ns)
{
	struct vaccel_wait wait = { s->end, vaccel_now() + timeout_ns };

	return ioctl(s->file, VACCEL_IOC_WAIT, &wait) ? -errno : 0;
}

FIXTURE(turns)
{
	struct stream blocker, a, b, c;
	uint64_t mark;
	uint32_t word;
};

FIXTURE_SETUP(turns)
{
	OK(vaccel_set_slice(0));
	self->mark = vaccel_record_mark();
	self->blocker = new_file(_metadata);
	self->a = new_file(_metadata);
	self->b = new_file(_metadata);
	self->c = new_file(_metadata);
	OK(run(&self->blocker, HOUR, 0));
}

FIXTURE_TEARDOWN(turns)
{
}

#define START(slice)                                             \
	do {                                                     \
		OK(vaccel_set_slice((slice) / US));              \
		OK(ioctl(self->blocker.file, VACCEL_IOC_DESTROY, \
			 &self->blocker.end));                   \
	} while (0)

TEST_F(turns, files_are_switched_in_mid_command)
{
	struct vaccel_record *r;

	OK(run(&self->b, 3 * MS, 2));
	OK(run(&self->a, 5 * MS, 1));
	START(SLICE);
	OK(finish(&self->a, PATIENCE));
	r = recorded(_metadata, self->mark, 3);
	EXPECT_EQ(2, r[1].tag);
	EXPECT_EQ(SLICE + 2 * SWITCH, r[1].start - r[0].end);
	EXPECT_EQ(7 * MS + 4 * SWITCH, r[1].end - r[0].end);
	EXPECT_EQ(3 * MS, r[1].busy_ns);
	EXPECT_EQ(1, r[1].interruptions);
	EXPECT_EQ(SWITCH, r[2].start - r[0].end);
	EXPECT_EQ(8 * MS + 5 * SWITCH, r[2].end - r[0].end);
	EXPECT_EQ(5 * MS, r[2].busy_ns);
	EXPECT_EQ(2, r[2].interruptions);
}

TEST_F(turns, a_turn_spans_short_commands)
{
	struct vaccel_record *r;

	for (int i = 0; i < 5; i++)
		OK(run(&self->a, SLICE / 4, 1));
	OK(run(&self->b, US, 2));
	OK(run(&self->c, US, 3));
	START(SLICE);
	OK(finish(&self->a, PATIENCE));
	r = recorded(_metadata, self->mark, 8);
	EXPECT_EQ(2, r[5].tag);
	EXPECT_EQ(SLICE + SWITCH, r[5].start - r[1].start);
	EXPECT_EQ(3, r[6].tag);
	EXPECT_EQ(SWITCH, r[6].start - r[5].end);
	EXPECT_EQ(SWITCH, r[7].start - r[6].end);
}

TEST_F(turns, a_file_that_waits_loses_its_turn)
{
	struct vaccel_record *r;

	OK(run(&self->a, US, 1));
	OK(on_word(&self->a, VACCEL_OP_WAIT, &self->word));
	OK(run(&self->a, US, 1));
	OK(run(&self->b, 3 * SLICE, 2));
	START(SLICE);
	OK(finish(&self->b, PATIENCE));
	r = recorded(_metadata, self->mark, 3);
	EXPECT_EQ(SWITCH, r[2].start - r[1].end);
	EXPECT_EQ(3 * SLICE, r[2].end - r[2].start);
	EXPECT_EQ(0, r[2].interruptions);
}

TEST_F(turns, a_spin_uses_up_only_its_turns)
{
	struct vaccel_record *r;

	OK(on_word(&self->a, VACCEL_OP_SPIN, &self->word));
	OK(run(&self->b, 3 * MS, 2));
	OK(on_word(&self->b, VACCEL_OP_WRITE, &self->word));
	START(SLICE);
	OK(finish(&self->a, PATIENCE));
	r = recorded(_metadata, self->mark, 3);
	EXPECT_EQ(VACCEL_OP_SPIN, r[2].op);
	EXPECT_EQ(2 * SLICE, r[2].busy_ns);
	EXPECT_EQ(SWITCH, r[2].end - r[1].end);
}

TEST_F(turns, without_turns_a_spin_lets_only_its_own_file_run)
{
	struct stream sibling = stream_in(_metadata, self->a.file);
	struct vaccel_record *r;

	OK(on_word(&self->a, VACCEL_OP_SPIN, &self->word));
	OK(run(&self->b, US, 2));
	OK(run(&sibling, MS, 1));
	START(0);
	OK(finish(&sibling, PATIENCE));
	EXPECT_EQ(-ETIMEDOUT, finish(&self->b, 5 * MS));
	OK(on_word(&sibling, VACCEL_OP_WRITE, &self->word));
	OK(finish(&self->b, PATIENCE));
	r = recorded(_metadata, self->mark, 4);
	EXPECT_EQ(r[2].end - r[2].start, r[1].busy_ns + r[2].busy_ns);
	EXPECT_EQ(r[2].end, r[3].start);
}

VACCEL_TEST_MAIN("level=1")
