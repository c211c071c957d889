# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Checks a shim's table against a vendor's header, and prints what is wrong.
# The input is split at semicolons, and has, in any order:
#
#   the preprocessed header
#   @wrapped | NAME | PARAMETERS | HANDLER, ARGUMENTS    from the table
#   @used | NAME                                         likewise
#   @excused | NAME | REASON    not wrapped, or not in the header
#
# The variable "stream" matches a parameter that is a stream, and "work" the
# name of any other function that must be wrapped.

BEGIN { RS = ";" }

function wrong(name, what) {
	print name ": " what
	failed = 1
}

# How a parameter is passed.
function kind(parameter) {
	if (parameter ~ /\*/)
		return "word"
	if (parameter ~ /dim3/)
		return "dim3"
	if (parameter ~ /[Pp]itched/)
		return "pitched"
	if (parameter ~ /[Ee]xtent/)
		return "extent"
	if (parameter ~ /float|double/)
		return "float"
	return parameter ~ /^ *(void)? *$/ ? "none" : "word"
}

function expect(name, text) {
	if (!index(arguments[name], text))
		wrong(name, "its arguments lack " text)
}

function compare(name, declared,    ours, theirs, count, i, streams) {
	count = split(declared ? declared : "void", theirs, ",")
	if (split(wrapped[name], ours, ",") != count)
		return wrong(name, "takes " count " parameters")
	for (i = 1; i <= count; i++) {
		if (kind(ours[i]) != kind(theirs[i]))
			wrong(name, "parameter " i " is " theirs[i])
		if (theirs[i] ~ stream && !streams++)
			expect(name, "STREAM(a" i ")")
		if (theirs[i] ~ /hSignalEvent/)
			expect(name, "EVENTS(a" i ",")
		if (theirs[i] ~ /numWaitEvents/)
			expect(name, ",a" i ",a" (i + 1) ")")
	}
}

{ gsub(/[\n\t]/, " ") }

/^ *@/ {
	gsub(/[ "]/, "")
	split($0, field, "|")
	if (field[1] == "@wrapped") {
		wrapped[field[2]] = field[3]
		arguments[field[2]] = field[4]
	} else if (field[1] == "@used") {
		used[field[2]]
	} else if (field[3]) {
		excused[field[2]]
	}
	next
}

!/typedef/ && match($0, /[A-Za-z0-9_]+ *\([^()]*\) *$/) {
	split(substr($0, RSTART), field, / *[()]/)
	header[field[1]] = field[2]
}

END {
	for (name in wrapped) {
		# A twin or a C++ name is checked against the plain function.
		plain = name ~ /^_Z/ ? substr(name, 5, substr(name, 3, 2)) : name
		if (!(plain in header))
			sub(/_spt$/, "", plain)
		if (plain in header)
			compare(name, header[plain])
		else if (!(plain in excused))
			wrong(name, "not in the header")
	}
	for (name in used)
		if (!(name in header) && !(name in excused))
			wrong(name, "not in the header")
	for (name in header)
		if ((header[name] ~ stream || name ~ work) &&
		    !(name in wrapped) && !(name in excused))
			wrong(name, "neither wrapped nor excused")
	for (name in excused)
		if ((name in header) ? name in wrapped : \
		    !(name in wrapped || name in used))
			wrong(name, "needs no excuse")
	exit failed
}
