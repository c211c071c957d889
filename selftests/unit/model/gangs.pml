/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The rules of kmod/core/gang/gang.h, for two jobs with a rank on each device.
 *
 * A job is any script of STEPS steps. In each, some of its ranks meet, in a
 * command or on the host; a command of one rank is a plain kernel. The
 * scheduler sees only which ranks have a command in flight, and changes whose
 * turn it is at any moment. Time is left out: a timeout may come at once,
 * or as late as it likes. Each MUTANT_* macro breaks one rule.
 */

#ifndef RANKS
#define RANKS 2
#endif
#ifndef STEPS
#define STEPS 2
#endif
#ifndef SWITCHES
#define SWITCHES 3
#endif
#define ALL ((1 << RANKS) - 1)
#define NOBODY 2

typedef job {
	byte members[STEPS];
	bool on_host[STEPS];
	byte arrived[STEPS];	/* the members that have reached a step */
	byte next[RANKS];	/* each rank's step */
	byte in_flight;		/* ranks, as are the next two */
	byte ended;
	byte stuck;		/* not 0 while the gang runs on */
};

job jobs[2];
byte head[RANKS] = NOBODY;	/* whose command is first on each device */
byte turn;
byte switches;

#define ME (1 << r)
#define STEP (jobs[g].next[r])

#ifdef TIMESLICED
#define IS_RUNNING true
#else
#define IS_RUNNING (head[r] == g)
#endif

#define IS_GRANTED (turn == g || (jobs[g].stuck && !(jobs[g].stuck & ME)))

#if defined(TIMESLICED) || defined(MUTANT_NO_EXCLUSION)
#define IS_BARRED false
#elif defined(MUTANT_OWN_DEVICE_ONLY)
#define IS_BARRED (jobs[1 - g].in_flight & ME)
#else
#define IS_BARRED (jobs[1 - g].in_flight != 0)
#endif

inline advance()
{
	jobs[g].next[r]++;
	if
	:: STEP == STEPS -> jobs[g].ended = jobs[g].ended | ME
	:: else
	fi
}

proctype rank(byte g; byte r)
{
end:	do
	:: d_step {
		STEP < STEPS && !(jobs[g].members[STEP] & ME);
		advance()
	}
	:: d_step {
		STEP < STEPS && (jobs[g].members[STEP] & ME) &&
		!(jobs[g].arrived[STEP] & ME) &&
		(jobs[g].on_host[STEP] ||
		 ((jobs[g].in_flight & ME) && IS_RUNNING));
		jobs[g].arrived[STEP] = jobs[g].arrived[STEP] | ME
	}
	:: d_step {
		/* It launches. */
		STEP < STEPS && (jobs[g].members[STEP] & ME) &&
		!jobs[g].on_host[STEP] && !(jobs[g].in_flight & ME) &&
		IS_GRANTED && !IS_BARRED;
		jobs[g].in_flight = jobs[g].in_flight | ME;
		head[r] = (head[r] == NOBODY -> g : head[r])
	}
	:: d_step {
		/* All have met. */
		STEP < STEPS && (jobs[g].members[STEP] & ME) &&
		jobs[g].arrived[STEP] == jobs[g].members[STEP];
		if
		:: jobs[g].in_flight & ME ->
			head[r] = (jobs[1 - g].in_flight & ME -> 1 - g : NOBODY)
		:: else
		fi;
		jobs[g].in_flight = jobs[g].in_flight & ~ME;
		jobs[g].stuck = (jobs[g].stuck & ME -> 0 : jobs[g].stuck);
		advance()
	}
	od
}

proctype scheduler()
{
end:	do
	:: d_step {
		jobs[1 - turn].ended != ALL &&
		(switches < SWITCHES || jobs[turn].ended == ALL);
		switches = (switches < SWITCHES -> switches + 1 : switches);
		turn = 1 - turn;
		jobs[turn].stuck = 0
	}
#ifndef MUTANT_NO_RUN_ON
	:: d_step {
		/* The gang that must stop has not done so in time. */
		jobs[1 - turn].stuck != jobs[1 - turn].in_flight;
		jobs[1 - turn].stuck = jobs[1 - turn].in_flight
	}
#endif
	od
}

init
{
	byte g, i, mask;

	atomic {
		for (g : 0 .. 1) {
			for (i : 0 .. STEPS - 1) {
				mask = ALL;
#ifdef SECOND_JOB_PLAIN
				if
				:: g == 1 -> goto chosen
				:: else
				fi;
#endif
				select (mask : 1 .. ALL);
				if
				:: mask & (mask - 1) -> jobs[g].on_host[i] = true
				:: true
				fi;
chosen:				jobs[g].members[i] = mask
			}
			for (i : 0 .. RANKS - 1) {
				run rank(g, i)
			}
		}
		mask = 0;
		run scheduler()
	}

	timeout;
	if
	:: jobs[0].ended != ALL || jobs[1].ended != ALL ->
		printf("violation: unfinished work\n");
		assert(false)
	:: else
	fi
}
