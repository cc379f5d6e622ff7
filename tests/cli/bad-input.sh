#!/bin/sh
# Every bad input is named, and none costs the user the last good tracefile.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

for name in sound stale cut garbled orphan cut_notes dangling; do
	printf 'int early(void) { return 0; }\nint main(void) { return early(); }\n' >$name.c
	compile $name.c
	link_and_run $name.o
done
capture .
cp out.info good.info

compile stale.c
keep_first_bytes $(($(wc -c <cut.gcda) - 4)) cut.gcda
overwrite 0 garbled.gcda junk
rm orphan.gcno
keep_first_bytes $(($(wc -c <cut_notes.gcno) - 9)) cut_notes.gcno
ln -sf nowhere dangling.gcda

expect_culprits() {
	expect_message '\./stale\.gcda: stamp 0x[0-9a-f]{8} does not match .*\./stale\.gcno'
	expect_message '\./cut\.gcda: the file ends early, at byte [0-9]+'
	expect_message '\./garbled\.gcda: byte 0: not a \.gcda file'
	expect_message '\./orphan\.gcda: no notes file'
	expect_message '\./cut_notes\.gcno: the file ends early'
	expect_message '\./dangling\.gcda: No such file'
	expect_message 'note: the object was probably rebuilt'
	expect_message 'inputs: 1 paired, 1 stale, 2 truncated, 1 corrupt, 1 orphaned, 1 unreadable$'
}

expect_status 3 covfold capture -j1 -o out.info .
expect_culprits
[ "$(grep -c '^covfold: error: ' stderr)" = 6 ]
expect_message 'nothing was written to out.info; --keep-going writes'
expect_text stdout </dev/null
cmp good.info out.info
mv stderr one-worker
expect_status 3 covfold capture -j4 -o out.info .
cmp one-worker stderr
expect_status 3 covfold capture -o - .
expect_text stdout </dev/null

expect_status 3 covfold capture -v --keep-going --root . -o out.info .
expect_culprits
expect_message '^covfold: paired: \./sound\.gcda$'
expect_message '^covfold: truncated: \./cut\.gcda$'
expect_sources sound.c

# Once makes a class a warning, and twice silences it.
expect_status 3 covfold capture -o out.info --ignore-errors corrupt,path .
capture --root . --ignore-errors corrupt,PATH --ignore-errors mismatch .
expect_culprits
expect_no_message 'error:'
expect_sources sound.c
capture --ignore-errors gcov,gcov,path,path .
expect_no_message 'warning:'

# What is excluded cannot be lost.
capture --exclude stale.c stale.gcda sound.gcda

expect_status 3 covfold capture -o out.info sound.gcda missing sound.c
expect_message 'error: missing: No such file'
expect_message 'error: sound.c: neither a directory nor'

mkdir odd
mkfifo odd/sound.gcda
cp sound.gcno odd
expect_status 3 covfold capture -o out.info odd
expect_message 'odd/sound.gcda: not a regular file'

# The advice is given once, before a long list, and following it mends the build.
mkdir many
cd many
for number in $(seq 11); do
	mkdir "$number"
	cp ../stale.gc?? "$number"
done
expect_status 3 covfold capture -o out.info .
[ "$(grep -c 'stale.gcda: stamp' stderr)" = 11 ]
[ "$(grep -n "run 'covfold zero'" stderr | cut -d : -f 1)" = 1 ]
covfold zero .
capture --all .
