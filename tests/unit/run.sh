#!/bin/sh
# Runs the check suites, or says why not.
if [ ! -x tests/unit/suites ]; then
	echo "skipped: the check library was not found by configure"
	exit 77
fi
exec tests/unit/suites
