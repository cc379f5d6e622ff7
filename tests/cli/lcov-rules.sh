#!/bin/sh
# What lcov's command line does otherwise than covfold's own.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

use_links
section a.c BRDA:1,0,0,1 BRDA:1,0,1,0 BRDA:1,0,0,0 BRDA:1,0,1,1 DA:1,1,abc DA:2,0 DA:3,1 >in.info

lcov -a in.info -o out.info
expect_records BRDA a.c ''
expect_records DA a.c '1,1 2,0 3,1'
lcov -a in.info -o out.info --branch-coverage
expect_records BRDA a.c '1,0,0,1 1,0,1,0 1,1,0,0 1,1,1,1'

expect_status 0 lcov --summary in.info --fail-under-lines 66.6
expect_status 1 lcov --summary in.info --fail-under-lines 66.7
expect_output '^  top: "Failed .line. coverage criteria: 0.6667 < 0.6670"$'
expect_status 1 lcov -a in.info -o out.info --fail-under-branches 1
expect_output 'No branches found'
expect_status 0 lcov --summary in.info --fail-under-branches 0
expect_status 0 lcov --list in.info --fail-under-lines 99

if covfold summary --checksum in.info 2>&1 | grep -q libmd; then
	skip 'covfold was built without libmd'
fi
printf 'one\n\nthree\n' >a.c
expect_status 3 lcov --summary in.info --checksum
expect_message '\(version\) a.c:1: the checksum is abc in in.info but .* in the source'
sed -i 's/,abc//' in.info
lcov -a in.info --checksum -o out.info
grep -x 'DA:2,0,1B2M2Y8AsgTpgAmY7PhCfg' out.info # the MD5 of nothing
