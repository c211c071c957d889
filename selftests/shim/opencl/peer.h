/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A peer's standard input is a socket. It sends a byte once it has a queue,
 * and another for each order that it has carried out.
 */
#ifndef SELFTESTS_OPENCL_PEER_H
#define SELFTESTS_OPENCL_PEER_H

enum peer_order {
	PEER_PING,
	/* Run one command to its end. */
	PEER_RUN,
	/* Enqueue a command that runs until PEER_VACATE. */
	PEER_OCCUPY,
	PEER_VACATE,
	/* Answer, and then keep the device busy for ever. */
	PEER_STREAM,
	/* Leave a child that answers once its parent is dead. */
	PEER_FORK,
	/* Become a program that knows no OpenCL, and answers any order. */
	PEER_EXEC,
};

#endif /* SELFTESTS_OPENCL_PEER_H */
