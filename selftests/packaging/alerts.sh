#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Prometheus accepts the example alert rules, and each fires when it should.
# systemd.sh checks their names against real metrics.

# shellcheck source=tools/vm/lib.sh
. tools/vm/lib.sh
. selftests/lib/tap.sh

tap_check "promtool accepts the rules" "$cache/promtool/promtool" check rules \
	--lint-fatal Documentation/examples/service/xsched-alerts.yml
tap_check "they fire when they should, and only then" \
	"$cache/promtool/promtool" test rules selftests/packaging/alerts.yml
tap_done
