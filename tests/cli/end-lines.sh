#!/bin/sh
# A function with no end line ends on the last line before the next one.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

records='FN:1,f FN:3,f::{lambda()#1}::operator() FN:10,12,g FN:20,h FN:40,late DA:1,1 DA:3,0 DA:5,1
	DA:10,1 DA:15,1 DA:21,1 DA:30,1'
# shellcheck disable=SC2086
{ section a.cc $records && section a.py $records; } >in.info

merge in.info
expect_records FN a.cc '1,5,f 3,f::{lambda()#1}::operator() 10,12,g 20,30,h 40,late'
expect_records FN a.py '1,f 3,f::{lambda()#1}::operator() 10,12,g 20,h 40,late'
merge --derive-end-lines always --erase-functions '^h$' in.info
expect_lines DA a.py '1 3 5 10 15'
merge --derive-end-lines never --erase-functions '^h$' in.info
expect_lines DA a.cc '1 3 5 10 15 21 30'
