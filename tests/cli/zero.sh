#!/bin/sh
# zero deletes counts files and nothing else.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
mkdir build/deeper other
cp build/main.gcda build/deeper/
cp build/main.gcda other/
ln -s ../other/main.gcda build/link.gcda

expect_status 0 covfold zero --no-recursion build
expect_message 'deleted 2 counts files'
expect_status 0 covfold zero build
find . -name '*.gc??' | sort >left
printf './%s\n' build/link.gcda build/main.gcno build/util.gcno other/main.gcda | expect_text left
expect_status 3 covfold zero nowhere
expect_status 2 covfold zero
