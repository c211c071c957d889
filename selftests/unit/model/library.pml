/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The client's side of the handshake: three threads for each queue, which
 * decide under the queue's mutex.
 */

#ifndef DEPTH
#define DEPTH 2
#endif

/* The locals of the inlines; zero when unused, so that states merge. */
#define THREAD_LOCALS bool mine = true, was_busy, progressed, ring

#define LINGERS(q) (flags[q].visible & LINGER)
#define MUST_RING(q) ((completed[q] == submitted[q] && !LINGERS(q)) || \
		      (flags[q].visible & STALL) || \
		      (!inflight[q].written && !(flags[q].visible & RUN)))

inline queue_unlock(q)
{
	d_step {
		barrier(inflight[q]);
		queue_locked[q] = false
	}
}

inline ring_if_due(q)
{
	if
	:: d_step { ring -> ring = false }
	   doorbell(q, submitted[q], completed[q])
	:: else
	fi
}

inline withdraw(q)
{
	d_step {
		inflight[q].written--;
#ifndef MUTANT_NO_WITHDRAW_BARRIER
		barrier(inflight[q])
#endif
	}
#ifndef MUTANT_NO_WITHDRAW_DOORBELL
	atomic {
		maybe_drain(flags[q]);
		ring = MUST_RING(q)
	}
	ring_if_due(q)
#endif
}

inline try_launch(q)
{
	do
	:: launched[q] == submitted[q] || inflight[q].written == DEPTH -> break
	/* A client may look before it tries, but need not. */
	:: !(flags[q].visible & RUN) -> break
	:: d_step {
		launched[q] < submitted[q] && inflight[q].written < DEPTH ->
		inflight[q].written++;
#ifndef MUTANT_NO_LAUNCH_BARRIER
		barrier(inflight[q])
#endif
	   }
	   atomic {
		maybe_drain(flags[q]);
		if
		:: flags[q].visible & RUN -> launched[q]++
		:: else -> ring = true
		fi
	   }
	   if
	   :: d_step { ring -> ring = false }
	      withdraw(q);
	      break
	   :: else
	   fi
	od
}

proctype submitter(bit q)
{
	THREAD_LOCALS;

	do
	:: d_step {
		!queue_locked[q] && submitted[q] < JOBS(q) ->
		queue_locked[q] = true;
		ring = submitted[q] == completed[q] && !put_off[q];
		put_off[q] = false;
		submitted[q]++
	   }
	   ring_if_due(q);
#ifndef MUTANT_DOORBELL_ANSWER_IGNORED
	   try_launch(q);
#endif
	   queue_unlock(q)
	od
}

/*
 * With LATE_DOORBELL this thread rings after it has dropped the mutex, so that
 * its counts may be stale and overtaken by those of another thread.
 */
proctype completer(bit q)
{
	THREAD_LOCALS;
	byte late_submitted, late_completed;

	do
	:: d_step {
		!queue_locked[q] && ON_DEVICE(q) && !BLOCKED(q) ->
		queue_locked[q] = true;
		completed[q]++;
		inflight[q].written--;
#ifndef MUTANT_NO_COMPLETE_BARRIER
		barrier(inflight[q])
#endif
	   }
	   atomic {
		maybe_drain(flags[q]);
#ifdef LATE_DOORBELL
		ring_due[q] = MUST_RING(q);
		late_submitted = (ring_due[q] -> submitted[q] : 0);
		late_completed = (ring_due[q] -> completed[q] : 0)
#else
		ring = MUST_RING(q);
		put_off[q] = !ring && completed[q] == submitted[q]
#endif
	   }
	   ring_if_due(q);
	   try_launch(q);
	   queue_unlock(q);
#ifdef LATE_DOORBELL
	   if
	   :: d_step { ring_due[q] -> mine = false }
	      doorbell(q, late_submitted, late_completed);
	      d_step {
		mine = true;
		ring_due[q] = false;
		late_submitted = 0;
		late_completed = 0
	      }
	   :: else
	   fi
#endif
	od
}

proctype helper(bit q)
{
	THREAD_LOCALS;

	do
	::
#ifdef MUTANT_WAIT_WITHOUT_SEQUENCE
	   /* It sleeps until the next change, whatever it has missed. */
	   news[q] = false;
#endif
	   atomic { news[q] -> news[q] = false }
	   d_step {
		lock(queue_locked[q]);
		ring = put_off[q] && !LINGERS(q);
		put_off[q] = put_off[q] && !ring
	   }
#ifdef LINGERING
	   ring_if_due(q);
#endif
	   try_launch(q);
	   queue_unlock(q)
	od
}
