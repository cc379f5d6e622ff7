#!/bin/sh
# --intersect and --subtract go by which points exist, across test names.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

{
	section both.c FN:1,f FN:5,g FNDA:1,f FNDA:0,g DA:1,1 DA:2,0 DA:5,3 \
		BRDA:2,f0,0,1 BRDA:2,0,1,0 BRDA:2,f1,0,7 BRDA:2,1,1,7
	section left.c DA:1,1
} >left.info
{
	section both.c FN:1,f FNDA:2,f DA:1,2 DA:2,0 DA:9,1 BRDA:2,0,0,1 BRDA:2,0,1,1
	section right.c DA:1,1
} >right.info

merge left.info --intersect right.info
expect_sources both.c
expect_records DA both.c '1,3 2,0'
expect_records FNA both.c 0,3,f
expect_records BRDA both.c '2,f0,0,2 2,0,1,1'
mv stdout totals

{ echo TN:other && cat right.info; } >named.info
merge left.info --intersect named.info
expect_sources both.c both.c
cmp stdout totals

merge left.info --subtract named.info
expect_sources both.c left.c
expect_records DA both.c 5,3
expect_records FNA both.c 0,0,g
expect_records BRDA both.c '2,f0,0,7 2,0,1,7'
covfold summary left.info --subtract named.info | cmp - stdout

expect_status 3 covfold merge -o out.info left.info --subtract left.info
expect_message 'the set operation leaves nothing'
