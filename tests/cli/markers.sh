#!/bin/sh
# LCOV_EXCL markers remove what they cover, unless --no-markers is given.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.cc <<'END'
int may_throw(int x) { if (x > 9) throw x; return x; } // LCOV_EXCL_BR_LINE
int hidden(int x) { // LCOV_EXCL_LINE
	return x; }
int main(int n, char **) {
	n++; /* LCOV_EXCL_START */
	if (n > 5) n++;
	n++; /* LCOV_EXCL_STOP */
	n++; // NOT_LCOV_EXCL_LINE, LCOV_EXCL_LINES
	// LCOV_EXCL_BR_START
	if (n > 5) n++;
	// LCOV_EXCL_BR_STOP
	try { if (may_throw(n) > 5) n++; // LCOV_EXCL_EXCEPTION_BR_LINE
		may_throw(n); // LCOV_EXCL_EXCEPTION_BR_LINE
		may_throw(n);
	} catch (...) { } // LCOV_EXCL_LINE
	return 0; }
END
build_and_run app.cc

capture --branch-coverage .
expect_records DA app.cc '1,3 3,0 4,1 7,1 8,1 10,1 12,1 13,1 14,1 16,1'
expect_records FNDA app.cc '3,_Z9may_throwi 1,main'
expect_records BRDA app.cc '12,0,2,0 12,0,3,1 14,0,0,1 14,0,1,0'
grep -q '(2 of 4 branches)' stdout
expect_no_message warning
cp out.info unix.info

capture --branch-coverage --dialect full .
[ "$(grep -c '^BRDA:12,[ef]U0,' out.info)" = 2 ]
expect_records BRF app.cc 4

sed -i 's/$/\r/' app.cc
capture --branch-coverage .
cmp out.info unix.info
tr -d '\n' <app.cc >returns && mv returns app.cc
capture --branch-coverage .
cmp out.info unix.info

capture --no-markers .
expect_records DA app.cc '1,3 2,0 3,0 4,1 5,1 6,1 7,1 8,1 10,1 12,1 13,1 14,1 15,0 16,1'

# An open region excludes nothing, with a warning.
sed -i 's/LCOV_EXCL_STOP//' app.cc
capture .
expect_records DA app.cc '1,3 3,0 4,1 5,1 6,1 7,1 8,1 10,1 12,1 13,1 14,1 16,1'
expect_message 'app.cc:5: LCOV_EXCL_START without a STOP'

# Without the source, the counts are all kept.
rm app.cc
capture .
expect_records LF app.cc 14
expect_message 'warning: 1 source file cannot be read.*\[source\]'
expect_message 'app.cc: No such file'
capture --no-markers .
expect_no_message warning

# Markers work in a source of any name, in gcovr's spelling too, and each missing one is reported.
rm app.*
printf 'int f(int x)\n{\n\tif (x)\n\t\treturn 1; // GCOVR_EXCL_LINE\n\treturn 0; // LCOV_EXCL_LINE\n}\n' >part.def
printf '#include "part.def"\nint main(void) { return f(0); }\n' >app.c
build_and_run app.c
capture --strict .
expect_lines DA part.def '1 3'
rm part.def
capture .
expect_message 'part.def: No such file'
