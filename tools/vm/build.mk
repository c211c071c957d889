# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Set-up must end before anything compiles, so a target that needs it depends
# on one of these and builds in a sub-make.

SETUP_TARGETS := setup-opencl setup-demo setup-test setup-lint

.PHONY: $(SETUP_TARGETS)
$(SETUP_TARGETS): setup-%:
	@tools/vm/setup $*
