#!/bin/sh
# The outputs of a run never overwrite each other, and are put in place together.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

section a.c DA:1,1 >in.info
covfold merge -q -o expected.info in.info
echo old >out.info
ln -s . alias
ln -s out.info link

for other in '--profile out.info' '--msg-log ./out.info' '--report csv:alias/out.info' '--profile link'; do
	# shellcheck disable=SC2086
	expect_status 2 covfold merge -o out.info $other in.info
	expect_message 'two outputs would both go to'
done
expect_status 2 covfold merge -o new.info --msg-log alias/new.info in.info
expect_status 2 covfold merge -o - --profile /dev/fd/1 in.info
[ ! -e new.info ]

# A side output that fails keeps the results out, and a failed run still has its side outputs.
for other in '--profile /dev/full' '--report json:/dev/full' '--msg-log /dev/full --exclude unused'; do
	# shellcheck disable=SC2086
	expect_status 4 covfold merge -o out.info --report csv:new.csv $other in.info
done
expect_status 3 covfold merge -o out.info --profile run.json --msg-log run.log missing.info
grep -q covfold-profile run.json
grep -q missing.info run.log
echo old | expect_text out.info
[ ! -e new.csv ]

# A descriptor is written to, where it stands.
ln -s /dev/fd/5 five
echo earlier >log
"$COVFOLD" merge -q -o /dev/stderr in.info 2>>log
covfold merge -q -o five in.info 5>>log
{ echo earlier && cat expected.info expected.info; } | expect_text log
expect_status 4 covfold merge -o /dev/fd/3 --report csv:/dev/fd/4 in.info 3>/dev/null 4>&-
expect_message 'cannot write /dev/fd/4: Bad file descriptor'

# A file in a read-only directory is overwritten, but only by a whole result.
as_user() {
	if [ "$(id -u)" = 0 ]; then
		setpriv --bounding-set -all --inh-caps -all "$COVFOLD" "$@"
	else
		covfold "$@"
	fi
}
mkdir fixed
seq 1000 >fixed/out.info
chmod a-w fixed
inode=$(stat -c %i fixed/out.info)
expect_status 3 as_user merge -o fixed/out.info in.info missing.info
seq 1000 | cmp - fixed/out.info
expect_status 0 as_user merge -o fixed/out.info in.info
cmp fixed/out.info expected.info
[ "$(stat -c %i fixed/out.info)" = "$inode" ]

[ "$(id -u)" = 0 ] || skip 'an owner and a bind mount need root; all else has passed'
chown 65534:65533 out.info
covfold merge -q -o out.info in.info
[ "$(stat -c %u:%g out.info)" = 65534:65533 ]

unshare -m true || skip 'there are no mount namespaces here; all else has passed'
seq 1000 >mounted.info
# shellcheck disable=SC2016
unshare -m sh -c 'mount --bind mounted.info out.info && "$0" merge -q -o out.info in.info' "$COVFOLD"
cmp mounted.info expected.info
[ -z "$(find . -name '.covfold*')" ]
