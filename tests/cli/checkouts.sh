#!/bin/sh
# The tracefiles of runners with different checkouts add up, and a pattern means one thing.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

{ section /ci/1/src/a.c DA:1,1 DA:2,0 && section /ci/1/tests/t.c DA:1,1; } >1.info
{ section /ci/2/build/../src/./a.c DA:1,0 DA:2,1 && section /ci/2/tests/t.c DA:1,1; } >2.info
sed 's#/ci/1/#/ci/3/#' 1.info >3.info

merge --strict 1.info 3.info
expect_message '^covfold:   /ci/1 and /ci/3 have the same files$'
expect_message 'give each of the directories with --root'

merge --root /ci/1 --root /ci/2 --root /ci 1.info 2.info
expect_no_message warning
expect_sources src/a.c tests/t.c
expect_records DA a.c '1,1 2,1'
mv out.info relative.info
merge 1.info relative.info
expect_message '/ci/1 and the relative paths have the same files'

# Two copies within one input, and two projects that share one name, are no mistake.
cat 1.info 3.info >copies.info
merge copies.info copies.info
expect_no_message warning
{ section /other/src/a.c DA:1,1 && section /other/src/z.c DA:1,1; } >other.info
merge 1.info other.info
expect_no_message warning

merge --exclude '*/tests/*' relative.info
expect_sources src/a.c
merge --root /ci/1 --include '/ci/1/src/*' relative.info
expect_sources src/a.c

# lcov's own command line keeps lcov's rule.
use_links
expect_status 0 lcov -r relative.info '*/tests/*' -o out.info
expect_sources src/a.c tests/t.c
