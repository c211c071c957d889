/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The doorbell, grant and wait handshake of uapi/xsched.h, between the kernel
 * and two clients that have one queue each.
 *
 * A store to a control page stays in a store buffer until its writer issues a
 * barrier or unlocks, or until chance drains it. Each MUTANT_* macro breaks
 * one rule of the protocol, which the checks must then notice.
 */

#define URGENT 0
#define BACKGROUND 1

#ifndef URGENT_JOBS
#define URGENT_JOBS 1
#endif
#ifndef BACKGROUND_JOBS
#define BACKGROUND_JOBS 2
#endif
#define JOBS(q) (q == URGENT -> URGENT_JOBS : BACKGROUND_JOBS)

#define RUN 1
#define STALL 2
#define LINGER 4

mtype = { IDLE, WAITING, GRANTED, DRAINING, STALLED };

/* A word of a control page. */
typedef word {
	byte written;	/* what its writer sees */
	byte visible;	/* what everyone else sees */
};

word flags[2];
word inflight[2];

/* The kernel, under its lock. */
bool kernel_locked;
mtype state[2] = IDLE;
byte known_submitted[2];
byte known_completed[2];
bool changed[2];	/* the sequence number rises on unlocking */
bool news[2];		/* it differs from the last that a wait returned */

/* The library, under the mutex of each queue. */
bool queue_locked[2];
byte submitted[2];
byte launched[2];
byte completed[2];
bool ring_due[2];	/* a doorbell is on its way, outside the mutex */
bool put_off[2];	/* it has run out of work, and has not said so */

/* The urgent queue's work cannot finish before the background's first job. */
bool inverted;

#define ON_DEVICE(q) (launched[q] > completed[q])
#define BLOCKED(q) (q == URGENT && inverted && completed[BACKGROUND] == 0)
#define BUSY(q) (known_submitted[q] > known_completed[q])
#define WANTS(q) (state[q] == GRANTED || (state[q] != STALLED && BUSY(q)))
#define HOLDS(q) (state[q] == GRANTED || state[q] == DRAINING)
#define KEPT_OUT(q) (state[q] == WAITING || state[q] == DRAINING)

inline barrier(w)
{
	w.visible = w.written
}

/* Comes before each load of a word that another CPU writes. */
inline maybe_drain(w)
{
	if
	:: w.visible != w.written -> w.visible = w.written
	:: true
	fi
}

inline lock(locked)
{
	!locked -> locked = true
}

#include "kernel.pml"
#include "library.pml"

/* Work is never on the device unless the kernel counts its queue as there. */
#define UNSEEN(q) (ON_DEVICE(q) && (state[q] == IDLE || state[q] == WAITING))

/* A queue is never left draining once nobody has anything more to report. */
#define LOST_DRAIN(q) (state[q] == DRAINING && !ON_DEVICE(q) && \
		       !kernel_locked && !queue_locked[q] && !ring_due[q])

/* The tick that ends any lingering is left out: it would hide a lost wake-up. */
#define FINISHED(q) (completed[q] == JOBS(q) && \
		     (state[q] == IDLE || (flags[q].visible & LINGER)))

init {
	atomic {
#ifdef INVERTED
		inverted = true;
#endif
		run submitter(URGENT);
		run completer(URGENT);
		run helper(URGENT);
		run submitter(BACKGROUND);
		run completer(BACKGROUND);
		run helper(BACKGROUND);
		run timer()
	}

	atomic {
		if
		:: UNSEEN(URGENT) || UNSEEN(BACKGROUND) ->
			printf("violation: unseen work\n");
			assert(false)
		:: LOST_DRAIN(URGENT) || LOST_DRAIN(BACKGROUND) ->
			printf("violation: lost drain\n");
			assert(false)
		:: timeout && !(FINISHED(URGENT) && FINISHED(BACKGROUND)) ->
			/* A deadlock, or a lost wake-up. */
			printf("violation: unfinished work\n");
			assert(false)
		:: timeout && FINISHED(URGENT) && FINISHED(BACKGROUND)
		fi
	}
}
