// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched top on a terminal: drawing, scrolling and keys.
 */
#include <curses.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "control.h"
#include "table.h"
#include "top.h"

/* Long enough to measure, and short enough not to be waited for. */
#define FIRST_FRAME_NS 200000000ULL
#define ESCAPE 27
/* How many unscheduled processes are named for each cause. */
#define MAX_NAMES 3
#define KEYS "up/down select   +/- priority   p enter a priority   q quit"

/**
 * struct screen - what is shown
 * @rates: the figures
 * @id: the selected queue, which the cursor follows as rows move
 * @row: the selected queue's place in @rates
 * @first: the first queue that is shown
 * @page: how many queues fit on the screen
 * @asked: the queue whose priority is being typed, or 0
 * @typed: what has been typed
 * @message: replaces the list of keys until the next key
 */
struct screen {
	struct rates *rates;
	__u32 id;
	int row;
	int first;
	int page;
	__u32 asked;
	char typed[8];
	char message[128];
};

static int clamp(int value, int low, int high)
{
	if (value > high)
		value = high;
	return value < low ? low : value;
}

static void select_row(struct screen *s, int row)
{
	int count = (int)s->rates->nr_queues;

	s->row = clamp(row, 0, count - 1);
	s->id = count ? s->rates->queues[s->row].info->id : 0;
}

static void follow_selection(struct screen *s)
{
	for (size_t i = 0; i < s->rates->nr_queues; i++) {
		if (s->rates->queues[i].info->id == s->id)
			s->row = (int)i;
	}
	select_row(s, s->row);
}

static void put_line(int y, const char *text, attr_t style)
{
	int width;

	text = text ?: "";
	attrset(style);
	mvhline(y, 0, ' ' | style, COLS);
	mvaddnstr(y, 0, text, text_fit(text, COLS, &width));
	attrset(A_NORMAL);
}

/* Each colour's pair has the colour's own number. */
static attr_t state_style(__u32 state)
{
	static const int colours[] = {
		[XSCHED_STATE_WAITING] = COLOR_YELLOW,
		[XSCHED_STATE_GRANTED] = COLOR_GREEN,
		[XSCHED_STATE_DRAINING] = COLOR_CYAN,
		[XSCHED_STATE_STALLED] = COLOR_RED,
	};

	return state <= XSCHED_STATE_STALLED ? COLOR_PAIR(colours[state]) : 0;
}

/* Devices get a third of the lines, or more if the queues leave them. */
static int draw_devices(struct screen *s, char **text, int y, int end)
{
	int count = (int)s->rates->nr_devices;
	int spare = end - 4 - (int)s->rates->nr_queues;
	int room = clamp(spare, LINES / 3, LINES);
	int shown = count <= room ? count : room - 1;
	char more[64];

	put_line(y++, strsep(text, "\n"), A_BOLD);
	for (int i = 0; i < count; i++) {
		const char *line = strsep(text, "\n");

		if (i < shown)
			put_line(y++, line, A_NORMAL);
	}
	if (shown < count) {
		snprintf(more, sizeof(more), "and %d more; see --device",
			 count - shown);
		put_line(y++, more, A_NORMAL);
	}
	return y;
}

/* Takes at most a third of the lines, above the last. Returns the first. */
static int draw_unscheduled(const struct screen *s)
{
	char *text, *rest;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));
	int count = 0, shown;

	print_unscheduled(out, s->rates, MAX_NAMES, COLS);
	fclose(out);
	rest = must(text);
	for (size_t i = 0; i < size; i++)
		count += text[i] == '\n';
	shown = clamp(count, 0, LINES / 3);

	for (int i = 0; i < shown; i++)
		put_line(LINES - 1 - shown + i, strsep(&rest, "\n"),
			 COLOR_PAIR(COLOR_RED));
	if (shown && shown < count)
		put_line(LINES - 2,
			 "More is not scheduled; see 'xsched doctor'",
			 COLOR_PAIR(COLOR_RED));
	free(text);
	return LINES - 1 - shown;
}

static void draw_queues(struct screen *s, char **text, int y, int end)
{
	int count = (int)s->rates->nr_queues;

	put_line(y++, strsep(text, "\n"), A_BOLD);
	s->page = clamp(end - y, 1, INT_MAX);
	s->first = clamp(s->first, s->row - s->page + 1, s->row);
	s->first = clamp(s->first, 0, count - s->page);
	if (!count)
		put_line(y,
			 "No queues that you may see. Start a program with 'xsched run'.",
			 A_NORMAL);

	for (int i = 0; i < count && i < s->first + s->page; i++) {
		attr_t style = state_style(s->rates->queues[i].info->state);
		const char *line = strsep(text, "\n");

		if (i >= s->first)
			put_line(y++, line, i == s->row ? A_REVERSE : style);
	}
}

static void draw_footer(const struct screen *s)
{
	char *line;

	if (s->asked)
		line = format_text("Priority of queue %u (%d to %d): %s",
				   s->asked, XSCHED_PRIORITY_NEVER,
				   XSCHED_PRIORITY_MAX, s->typed);
	else if (*s->message)
		line = format_text("%s", s->message);
	else if ((int)s->rates->nr_queues > s->page)
		line = format_text(KEYS "   %d/%zu", s->row + 1,
				   s->rates->nr_queues);
	else
		line = format_text(KEYS);
	put_line(LINES - 1, line, A_BOLD);
	curs_set(!!s->asked);
	free(line);
}

static void draw(struct screen *s)
{
	char *text, *rest;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));
	int end;

	print_summary(out, s->rates);
	print_devices(out, s->rates, COLS);
	print_queues(out, s->rates, COLS);
	fclose(out);
	rest = must(text);

	erase();
	put_line(0, strsep(&rest, "\n"), A_NORMAL);
	end = draw_unscheduled(s);
	/* A small window cannot spare the empty line. */
	draw_queues(s, &rest, draw_devices(s, &rest, 1, end) + (LINES >= 10),
		    end);
	draw_footer(s);
	refresh();
	free(text);
}

static __printf(2, 3) void say(struct screen *s, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(s->message, sizeof(s->message), format, args);
	va_end(args);
}

static void set_priority(struct screen *s, __u32 id, __s64 priority)
{
	struct xsched_set set = {
		.size = sizeof(set),
		.id = id,
		.hints.mask = XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY),
		.hints.value[XSCHED_HINT_PRIORITY] = priority,
	};
	struct xsched_info info = { .size = sizeof(info), .id = id };
	struct queue *queue = (void *)snapshot_queue(&s->rates->snapshot, id);
	const char *why = NULL;

	if (!control()->request(XSCHED_IOC_SET, &set, &why) &&
	    !control()->request(XSCHED_IOC_INFO, &info, &why)) {
		/* Show it at once, so that the next + or - starts from it. */
		if (queue) {
			queue->info.hints = info.hints;
			queue->info.effective_priority =
				info.effective_priority;
		}
		say(s, "Queue %u has priority %d; against other users, %d", id,
		    (int)priority, info.effective_priority);
	} else if (why) {
		say(s, "%s", why);
	} else if (errno == ERANGE) {
		say(s, "A priority is from %d to %d", XSCHED_PRIORITY_NEVER,
		    XSCHED_PRIORITY_MAX);
	} else if (errno == EPERM) {
		say(s, "Changing queue %u needs root or CAP_SYS_NICE", id);
	} else if (errno == ENOENT) {
		say(s, "Queue %u is gone", id);
	} else {
		say(s, "Cannot change queue %u: %m", id);
	}
}

static void nudge_priority(struct screen *s, int step)
{
	const struct queue *q = snapshot_queue(&s->rates->snapshot, s->id);

	if (q)
		set_priority(s, s->id,
			     q->info.hints.value[XSCHED_HINT_PRIORITY] + step);
}

static void type_key(struct screen *s, int key)
{
	size_t len = strlen(s->typed);
	__s64 priority;

	if (key == '\n' || key == KEY_ENTER) {
		if (xs_parse_number(s->typed, XS_UNIT_NONE, &priority))
			set_priority(s, s->asked, priority);
		else if (len)
			say(s, "'%s' is not a number", s->typed);
		s->asked = 0;
	} else if (key == ESCAPE || key == 'q') {
		s->asked = 0;
	} else if (key == KEY_BACKSPACE || key == '\b' || key == 0x7f) {
		s->typed[len - !!len] = '\0';
	} else if (key > ' ' && key <= '~' && len + 1 < sizeof(s->typed)) {
		s->typed[len] = (char)key;
		s->typed[len + 1] = '\0';
	}
}

/* Returns false to quit. */
static bool press_key(struct screen *s, int key)
{
	*s->message = '\0';
	if (s->asked) {
		type_key(s, key);
	} else if (key == KEY_UP || key == 'k') {
		select_row(s, s->row - 1);
	} else if (key == KEY_DOWN || key == 'j') {
		select_row(s, s->row + 1);
	} else if (key == KEY_PPAGE || key == KEY_NPAGE) {
		select_row(s, s->row + (key == KEY_NPAGE ? s->page : -s->page));
	} else if (key == KEY_HOME || key == KEY_END) {
		select_row(s, key == KEY_END ? INT_MAX : 0);
	} else if (key == '+' || key == '-') {
		nudge_priority(s, key == '+' ? 1 : -1);
	} else if (key == 'p') {
		s->asked = s->id;
		*s->typed = '\0';
	} else if (key == 'q') {
		return false;
	}
	return true;
}

/* Handles keys until @due_ns. Returns false to quit. */
static bool interact(struct screen *s, __u64 due_ns)
{
	struct pollfd terminal = { .fd = STDIN_FILENO };
	__u64 now;

	do {
		int key;

		draw(s);
		now = monotonic_ns();
		timeout(now < due_ns ? (int)((due_ns - now) / 1000000) + 1 : 0);
		key = getch();
		/* Once the terminal hangs up, getch() would return at once. */
		if (key == ERR ? poll(&terminal, 1, 0) > 0 : !press_key(s, key))
			return false;
	} while (monotonic_ns() < due_ns);
	return true;
}

static void start_curses(void)
{
	if (!newterm(NULL, stdout, stdin))
		cli_err("unknown terminal type '%s'; set TERM, or use --batch",
			xs_echo(getenv("TERM") ?: ""));
	cbreak();
	noecho();
	keypad(stdscr, true);
	set_escdelay(100);
	if (getenv("NO_COLOR") || start_color() || use_default_colors())
		return;
	for (short colour = COLOR_RED; colour <= COLOR_CYAN; colour++)
		init_pair(colour, colour, -1);
}

int top_screen(struct rates *rates, __u64 interval_ns, __u64 count)
{
	struct screen screen = { .rates = rates };
	int error;

	usleep(FIRST_FRAME_NS / NSEC_PER_USEC);
	start_curses();
	while (!(error = rates_update(rates))) {
		follow_selection(&screen);
		if (!interact(&screen, rates->time_ns + interval_ns) ||
		    (count && !--count))
			break;
	}
	endwin();
	return error;
}
