#!/bin/sh
# The demo captures its example.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need g++
"$top_srcdir/contrib/demo/run" "$COVFOLD" demo >log
cp demo/demo.info out.info
expect_sources inventory.cc inventory.h main.cc
grep -q 'FNDA:0,_ZN9Inventory11discontinue' out.info
grep -q '^  branches' log
