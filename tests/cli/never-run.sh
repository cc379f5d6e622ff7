#!/bin/sh
# --all adds the objects that never ran, and --initial takes every object as one.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
printf 'int spare(int x)\n{\n\treturn x ? 1 : 2;\n}\n' >src/spare.c
(cd build && compile ../src/spare.c)

capture --root . build
expect_sources src/main.c src/twice.h src/util.c
expect_message 'inputs: 2 paired, 1 never run$'

capture --root . --all --branch-coverage build
expect_sources src/main.c src/spare.c src/twice.h src/util.c
expect_records DA spare.c '1,0 3,0'
expect_records BRDA spare.c '3,0,0,- 3,0,1,-'
expect_records DA util.c '2,2 4,2'

# --initial does not so much as look at the counts.
keep_first_bytes 5 build/main.gcda
capture --root . --initial build
expect_sources src/main.c src/spare.c src/twice.h src/util.c
expect_records DA util.c '2,0 4,0'
expect_records FNDA main.c 0,main

# A file that is named brings its partner along, if it has one.
for file in util.gcda util.gcno; do
	capture --root . build/$file build/spare.gcno
	expect_sources src/spare.c src/twice.h src/util.c
	expect_records DA util.c '2,2 4,2'
done
capture --root . -i build/util.gcda
expect_records DA util.c '2,0 4,0'

rm build/*.gcda out.info
expect_status 3 covfold capture -o out.info build
expect_message 'build: no coverage data: .* nothing has run.*\[empty\]'
expect_message 'nothing was written to out.info$'
expect_status 3 covfold capture --keep-going -o out.info src
expect_message 'no .gcda files were found'
[ ! -e out.info ]
capture --ignore-errors empty src
expect_text out.info </dev/null
grep -q 'lines.......: no data found' stdout
