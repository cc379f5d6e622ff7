#!/bin/sh
# No file name can break the tracefile or the messages.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

mkdir 'with space, é'
cd 'with space, é'
cat >app.c <<'END'
int main(void) { return 0; }
#line 1 "evil\nDA:7,7\r\nend_of_record.c"
int f(void) { return 0; }
END
build_and_run app.c

capture .
expect_sources "$PWD/app.c" "$PWD/evil\\nDA:7,7\\r\\nend_of_record.c"
[ "$(grep -c '^DA:' out.info) $(grep -c '^end_of_record' out.info)" = '2 2' ]
expect_message 'a line break in this name'

cp app.gcda "$(printf 'new\nline\033.gcda')"
expect_status 3 covfold capture -o out.info .
expect_message 'error: \./new\\x0aline\\x1b\.gcda: no notes'
