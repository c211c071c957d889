// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The order of gangs: by priority, and then in turns.
 *
 * Equals are to have equal time. So a gang that pauses keeps its place until it
 * has used its turn, and one that is slow to stop sits turns out to make up.
 *
 * Turns know nothing of cgroups. Under fair, a tenant whose gang is kept out of
 * a device's tree by another's gains credit there for the time that it misses,
 * and its gang's next turn lasts until the credit is spent.
 */
#include "private.h"

/* In stall_ms: enough to make up for several evictions. */
#define CREDIT_STALLS 200
/* In turns: what a tenant may owe in the ordinary course. */
#define LEEWAY_TURNS 2
/* How often a gang can pause for each time slice of its turn. */
#define STEPS_PER_SLICE 8

#define gang_of_link(at) container_of(at, struct xs_gang, link)

static bool goes_before(const struct xs_gang *a, const struct xs_gang *b)
{
	if (a->priority != b->priority)
		return a->priority > b->priority;
	return a->due < b->due;
}

/* Puts the gang last among its equals, but for those that sit out longer. */
void xs_gang_go_last(struct xs_gang *gang)
{
	struct xs_list *gangs = &gang->sched->gangs;
	struct xs_list *next = gangs;

	gang->turn_left = 0;
	gang->due = max(gang->due, gang->sched->clock.now);
	xs_list_del(&gang->link);
	while (next->prev != gangs &&
	       goes_before(gang, gang_of_link(next->prev)))
		next = next->prev;
	xs_list_add_tail(&gang->link, next);
}

/* It keeps what is left of its turn, rather than gain a whole one. */
static void go_behind(struct xs_gang *gang, const struct xs_gang *other)
{
	u64 left = gang->turn_left;

	gang->due = max(gang->due, other->due);
	xs_gang_go_last(gang);
	gang->turn_left = left;
}

/* The gang's share of a turn. */
static u64 own_turn_ns(const struct xs_gang *gang)
{
	const struct xs_rank *rank;
	u32 share = 100;

	xs_list_for_each(rank, &gang->ranks, link)
		share = min(share, rank->process->share);
	return max(div_u64(xs_gang_turn_ns(gang) * share, 100),
		   xs_gang_slice_ns(gang));
}

/* A gang has a whole turn to get its devices in, and then its share of one. */
static void begin_turn(struct xs_gang *gang, bool runs)
{
	gang->has_run = runs;
	gang->turn_left = runs ? own_turn_ns(gang) : xs_gang_turn_ns(gang);
	xs_gang_arm(gang, &gang->turn, gang->turn_left);
}

/* A pause makes others stop again, so even the shortest step has a price. */
static void interrupt_turn(struct xs_gang *gang)
{
	struct xs_clock *clock = &gang->sched->clock;
	u64 left = max(gang->turn.expires, clock->now + 1) - clock->now;
	u64 price = xs_gang_slice_ns(gang) / STEPS_PER_SLICE;

	if (!gang->in_line) {
		left = min(left, max(gang->turn_left, price) - price);
		gang->expected_until = clock->now + xs_gang_slice_ns(gang);
	}
	gang->turn_left = left;
	xs_timer_cancel(clock, &gang->turn);
}

/* A turn that began afresh after each interruption might never end. */
void xs_gang_follow_turn(struct xs_gang *gang, enum xs_gang_phase to)
{
	if (to == XS_GANG_RUN)
		gang->expected_until =
			gang->sched->clock.now + xs_gang_turn_ns(gang);

	if (to == XS_GANG_OUT) {
		interrupt_turn(gang);
	} else if (gang->phase == XS_GANG_OUT && gang->turn_left) {
		xs_gang_arm(gang, &gang->turn, gang->turn_left);
	} else if (gang->phase == XS_GANG_OUT ||
		   (to == XS_GANG_RUN && !gang->has_run)) {
		begin_turn(gang, to == XS_GANG_RUN);
	}
}

/* Prepares for is_rival(). */
static void mark_devices(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	gang->sched->seq++;
	xs_list_for_each(rank, &gang->ranks, link)
		rank->process->rq->claim.mark = gang->sched->seq;
}

/* Whether @other takes turns with the gang whose devices were just marked. */
static bool is_rival(const struct xs_gang *other, const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	if (other == gang || other->priority != gang->priority ||
	    (!other->in_line &&
	     other->expected_until <= gang->sched->clock.now))
		return false;
	xs_list_for_each(rank, &other->ranks, link) {
		if (rank->process->rq->claim.mark == gang->sched->seq)
			return true;
	}
	return false;
}

/*
 * How much more time the gang has had in stopping than each of its rivals. In
 * the turns that it missed it had half of the device, and they shared the rest.
 */
static u64 overrun_of(const struct xs_gang *gang, u32 rivals)
{
	u64 since = max(gang->stop.began, gang->passed_at);
	u64 shared = since - gang->stop.began;

	return gang->sched->clock.now - since +
	       div_u64(shared, 2 * rivals) * (rivals - 1);
}

/* To be called when a stop ends. Each turn's worth of overrun costs a turn. */
void xs_gang_charge_stop(struct xs_gang *gang)
{
	u64 now = gang->sched->clock.now, round = 0, turns, most, from;
	const struct xs_gang *other;
	const struct xs_rank *rank;
	u32 rivals = 0;

	if (now == gang->stop.began)
		return;
	mark_devices(gang);
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (!is_rival(other, gang))
			continue;
		round += own_turn_ns(other);
		rivals++;
	}
	if (!rivals)
		return;

	rank = xs_list_first(&gang->ranks, struct xs_rank, link);
	most = xs_doubt_ns(rank->process->rq);
	gang->overrun_ns += min(overrun_of(gang, rivals), most);
	turns = div64_u64(gang->overrun_ns, own_turn_ns(gang));
	if (!turns)
		return;
	gang->overrun_ns -= turns * own_turn_ns(gang);
	/* With a margin, so that the last turn it owes is sure to begin. */
	from = max(gang->due, now + xs_gang_slice_ns(gang) / 2);
	gang->due = min(from + turns * round, now + most);
	if (now - gang->stop.began >= xs_gang_turn_ns(gang))
		gang->defers_until = gang->due;
	xs_gang_go_last(gang);
}

/* Whether it only waits for commands to end, on devices that time-slice. */
static bool runs_unaided(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->exclusive)
			return false;
	}
	return gang->stop.state == XS_STOP_DRAIN && !gang->stop.timeout.armed;
}

/* A rival whose commands have run all through this turn has had its own. */
static void pass_running_rivals(struct xs_gang *gang)
{
	struct xs_list *at, *next;

	mark_devices(gang);
	for (at = gang->sched->gangs.next; at != &gang->link; at = next) {
		struct xs_gang *other = gang_of_link(at);

		next = at->next;
		if (runs_unaided(other) && is_rival(other, gang)) {
			other->passed_at = gang->sched->clock.now;
			go_behind(other, gang);
		}
	}
}

/*
 * Whether the gang stays out although its devices may be free. One that sits
 * out for a long command would start the next in a rival's first pause, and
 * hold it up again. Under fair, nobody keeps a device empty without paying.
 */
bool xs_gang_defers(struct xs_gang *gang)
{
	u64 now = gang->sched->clock.now, until = now;
	const struct xs_gang *other;
	const struct xs_rank *rank;

	if (gang->defers_until <= now)
		return false;
	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->process->rq->policy->by_cgroup)
			return false;
	}
	mark_devices(gang);
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (other == gang)
			break;
		if (other->expected_until > until && is_rival(other, gang))
			until = other->expected_until;
	}
	if (until == now)
		return false;
	xs_gang_arm(gang, &gang->gather, min(until, gang->defers_until) - now);
	return true;
}

/* A rank's cgroups and user, innermost first, if its device is under fair. */
#define for_each_tenant(group, rank)                          \
	for (group = (rank)->process->rq->policy->by_cgroup ? \
			     (rank)->process->up :            \
			     NULL;                            \
	     group; group = group->up)

static bool is_within(const struct xs_rank *rank, const struct xs_group *tenant)
{
	const struct xs_group *group = rank->process;

	while (group && group != tenant)
		group = group->up;
	return group;
}

static bool has_credit(const struct xs_gang *gang)
{
	const struct xs_group *group;
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		for_each_tenant(group, rank) {
			if (group->node.credit && group->node.queued)
				return true;
		}
	}
	return false;
}

static bool belongs_to(const struct xs_gang *gang,
		       const struct xs_group *tenant)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (is_within(rank, tenant))
			return true;
	}
	return false;
}

/* Keeps their order. So a tenant with many gangs has no more turns for that. */
static void send_tenant_last(struct xs_gang *last,
			     const struct xs_group *tenant)
{
	struct xs_list *gangs = &last->sched->gangs, *at, *next;

	for (at = gangs->next; at != &last->link; at = next) {
		struct xs_gang *gang = gang_of_link(at);

		next = at->next;
		if (gang->priority == last->priority && gang->in_line &&
		    gang->phase == XS_GANG_OUT && belongs_to(gang, tenant))
			go_behind(gang, last);
	}
	xs_gang_go_last(last);
}

void xs_gang_turn_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = container_of(timer, struct xs_gang, turn);
	const struct xs_group *group;
	const struct xs_rank *rank;

	if (!(gang->has_run || gang->phase == XS_GANG_RUN) ||
	    !has_credit(gang)) {
		xs_gang_go_last(gang);
		rank = xs_list_first(&gang->ranks, struct xs_rank, link);
		for_each_tenant(group, rank)
			send_tenant_last(gang, group);
		pass_running_rivals(gang);
	}
	begin_turn(gang, false);
	xs_gang_timer_expired(gang);
}

/* Brings a tenant's credit up to date, and returns its debt. */
static u64 settle(struct xs_group *group)
{
	/* It has no place in the tree before its first queue. */
	if (!group->node.parent || group->node.on)
		return 0;
	xs_turn_catch_up(group->rq);
	xs_usage_ns(group->rq, &group->node.usage);
	return xs_node_debt_ns(&group->node);
}

/* Whether the gang's tenant has had much more of a device than its share. */
bool xs_gang_is_overdrawn(struct xs_gang *gang)
{
	u64 leeway = LEEWAY_TURNS * xs_gang_turn_ns(gang);
	struct xs_group *group;
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (!rank->exclusive || !rank->pending ||
		    xs_rank_occupies(rank))
			continue;
		for_each_tenant(group, rank) {
			if (settle(group) > leeway)
				return true;
		}
	}
	return false;
}

/* The rank of another gang that keeps a ready rank from its device, or NULL. */
static const struct xs_rank *kept_out_by(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;
	const struct xs_gang *gang = rank->gang;

	if (!rank->ready || !gang->ready || gang->phase != XS_GANG_OUT)
		return NULL;
	if (claim->round == gang->sched->gang_round &&
	    claim->rank->gang != gang)
		return claim->rank;
	return xs_rank_blocker(rank);
}

/* To be called before any gang moves. */
void xs_rank_settle_credit(struct xs_rank *rank)
{
	struct xs_group *group;

	for_each_tenant(group, rank) {
		settle(group);
		group->node.credit_max = 0;
	}
}

/* To be called when all gangs have been decided. */
void xs_rank_allow_credit(struct xs_rank *rank)
{
	const struct xs_rank *rival = kept_out_by(rank);
	struct xs_group *group;

	for_each_tenant(group, rank) {
		if (!rival || is_within(rival, group) || group->node.queued)
			return;
		group->node.credit_max =
			xs_knob_ns(group->rq, XS_KNOB_STALL_MS) * CREDIT_STALLS;
	}
}
