# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Set-up must end before anything compiles, so a target that needs it depends
# on one of these and builds in a sub-make.

SETUP_TARGETS := $(addprefix setup-,$(notdir $(wildcard tools/vm/needs/*)))

.PHONY: $(SETUP_TARGETS)
$(SETUP_TARGETS): setup-%:
	@tools/vm/setup $*
