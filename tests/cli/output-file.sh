#!/bin/sh
# An output file is whole or untouched, and nothing is left beside it.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
mkdir out tmp
TMPDIR=$here/tmp
export TMPDIR

# A link is written through, and the old file's mode is kept.
echo old >out/real.info
chmod 640 out/real.info
ln -s real.info out/link.info
covfold capture -j2 -o out/link.info build
[ -L out/link.info ]
[ "$(stat -c %a out/real.info)" = 640 ]
grep -q '^SF:.*/util.c$' out/real.info
cp out/real.info good.info

(umask 077 && covfold capture -o private.info build)
[ "$(stat -c %a private.info)" = 600 ]

expect_status 4 covfold capture -o missing/app.info no-such-input
expect_message 'cannot write missing/app.info: No such file'
expect_no_message no-such-input
expect_status 4 covfold capture -o out build
expect_message 'cannot write out: Is a directory'
expect_status 4 covfold capture -o /dev/full build
expect_message 'cannot write /dev/full: No space'
expect_status 4 covfold capture --tempdir missing -o out/real.info build
expect_message 'cannot create a temporary file in missing'

# A worker's failing write is the run's failure. The limit is in blocks of 512 bytes.
seq -f 'int function_%g(void) { return 0; }' 3000 >many.c
compile many.c
with_small_files() {
	ulimit -f 100 && covfold "$@"
}
for workers in 1 2; do
	expect_status 4 with_small_files capture -j$workers -o out/real.info many.gcno
	expect_message 'File too large'
done

cmp good.info out/real.info
[ "$(find out tmp -mindepth 1 | sort | tr '\n' ' ')" = 'out/link.info out/real.info ' ]
