#!/bin/sh
# The recipe for GNU parallel gives the bytes of one capture, or nothing.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

parallel --version 2>/dev/null | grep -q 'GNU parallel' || skip 'GNU parallel is not installed'
build_project
PATH=$(dirname "$COVFOLD"):$PATH
PARALLEL_HOME=$here
export PARALLEL_HOME

"$top_srcdir/contrib/farm/parallel.sh" 3 farm.info --exclude '/src/*.h' build
capture --exclude '/src/*.h' build
expect_sources "$here/src/main.c" "$here/src/util.c"
cmp farm.info out.info

keep_first_bytes 20 build/util.gcda
expect_status 3 "$top_srcdir/contrib/farm/parallel.sh" 3 farm.info build
cmp farm.info out.info
[ "$(echo farm.info*)" = farm.info ]
