/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Shows a test what the layer tells the engine.
 */
#ifndef SELFTESTS_VULKAN_SPY_H
#define SELFTESTS_VULKAN_SPY_H

#include "lib/shim/vulkan/vulkan.h"

/**
 * struct spy - what the layer has done; a test may zero it
 * @wholes: how many submissions it has passed on whole
 * @pieces: how many pieces it has submitted, not counting empty probes
 * @fractions: how many of the pieces were smaller than their step
 * @reason: its last reason for not cutting
 * @queue: the queue of its last submission
 */
struct spy {
	unsigned int wholes;
	unsigned int pieces;
	unsigned int fractions;
	enum xsched_whole reason;
	struct xvk_queue *queue;
};

extern struct spy spy;

#endif /* SELFTESTS_VULKAN_SPY_H */
