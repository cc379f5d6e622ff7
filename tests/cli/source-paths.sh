#!/bin/sh
# The options that rename and select sources.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project

capture build
expect_sources "$here/src/main.c" "$here/src/twice.h" "$here/src/util.c"

capture --root . --include '/src/*.c' --exclude 'ma?n.c' build
expect_sources src/util.c
expect_no_message warning

# A pattern that another overshadows is still used.
capture --root src --exclude '/src/*.h' --exclude twice --exclude /nowhere --substitute s/zzz// build
expect_sources main.c util.c
expect_message "warning: 2 options had no effect \[unused\]"
expect_message "--exclude '/nowhere' is unused"
expect_status 3 covfold capture -o out.info --strict --exclude /nowhere build
expect_status 3 covfold capture -o out.info --include /nowhere build
expect_message 'every source is excluded'

# A pattern matches in a directory's name too, and the error says so.
expect_status 3 covfold capture -o out.info --substitute 's#/src/#/my.host/#' --exclude '*.h' build
expect_message 'error: .* every source is excluded \[empty\]'
expect_message 'note: a pattern may match anywhere in a path'
expect_no_message 'built with --coverage|--keep-going'
capture --ignore-errors empty --substitute 's#/src/#/my.host/#' --exclude '*.h' build
expect_message 'warning: 1 run found nothing \[empty\]'
expect_text out.info </dev/null

# Each substitution runs once, in order, and before the patterns.
# shellcheck disable=SC2016
capture --no-markers --substitute 's#/SRC/(\w+)#/src/$1/$1#i' --substitute "s|^$here|/w|" \
	--exclude /twice/ build
expect_sources /w/src/main/main.c /w/src/util/util.c

# Two names that become one are added up.
capture --no-markers --substitute 's#.*\.c$#all.c#' build
expect_records DA all.c '2,2 3,1 4,2 5,1'

expect_status 3 covfold capture -o out.info --no-external build
expect_message 'with --no-external, also name the source tree'
mkdir src-other
mv src/twice.h src-other
(cd build && rm ./*.gcda && compile -I../src-other ../src/util.c && link_and_run ./*.o)
capture --no-external build src
expect_sources "$here/src/main.c" "$here/src/util.c"
capture --no-external --root src build
expect_sources main.c util.c

# The sources move. Each option finds them again, and so their markers.
mkdir -p moved/build
mv src src-other moved
sed -i '4s|$| // LCOV_EXCL_LINE|' moved/src/util.c
for option in --base-directory=moved/build --source-directory=moved/build \
	"--substitute=s#^$here/#$here/moved/#"; do
	capture "$option" --root moved build
	expect_sources src-other/twice.h src/main.c src/util.c
	expect_records DA util.c 2,2
	expect_no_message warning
done
capture --substitute "s#^$here/##" --source-directory nowhere --source-directory moved build
expect_sources "$here/moved/src-other/twice.h" "$here/moved/src/main.c" "$here/moved/src/util.c"
expect_message "--source-directory 'nowhere' is unused"
