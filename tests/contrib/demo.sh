#!/bin/sh
# The demo ends in the report of its example.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need g++
"$top_srcdir/contrib/demo/run" "$COVFOLD" demo >log
grep '^inventory.cc:[0-9]*: Inventory::discontinue(.*) was never called' log
grep -q discontinue demo/report/inventory.cc.gcov.html
grep -q inventory.h demo/report/index.html
