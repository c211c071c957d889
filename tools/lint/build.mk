# SPDX-License-Identifier: GPL-2.0-only OR MIT

.PHONY: lint format
lint: setup-lint
	@O='$(O)' tools/lint/run $(CHECKS) $(FILES)

format:
	@tools/lint/run reformat $(FILES)
