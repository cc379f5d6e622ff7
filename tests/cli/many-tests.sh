#!/bin/sh
# A command that does not need the tests apart pays nothing for their number.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

awk 'BEGIN {
	for (test = 0; test < 2000; test++) {
		print "TN:t" test "\nSF:big.c"
		for (line = 1; line <= 200; line++)
			print "DA:" line * 32 "," (line == test + 1)
		print "end_of_record"
	}
}' >tests.info

expect_status 0 covfold summary --memory 16 -j1 tests.info
expect_output '200 of 200 lines'
expect_status 0 covfold merge --memory 16 -j1 --report csv:totals.csv tests.info
grep -q '^big.c,200,200' totals.csv
