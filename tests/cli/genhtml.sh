#!/bin/sh
# genhtml, of whatever age, reads the default output and finds the same totals.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need genhtml
cp "$top_srcdir"/tests/data/programs/*.* .
for name in templates exceptions lambdas library; do
	compile $name.cc
	link_and_run $name.o
done
capture --branch-coverage .

case $(genhtml --version) in
*'version 1.'*) set -- ;;
*) set -- --ignore-errors inconsistent,inconsistent --rc check_data_consistency=0 ;;
esac
genhtml --branch-coverage "$@" -o html out.info >report

grep -oE '[0-9.]+% \([0-9]+ of [0-9]+ [a-z]+\)' stdout >totals
[ "$(wc -l <totals)" = 3 ]
grep -oE '[0-9.]+% \([0-9]+ of [0-9]+ [a-z]+\)' report | expect_text totals
