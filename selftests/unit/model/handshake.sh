#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Search every state of the handshake's model with spin, then check that the
# search notices each broken rule.

# shellcheck source=selftests/unit/model/lib.sh
. selftests/unit/model/lib.sh

model=$PWD/selftests/unit/model/handshake.pml

tap_check "every run ends, with all work done" clean -DNP -l
holds "two preemptions, stale doorbells" -DURGENT_JOBS=2 -DLATE_DOORBELL
holds "one batch in flight" -DDEPTH=1 -DURGENT_JOBS=2
holds "the watchdog gives up on a slow queue" -DSLOW_HOLDER -DLATE_DOORBELL
holds "urgent work waits for held work" -DINVERTED -DSLOW_HOLDER
holds "an idle queue takes the device back" -DCOMEBACK
holds "queues linger" -DLINGERING -DURGENT_JOBS=2

mutant NO_LAUNCH_BARRIER "unseen work"
mutant NO_REVOKE_BARRIER "unseen work"
mutant NO_COMPLETE_BARRIER "lost drain" -DDEPTH=1
mutant NO_WITHDRAW_BARRIER "lost drain" -DURGENT_JOBS=2
mutant NO_WITHDRAW_DOORBELL "lost drain"
mutant WAIT_WITHOUT_SEQUENCE "unfinished work"
mutant DOORBELL_ANSWER_IGNORED "unfinished work"
mutant LAST_DOORBELL_WINS "unfinished work" -DLATE_DOORBELL
mutant LINGER_ENDS_SILENTLY "unfinished work" -DLINGERING
mutant NO_WATCHDOG "unfinished work" -DINVERTED

tap_done
