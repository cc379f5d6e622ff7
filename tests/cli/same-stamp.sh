#!/bin/sh
# Counts from other code are stale even when the stamps agree.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# GCC deletes the counts beside such an object, so bring them back as a CI cache would.
build() {
	echo "$1" >app.c
	compile -frandom-seed=1 app.c
	[ ! -e saved ] || cp saved app.gcda
}

build 'int f(int x) { return x; } int main(void) { return f(0); }'
link_and_run app.o
cp app.gcda saved

build 'int f(int x) { return x ? 3 : x + 1; } int main(void) { return f(0); }'
expect_status 3 covfold capture -o out.info .
expect_message "app.gcda: byte [0-9]+: the checksum of function 'f' differs .*\[mismatch\]"

build 'int main(void) { return 0 + 0; }'
expect_status 3 covfold capture -o out.info .
expect_message 'inputs: 1 stale$'

# Recompiling the same code loses nothing.
build 'int f(int x) { return x; } int main(void) { return f(0); }'
capture .
expect_records FNDA app.c '1,f 1,main'
