#!/bin/sh
# Links never hang the scan, count a file twice, or hide that a source is inside.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project

mkdir top
ln -s ../build top/inside
ln -s ../top build/back
ln -s . build/self
ln -s nowhere build/dangling
expect_status 3 covfold capture -o out.info top
capture --follow top
expect_records DA util.c '2,2 4,2'

# An operand is followed without being asked. However a file is reached, it counts once.
mkdir hard soft
ln build/util.gcda build/util.gcno hard
ln -s ../build/main.gcda soft
capture --follow top/inside build ./build/ build/util.gcda hard soft
expect_records DA util.c '2,2 4,2'
expect_records DA main.c '3,1 5,1'
expect_message 'inputs: 2 paired$'
expect_no_message warning

# A link to counts finds the notes beside its target.
capture soft
expect_sources "$here/src/main.c"

mkdir build/deeper empty
mv build/util.gc?? build/deeper
capture --no-recursion build empty
expect_sources "$here/src/main.c"
expect_message 'empty: no .gcda or .gcno files'

# With --follow, what a link leads to is internal.
ln -s ../src top/sources
capture --follow --no-external --root top top
expect_records DA "$here/src/main.c" '3,1 5,1'

# The compiler recorded one spelling of the tree, and the user gives another.
ln -s . alias
capture --no-external --root alias/src alias/build
expect_sources main.c twice.h util.c
