#!/bin/sh
# Sources named through /proc/self/cwd are found with no rule.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

write_project
sed -i '2s|$| // LCOV_EXCL_LINE|' src/util.c
mkdir -p SOURCES/objects elsewhere
mv src SOURCES

# main.c has the name through /proc, and util.c has the directory, as under Bazel.
cd SOURCES
compile /proc/self/cwd/src/main.c -o objects/main.o
env PWD=/proc/self/cwd gcc --coverage -c ../SOURCES/src/util.c -o objects/util.o
gcc --coverage objects/*.o -o program
./program
GCOV_PREFIX=$here/COVERAGE/1 ./program
cd ../elsewhere

expect_found() {
	expect_sources "$here/SOURCES/src/main.c" "$here/SOURCES/src/twice.h" "$here/SOURCES/src/util.c"
	expect_records DA util.c 4,2
	expect_no_message warning
}

capture --build-directory ../SOURCES ../COVERAGE
expect_found
capture ../SOURCES/objects
expect_found
(cd ../SOURCES && capture -b /proc/self/cwd --no-external . && expect_found)

# A substitution sees the original name. If none matches that, they see the real one.
capture --no-markers --substitute 's#^/proc/self/cwd/#/repo/#' --build-directory ../SOURCES ../COVERAGE
expect_sources /SOURCES/src/twice.h /SOURCES/src/util.c /repo/src/main.c
capture --no-markers --substitute "s#^$here/SOURCES/##" --build-directory ../SOURCES ../COVERAGE
expect_sources src/main.c src/twice.h src/util.c

# The tree has moved since it was built.
mv ../SOURCES ../MOVED
capture --build-directory ../MOVED --include main.c ../COVERAGE
expect_sources "$here/MOVED/src/main.c"
