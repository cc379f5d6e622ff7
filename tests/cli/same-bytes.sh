#!/bin/sh
# The output is the same bytes for any number of workers, order of operands, or destination.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# Enough text for several chunks, and a header that every object adds to.
echo 'static inline int shared(int x) { return x > 0 ? x : -x; }' >common.h
for n in 1 2 3 4 5 6; do
	mkdir "part$n"
	{
		echo '#include "../common.h"'
		seq -f "int a_long_name_that_fills_the_tracefile_quickly_${n}_%g(int x) { return x ? shared(x) : 0; }" 1500
		echo "int main(void) { return shared($n) - $n; }"
	} >"part$n/app.c"
	(cd "part$n" && build_and_run app.c)
done

capture -j1 --branch-coverage .
mv out.info one.info
[ "$(wc -c <one.info)" -gt 1100000 ]
covfold capture -j1 --branch-coverage -o one.info.gz .
gzip -dc one.info.gz | cmp - one.info

for workers in 2 3 16; do
	capture -j $workers --branch-coverage part6 part2 part4 .
	cmp out.info one.info
	covfold capture --parallel=$workers --branch-coverage -o many.info.gz .
	cmp many.info.gz one.info.gz
done
expect_records DA common.h 1,6

# To standard output the totals make way, with -o - or with no -o.
expect_status 0 covfold capture -j2 --branch-coverage -o - .
cmp stdout one.info
expect_message '^  source files: 7$'
covfold capture -j --branch-coverage . | cmp - one.info

mkfifo pipe.gz
cat pipe.gz >piped.gz &
covfold capture -j2 --branch-coverage -o pipe.gz .
wait
cmp piped.gz one.info.gz

# A reader that leaves early ends the run quietly.
(set +x && covfold capture -j2 -o - . 2>stderr) | head -n 1
expect_text stderr </dev/null
