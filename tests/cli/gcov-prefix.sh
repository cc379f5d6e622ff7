#!/bin/sh
# Counts that GCOV_PREFIX put in one folder for each process find their notes.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# Two objects have the same name, and -frandom-seed gives them all the same stamp.
mkdir -p SOURCES/a SOURCES/b SOURCES/idle
cd SOURCES
echo 'int a(void) { return 0; }' >a/util.c
printf '\nint b(void) { return 0; }\n' >b/util.c
echo 'int idle(void) { return 0; }' >idle/util.c
echo 'int a(void), b(void); int main(void) { return a() + b() + b(); }' >main.c
for name in a/util b/util idle/util main; do
	compile -frandom-seed=1 $name.c -o $name.o
done
gcc --coverage main.o a/util.o b/util.o -o program
cd ..

depth=$(echo "$here/SOURCES" | tr -cd / | wc -c)
for pid in $(seq 100 139); do
	GCOV_PREFIX=$here/COVERAGE/$pid GCOV_PREFIX_STRIP=$((pid % 2 * depth)) SOURCES/program
done

expect_status 3 covfold capture -o out.info COVERAGE/101
expect_message 'error: COVERAGE/101/a/util.gcda: no notes file .*\[path\]'
expect_message 'name their tree with --build-directory'

for pid in 100 101; do
	capture --build-directory SOURCES --root SOURCES COVERAGE/$pid
	expect_sources a/util.c b/util.c main.c
	expect_records DA b/util.c 2,2
done

for operand in COVERAGE .; do
	capture --build-directory SOURCES/ --all --no-external -j3 $operand
	expect_records DA a/util.c 1,40
	expect_records DA b/util.c 2,80
	expect_records DA idle/util.c 1,0
	expect_message 'inputs: 120 paired, 1 never run$'
done

# lcov's way, with a rule that leads from the counts to the notes, works too.
capture --substitute 's#/COVERAGE/\d+/#/SOURCES/#' COVERAGE/101 COVERAGE/103
expect_records DA b/util.c 2,4

# One bad folder costs only its own counts.
keep_first_bytes 30 COVERAGE/101/b/util.gcda
expect_status 3 covfold capture -o out.info --keep-going --build-directory SOURCES COVERAGE
expect_records DA b/util.c 2,78
expect_message 'inputs: 119 paired, 1 never run, 1 truncated$'

# Where neither path nor stamp can tell, covfold does not guess.
mkdir flat
cp COVERAGE/103/a/util.gcda flat
expect_status 3 covfold capture -o out.info --build-directory SOURCES flat
expect_message 'flat/util.gcda: its path and stamp fit both'

# With real stamps it can, and knows counts from before a rebuild.
cd SOURCES
compile a/util.c -o a/util.o
gcc --coverage main.o a/util.o b/util.o -o program
cd ..
GCOV_PREFIX=$here/fresh GCOV_PREFIX_STRIP=$depth SOURCES/program
cp fresh/a/util.gcda flat
capture --build-directory SOURCES --root SOURCES flat
expect_sources a/util.c
expect_status 3 covfold capture -o out.info --build-directory SOURCES COVERAGE/103
expect_message 'COVERAGE/103/a/util.gcda: stamp .* does not match .*SOURCES/a/util.gcno'
