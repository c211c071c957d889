/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The kernel's side of the handshake, with the hpf policy. Steps that touch no
 * control page are merged, since the lock hides them.
 */

#define MAX(a, b) (a > b -> a : b)

inline kernel_unlock()
{
	d_step {
		barrier(flags[URGENT]);
		barrier(flags[BACKGROUND]);
		news[URGENT] = news[URGENT] || changed[URGENT];
		news[BACKGROUND] = news[BACKGROUND] || changed[BACKGROUND];
		changed[URGENT] = false;
		changed[BACKGROUND] = false;
		kernel_locked = false
	}
}

inline revoke(r)
{
	atomic {
		changed[r] = changed[r] || flags[r].written;
		flags[r].written = 0;
#ifndef MUTANT_NO_REVOKE_BARRIER
		barrier(flags[r])
#endif
	}
	atomic {
		maybe_drain(inflight[r]);
		if
		:: !BUSY(r) -> state[r] = IDLE
		:: BUSY(r) && inflight[r].visible -> state[r] = DRAINING
		:: else -> state[r] = WAITING
		fi
	}
}

inline grant(g)
{
	d_step {
		state[g] = GRANTED;
		flags[g].written = RUN;
		changed[g] = true
	}
}

inline end_linger(e, other)
{
	if
	:: KEPT_OUT(other) && (flags[e].written & LINGER) ->
		flags[e].written = flags[e].written & ~LINGER;
#ifndef MUTANT_LINGER_ENDS_SILENTLY
		changed[e] = true
#endif
	:: else
	fi
}

/* With LINGERING, each queue always asks to linger. */
inline follow_linger(ringing)
{
	d_step {
		end_linger(URGENT, BACKGROUND);
		end_linger(BACKGROUND, URGENT);
		if
		:: state[ringing] == GRANTED && !KEPT_OUT(1 - ringing) ->
			flags[ringing].written = flags[ringing].written | LINGER
		:: else
		fi
	}
}

inline schedule()
{
	if
	:: WANTS(URGENT) && state[BACKGROUND] == GRANTED -> revoke(BACKGROUND)
	:: else
	fi;
	if
	:: WANTS(URGENT) && state[URGENT] != GRANTED -> grant(URGENT)
	:: !WANTS(URGENT) && WANTS(BACKGROUND) &&
	   state[BACKGROUND] != GRANTED -> grant(BACKGROUND)
	:: else
	fi
}

inline doorbell(q, s, c)
{
	atomic {
		lock(kernel_locked);
		/* A thread sees its own stores, inside the kernel too. */
		if
		:: mine -> barrier(inflight[q])
		:: else -> maybe_drain(inflight[q])
		fi;
		was_busy = BUSY(q);
		progressed = c > known_completed[q];
#ifdef MUTANT_LAST_DOORBELL_WINS
		known_submitted[q] = s;
#else
		known_submitted[q] = MAX(s, known_submitted[q]);
#endif
		known_completed[q] = MAX(c, known_completed[q]);

		if
		:: state[q] == STALLED && (progressed || !inflight[q].visible) ->
			/* It competes again, and may lose its grant below. */
			flags[q].written = RUN;
			state[q] = GRANTED;
			changed[q] = true
		:: else
		fi;
		progressed = false;
		if
		:: !BUSY(q) && state[q] != GRANTED -> state[q] = IDLE
		:: BUSY(q) && state[q] == IDLE -> state[q] = WAITING
		:: BUSY(q) && state[q] == DRAINING && !inflight[q].visible ->
			state[q] = WAITING
		:: else
		fi
	}

	/* A queue that goes idle may be given its grace time, or not. */
	if
	:: was_busy && !BUSY(q) && state[q] == GRANTED -> revoke(q)
	:: true
	fi;
	schedule();
#ifdef LINGERING
	follow_linger(q);
#endif

	atomic {
		/* From or to idle, the caller has the answer. */
		changed[q] = changed[q] && was_busy == BUSY(q);
		was_busy = false;
		kernel_unlock()
	}
}

#define IN_GRACE(q) (state[q] == GRANTED && !BUSY(q))
#define MAY_STALL(q) (HOLDS(q) && BUSY(q) && \
		      (KEPT_OUT(URGENT) || KEPT_OUT(BACKGROUND)))

inline stall(t)
{
	state[t] = STALLED;
	flags[t].written = RUN | STALL;
	changed[t] = true
}

/*
 * Grace ends at any moment. The watchdog is relied on only where work really
 * cannot finish, so that it hides no lost wake-up. With SLOW_HOLDER it may also
 * give up, once, on a queue that is merely slow. With COMEBACK, the urgent
 * queue may once be given grace while it is idle.
 */
proctype timer()
{
	bit q;
#ifdef SLOW_HOLDER
	bool slow = true;
#else
	bool slow = false;
#endif
#ifdef COMEBACK
	bool comeback = true;
#endif

	do
	:: if
	   :: atomic {
		!kernel_locked && (IN_GRACE(URGENT) || IN_GRACE(BACKGROUND)) ->
		kernel_locked = true;
		q = (IN_GRACE(URGENT) -> URGENT : BACKGROUND)
	      }
	      revoke(q)
#ifdef COMEBACK
	   :: d_step {
		!kernel_locked && comeback && state[URGENT] == IDLE ->
		comeback = false;
		kernel_locked = true
	      }
	      if
	      :: state[BACKGROUND] == GRANTED -> revoke(BACKGROUND)
	      :: else
	      fi;
	      grant(URGENT)
#endif
#ifndef MUTANT_NO_WATCHDOG
	   :: d_step {
		!kernel_locked && MAY_STALL(URGENT) && ON_DEVICE(URGENT) &&
		BLOCKED(URGENT) ->
		kernel_locked = true;
		stall(URGENT)
	      }
#endif
	   :: atomic {
		!kernel_locked && slow &&
		(MAY_STALL(URGENT) || MAY_STALL(BACKGROUND)) ->
		slow = false;
		if
		:: MAY_STALL(URGENT) -> stall(URGENT)
		:: MAY_STALL(BACKGROUND) -> stall(BACKGROUND)
		:: true
		fi;
		kernel_locked = true
	      }
	   fi;
	   schedule();
	   atomic {
		q = 0;
		kernel_unlock()
	   }
	od
}
