#!/bin/sh
# --ignore-case unites spellings of a path, under the least of them.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

{ section b/Z.c DA:1,1 && section B/z.C DA:1,2 && section a.c DA:1,1 && section C.c DA:1,1; } >in.info
merge --ignore-case in.info
expect_sources a.c B/z.C C.c
expect_records DA z.C 1,3
merge --ignore-case --exclude A.C --substitute 's/^c\./d./' in.info
expect_sources B/z.C d.c
