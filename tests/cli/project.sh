#!/bin/sh
# --project chooses the root and the sources, and a build is an input wherever a tracefile is.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# outside/lib.h is not the project's, and build/_deps/dep.c lies in a separate build directory.
mkdir -p outside top/build/_deps
echo 'static inline int lib(void) { return 0; }' >outside/lib.h
cd top
write_project
ln -s . src/alias
printf '#include "lib.h"\n#include "alias/twice.h"\nint more(void) { return lib() + twice(1); }\n' >src/more.c
echo 'int dep(void) { return 0; }' >build/_deps/dep.c
echo 'int idle(void) { return 0; }' >src/idle.c
: >build/CMakeCache.txt
(cd build && build_and_run -I"$here/outside" ../src/main.c ../src/util.c ../src/more.c _deps/dep.c &&
	compile ../src/idle.c)

capture build
expect_message 'warning: 1 source is counted under two names'
expect_message "src/alias/twice.h: it is the same file as $here/top/src/twice.h"
capture --strict --project build
expect_no_message 'warning|note'
expect_sources src/idle.c src/main.c src/more.c src/twice.h src/util.c
expect_records DA twice.h '1,2'
cp out.info project.info

# Flags and keys override its parts.
capture --project --no-all --external build
expect_sources "$here/outside/lib.h" build/_deps/dep.c src/main.c src/more.c src/twice.h src/util.c
capture --project --root src --exclude '*/src/m*' build
expect_sources idle.c twice.h util.c
expect_status 0 covfold summary build
expect_output 'branches'
expect_status 0 covfold summary --no-source-level build
[ "$(grep -c branches stdout)" = 0 ]

# The root: .covfold.yaml, then the repository, then what is above the build and its sources.
(cd / && covfold capture -q --project -o - "$here/top/build") | cmp - project.info
mkdir "$here/.git"
capture --project --include .h build
expect_sources outside/lib.h top/src/twice.h
: >.covfold.yaml
capture --project build
cmp out.info project.info
rm -r .covfold.yaml "$here/.git"

# Every reader gives for the build what it gives for the build's tracefile.
for command in summary list 'gate --fail-under-lines 10'; do
	# shellcheck disable=SC2086
	covfold $command --no-branch-coverage project.info >expected
	# shellcheck disable=SC2086
	covfold $command --no-branch-coverage build | cmp - expected
done
expect_status 0 covfold summary build
expect_output '5 of 7 lines'
expect_status 0 covfold summary build/util.gcda
expect_output '3 of 3 lines'

# Builds and tracefiles mix. A directory that holds nothing is an error, as it always was.
section "$here/top/src/idle.c" DA:1,1 >idle.info
expect_status 0 covfold summary build idle.info
expect_output '6 of 7 lines'
mkdir empty
for other in build idle.info; do
	expect_status 3 covfold summary empty $other
	expect_message 'empty: the directory holds no .info'
done

# The first errors that a newcomer meets name the next step.
expect_status 3 covfold show empty
expect_message 'compile and link with --coverage, then run the tests'
expect_no_message 'keep-going'
expect_status 3 covfold merge build
expect_message "'covfold capture' makes one of a build"
expect_status 0 covfold summary build
expect_no_message 'nothing has run'
cp -r build unrun
find unrun -name '*.gcda' -delete
expect_status 0 covfold summary unrun
expect_message 'nothing has run; run the tests first'
rm -r unrun

# A tracefile that is kept in a build directory does not take the build's place.
cp idle.info build
expect_status 0 covfold summary --strict build
expect_output '5 of 7 lines'

# Only merge looks for tracefiles there. A manual is none.
printf 'This is app.info, produced by makeinfo.\n' >build/app.info
expect_status 0 covfold merge build
expect_message '1 of 1 line'

# A config file's keys for builds leave tracefiles alone.
printf 'no-external: true\nsource-level: true\n' >.covfold.yaml
section /elsewhere/a.cc DA:1,1 BRDA:1,e0,0,0 BRDA:1,0,1,1 >a.info
expect_status 0 covfold summary a.info
expect_output '1 of 2 branches'
rm .covfold.yaml

mkdir headers
printf '#include <vector>\nint main() { return std::vector<int>().size(); }\n' >headers/a.cc
(cd headers && build_and_run a.cc)
capture headers
expect_message 'note: [0-9]+ of the [0-9]+ sources are system headers; --project'
