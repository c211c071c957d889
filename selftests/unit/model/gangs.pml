/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The rules of kmod/core/gang/gang.h, for two jobs with a rank on each device,
 * or with RING for three jobs of which each pair shares one device.
 *
 * A job is any script of STEPS steps. In each, some of its ranks meet, in a
 * command or on the host; a command of one rank is a plain kernel. A host runs
 * ahead of its commands, and its peers may wait for it to have launched some.
 * No wait is counted: the scheduler sees only which ranks have work, and
 * changes whose turn it is at any moment. Time is left out, so a timeout may
 * come at once or as late as it likes, and any rank may be taken to work alone.
 * Each MUTANT_* macro breaks one rule.
 */

#ifndef RANKS
#define RANKS 2
#endif
#ifndef STEPS
#define STEPS 2
#endif
#ifndef SWITCHES
#define SWITCHES 2
#endif
/* How many jobs have any script. The others have one collective of all. */
#ifndef SCRIPTED
#define SCRIPTED 2
#endif
#define ALL ((1 << RANKS) - 1)

#ifdef RING
#define JOBS 3
#define DEVICES 3
#define DEVICE ((g + r) % 3)
/* The job that shares the device of this job's rank @n. */
#define NEIGHBOUR(n) jobs[(g + 2 - n) % 3]
#define IS_TAKEN(n) (NEIGHBOUR(n).occupies & (2 - n))
#define IS_ANY_TAKEN (IS_TAKEN(0) || IS_TAKEN(1))
#else
#define JOBS 2
#define DEVICES RANKS
#define DEVICE r
#define NEIGHBOUR(n) jobs[1 - g]
#define IS_TAKEN(n) (NEIGHBOUR(n).occupies & (1 << n))
#define IS_ANY_TAKEN (jobs[1 - g].occupies != 0)
#endif

typedef job {
	byte members[STEPS];
	bool on_host[STEPS];
	byte lead;		/* the steps of rank 0 that its peers wait for */
	byte arrived[STEPS];	/* the members that have reached a step */
	byte next[RANKS];	/* each host's step */
	byte flight[RANKS];	/* a bit for each launched, unfinished step */
	byte occupies;		/* the ranks with work in flight */
	byte held;		/* the ranks whose thread is in a launch */
	byte stuck;		/* the ranks that the gang runs on for */
	byte ended;		/* the ranks whose host has no step left */
};

job jobs[JOBS];
/* The jobs whose commands a device has, in order of arrival. */
chan line[DEVICES] = [2 * STEPS] of { byte };
byte turn = 1;
byte switches;

#define ME (1 << r)
#define JOB jobs[g]
#define STEP (JOB.next[r])
#define HAS_STEP (STEP < STEPS && (r == 0 || JOB.next[0] >= JOB.lead))
#define IS_MEMBER (JOB.members[STEP] & ME)
#define OLDEST ((JOB.flight[r] & 1) -> 0 : ((JOB.flight[r] & 2) -> 1 : 2))
#define HAS_ENDED(n) (jobs[n].ended == ALL && !jobs[n].occupies)

#ifdef TIMESLICED
#define IS_RUNNING (JOB.flight[r] != 0)
#else
#define IS_RUNNING (JOB.flight[r] != 0 && line[DEVICE]?[eval(g)])
#endif

#define IS_GRANTED (turn == g || (JOB.stuck && !(JOB.stuck & ME)))

#if defined(TIMESLICED) || defined(MUTANT_NO_EXCLUSION)
#define MAY_START true
#elif defined(MUTANT_OWN_DEVICE_ONLY)
#define MAY_START (!IS_TAKEN(r))
#else
#define MAY_START (!IS_ANY_TAKEN || !NEIGHBOUR(r).occupies)
#endif

#ifdef MUTANT_NO_APPEND
#define MAY_APPEND false
#else
#define MAY_APPEND ((JOB.occupies & ME) && (JOB.occupies | JOB.held) != ALL)
#endif

inline advance()
{
	JOB.next[r]++;
	JOB.ended = (STEP == STEPS -> JOB.ended | ME : JOB.ended)
}

proctype rank(byte g; byte r)
{
end:	do
	:: d_step {
		HAS_STEP && !IS_MEMBER;
		advance()
	}
	:: d_step {
		/* It waits for its commands, and then for its peers. */
		HAS_STEP && IS_MEMBER && JOB.on_host[STEP] && !JOB.flight[r] &&
		!(JOB.arrived[STEP] & ME);
		JOB.arrived[STEP] = JOB.arrived[STEP] | ME
	}
	:: d_step {
		HAS_STEP && IS_MEMBER && JOB.on_host[STEP] &&
		JOB.arrived[STEP] == JOB.members[STEP];
		advance()
	}
	:: d_step {
		/* It asks to launch. */
		HAS_STEP && IS_MEMBER && !JOB.on_host[STEP] && !(JOB.held & ME);
		JOB.held = JOB.held | ME
	}
	:: d_step {
		(JOB.held & ME) &&
		((IS_GRANTED && ((JOB.occupies & ME) || MAY_START)) ||
		 MAY_APPEND);
		JOB.held = JOB.held & ~ME;
		JOB.occupies = JOB.occupies | ME;
		JOB.flight[r] = JOB.flight[r] | (1 << STEP);
#ifndef TIMESLICED
		line[DEVICE]!g;
#endif
		advance()
	}
	:: d_step {
		/* Its oldest command starts. */
		IS_RUNNING && !(JOB.arrived[OLDEST] & ME);
		JOB.arrived[OLDEST] = JOB.arrived[OLDEST] | ME
	}
	:: d_step {
		/* That command ends, as all its members have started it. */
		IS_RUNNING && JOB.arrived[OLDEST] == JOB.members[OLDEST];
#ifndef TIMESLICED
		line[DEVICE]?_;
#endif
		JOB.flight[r] = JOB.flight[r] & (JOB.flight[r] - 1);
		if
		:: !JOB.flight[r] ->
			JOB.occupies = JOB.occupies & ~ME;
			JOB.stuck = (JOB.stuck & ME -> 0 : JOB.stuck)
		:: else
		fi
	}
	od
}

proctype gang(byte g)
{
end:	do
	:: d_step {
		/* Its turn begins. */
		turn != g && !HAS_ENDED(g) &&
		(switches < SWITCHES || HAS_ENDED(turn));
		switches = (switches < SWITCHES -> switches + 1 : switches);
		turn = g;
		JOB.stuck = 0
	}
#ifndef MUTANT_NO_RUN_ON
	:: d_step {
		/* It has not stopped in time. */
		turn != g && JOB.stuck != JOB.occupies;
		JOB.stuck = JOB.occupies
	}
#endif
	od
}

inline write_script()
{
	for (i : 0 .. STEPS - 1) {
		select (mask : 1 .. ALL);
		JOB.members[i] = mask;
		if
		:: mask & (mask - 1) -> JOB.on_host[i] = true
		:: JOB.lead == i && (mask & 1) -> JOB.lead++
		:: true
		fi
	}
}

init
{
	byte g, i, mask;

	atomic {
		for (g : 0 .. JOBS - 1) {
			if
			:: g < SCRIPTED -> write_script()
			:: else ->
				JOB.members[STEPS - 1] = ALL;
				for (i : 0 .. RANKS - 1) {
					JOB.next[i] = STEPS - 1
				}
			fi;
			for (i : 0 .. RANKS - 1) {
				run rank(g, i)
			}
			run gang(g)
		}
		mask = 0
	}

	timeout;
	for (g : 0 .. JOBS - 1) {
		if
		:: !HAS_ENDED(g) ->
			printf("violation: unfinished work\n");
			assert(false)
		:: else
		fi
	}
}
