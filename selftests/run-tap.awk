# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Judges the TAP of one program. Takes its exit status in "status", and in
# "fault" whatever else went wrong. Prints the passed, failed and skipped
# counts, then why the program itself failed if no case says so.

/^not ok( |$)/ { failed++ }
/^ok( |$)/ {
	if (toupper($0) ~ /# *(SKIP|XFAIL)/)
		skipped++
	else
		passed++
}
/^1\.\.[0-9]+( |$)/ {
	plans++
	planned = substr($1, 4) + 0
	skip_all = planned == 0 && toupper($0) ~ /# *SKIP/
}
/^Bail out!/ { bailed = 1 }

END {
	ran = passed + failed + skipped
	if (fault != "")
		why = fault
	else if (status == 124)
		why = "timed out"
	else if (status > 128)
		why = "killed by signal " (status - 128)
	else if (status != 0 && !failed)
		why = "exit status " status
	else if (bailed)
		why = "bailed out"
	else if (plans != 1)
		why = plans ? "several plans" : "no plan"
	else if (ran != planned)
		why = "planned " planned " cases and ran " ran
	else if (!ran && !skip_all)
		why = "no cases"

	if (why != "")
		failed++
	else if (skip_all)
		skipped++
	print passed + 0, failed + 0, skipped + 0, why
}
