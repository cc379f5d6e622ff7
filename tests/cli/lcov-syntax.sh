#!/bin/sh
# lcov's operations, in the syntax of 1.x and in that of 2.5.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

use_links
build_project
cd build

expect_status 0 lcov --version
expect_output '^lcov: LCOV version 2\.5-covfold$'
expect_status 0 covfold geninfo -version
expect_output '^geninfo: LCOV version 2\.5-'

expect_status 0 lcov -c -d . -o all.info --gcov-tool /no/gcov --compat-libtool --no-checksum -j
expect_text stdout <<'EOF'
Summary coverage rate:
  source files: 3
  lines.......: 100.0% (5 of 5 lines)
  functions...: 100.0% (3 of 3 functions)
Message summary:
  no messages were reported
EOF
expect_text stderr </dev/null
covfold capture -q . | cmp - all.info
for words in '-capture -directory . -out' '--CAP --directory=. --output-file' '-d -c . -j 2 -o' \
	'-c -d ../bui?d -j2 -o'; do
	set -f
	# shellcheck disable=SC2086
	lcov $words out.info
	set +f
	cmp out.info all.info
done
lcov -c -d . 2>/dev/null | cmp - all.info
geninfo . --output-filename out.info
cmp out.info all.info

lcov -d . --remove all.info '*/util.c' '*/src/*.h' -o out.info
expect_sources "$here/src/main.c"
lcov -r out.info -o out.info
expect_sources "$here/src/main.c"
lcov -e all.info '*/src/*.h' -o header.info --comment 'just the header'
[ "$(head -n 1 header.info)" = '#just the header' ]
lcov -a all.info -a header.info -o out.info
expect_records DA twice.h 1,4
lcov -o out.info -a all.info header.info header.info
expect_records DA twice.h 1,6
lcov all.info --intersect 'head*.info' -o out.info
expect_sources "$here/src/twice.h"
lcov all.info --subtract header.info -o out.info
expect_sources "$here/src/main.c" "$here/src/util.c"

expect_status 0 lcov --summary all.info -q -q
expect_text stdout </dev/null
expect_status 0 lcov -e all.info '*.c' nothing -o out.info --msg-log
expect_message "^lcov: WARNING: \(unused\) "
expect_output '^    unused: 1$'
cmp stderr out.msg
expect_status 3 lcov -a nothing.info -o out.info
expect_message '^lcov: ERROR: \(missing\) nothing.info: '

for program in lcov geninfo genhtml; do
	expect_status 0 "$program" --help
	expect_output '--output-'
done
expect_status 0 geninfo . -t unit --rc geninfo_adjust_testname=1 -o named.info
grep -q "^TN:unit__$(uname -s)_" named.info || fail 'the name of the test lacks the system'
expect_status 2 geninfo -o named.info
expect_message 'name a directory'
expect_status 2 lcov -a all.info --prune-tests --map-functions
expect_message 'either --prune-tests or --map-functions'
expect_status 2 lcov -l all.info --rc lcov_list_width=wide
expect_message 'lcov_list_width'

expect_status 2 lcov -c -z -d .
expect_message 'capture and --zerocounters cannot be combined'
expect_status 2 lcov -d .
expect_status 2 lcov --no -c -d .
expect_message 'ambiguous'
expect_status 2 lcov -c
expect_message '/sys/kernel/debug/gcov'
for flag in --to-package=x --criteria=x --version-script=x --diff=x; do
	expect_status 2 lcov -a all.info $flag
	expect_message '^lcov: ERROR: \(usage\) covfold does not support --[a-z-]*; [a-z]+ '
done

geninfo -q .
cp main.gcda.info out.info
expect_sources "$here/src/main.c"
covfold merge main.gcda.info util.gcda.info | cmp - all.info
geninfo -q --initial --exclude main.c .
[ "$(echo ./*.gcno.info)" = ./util.gcno.info ]

lcov -directory . -b . --zerocounters
[ "$(echo ./*.gc??)" = './main.gcno ./util.gcno' ]
expect_status 3 geninfo .
expect_message '^geninfo: ERROR: \(empty\) '
