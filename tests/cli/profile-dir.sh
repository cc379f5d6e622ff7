#!/bin/sh
# Counts that -fprofile-dir has renamed find their notes, also after the build has moved.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

mkdir -p tree/build
echo 'int up(void) { return 0; }' >up.c
echo 'int up(void); int main(void) { return up() + up(); }' >main.c
cd tree/build
compile -fprofile-dir="$here/counts" "$here/main.c" -o main.o
compile -fprofile-dir="$here/counts" "$here/up.c" -o ../up.o
gcc --coverage main.o ../up.o -o program
./program
cd ../..
ls counts/#*.gcda >/dev/null || skip 'this gcc does not mangle the names'

capture --all counts tree
expect_records DA up.c 1,2
expect_message 'inputs: 2 paired$'

mv tree moved
expect_status 3 covfold capture -o out.info counts
capture --build-directory moved counts
expect_records DA up.c 1,2
expect_records DA main.c 1,1
