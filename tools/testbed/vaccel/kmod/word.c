// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Words of a process's memory that the device writes and waits for by itself.
 * Nothing tells it of a store by the host, so it polls, as hardware does.
 */
#include <linux/mm.h>

#include "vaccel.h"

/*
 * A poll is a timer interrupt, which takes the CPU from the programs that are
 * measured. So an idle device sees a store within an eighth of the time that it
 * has been quiet. A busy one seldom polls, as it looks when its command ends.
 */
#define POLL_FRACTION 8
#define POLL_MIN_NS (10 * NSEC_PER_USEC)
#define POLL_IDLE_NS (200 * NSEC_PER_USEC)
#define POLL_BUSY_NS NSEC_PER_MSEC

int va_word_pin(struct va_command *command)
{
	int pinned;

	if (!command->args.word)
		return 0;
	pinned = pin_user_pages_fast(command->args.word & PAGE_MASK, 1,
				     FOLL_WRITE | FOLL_LONGTERM,
				     &command->page);
	return pinned == 1 ? 0 : -EFAULT;
}

/* The page is not marked dirty, which may sleep: test guests have no swap. */
void va_word_unpin(struct va_command *command)
{
	if (command->page)
		unpin_user_page(command->page);
}

/* The guests are 64-bit, so every page has an address. */
static u32 *word_of(const struct va_command *command)
{
	return page_address(command->page) + offset_in_page(command->args.word);
}

void va_word_write(const struct va_command *command)
{
	/* Who sees the value also sees the ends of the earlier commands. */
	smp_store_release(word_of(command), command->args.value);
}

void va_word_count(const struct va_command *command)
{
	u32 *count = word_of(command) + 1;

	WRITE_ONCE(*count, READ_ONCE(*count) + 1);
}

bool va_word_reached(struct va_command *command, struct va_device *device)
{
	u32 value;

	if (!command->page)
		return true;
	if (va_now < command->look_at)
		return false;
	value = READ_ONCE(*word_of(command));
	if ((s32)(value - command->args.value) >= 0)
		return true;
	if (!command->look_at)
		device->quiet_since = va_now;
	command->look_at = va_now + command->args.ns;
	return false;
}

u64 va_next_poll(const struct va_device *device)
{
	u64 quiet = va_now - device->quiet_since;

	if (device->phase == VA_RUNNING)
		return va_now + POLL_BUSY_NS;
	return va_now +
	       clamp_t(u64, quiet / POLL_FRACTION, POLL_MIN_NS, POLL_IDLE_NS);
}
