// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* aclnnCrowd0 and so on, which all are vendor_operator(). */
#include "vendor.h"

DEFINE_OPERATORS("aclnnCrowd", CROWD_OPERATORS);
