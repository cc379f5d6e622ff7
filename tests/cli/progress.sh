#!/bin/sh
# Progress is a line with the time of day in a log, and a bar on a terminal.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
clock='[0-9]{2}:[0-9]{2}:[0-9]{2}'

for workers in 1 2; do
	capture -j$workers --progress build
	expect_message "^covfold: $clock scanning [01]/1 directories, [0-9.]+/s overall, [0-9.]+/s now, [0-9]+ MB, [0-9?]+:[0-9?]{2} left$"
done
capture --progress=never build
expect_no_message "$clock"

need script
TERM=xterm script -qec "'$COVFOLD' capture --progress -o out.info build" /dev/null </dev/null >screen
grep -Eq "$clock scanning \[[#.]+\] [01]/1 " screen
# The bar is wiped before anything else is printed.
grep -q "$(printf '\r\033')\[Kcovfold: inputs" screen

# A tracefile is not poured onto a terminal unasked.
if script -qec "'$COVFOLD' capture build" /dev/null </dev/null >screen; then
	fail 'it did not refuse'
fi
grep -q 'name the tracefile with -o' screen
