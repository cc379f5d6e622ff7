#!/bin/sh
# Merging the fragments, at once or in stages, gives the very bytes of one capture.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# Every compiler's data for one source: labels, letters, end lines and conditions all differ.
cp -R "$FIXTURES" data
cp "$top_srcdir"/tests/data/programs/fixture.* .
chmod -R u+w .
sed -i '58s|$| // LCOV_EXCL_EXCEPTION_BR_LINE|; 25s|$| // LCOV_EXCL_LINE|' fixture.cc

for options in '' '--branch-coverage -t unit' '--branch-coverage --dialect 2.0 --no-function-coverage' \
	'--branch-coverage --mcdc-coverage --all'; do
	# shellcheck disable=SC2086
	set -- -q -b . --root . $options
	covfold capture "$@" -o whole.info data
	for k in 1 2 3 4; do
		covfold capture "$@" --shard $k/4 -o $k.info data
	done
	merge 4.info 2.info 1.info 3.info
	cmp out.info whole.info
	expect_no_message incomplete

	merge 3.info 1.info
	expect_message 'missing from a set of 4 shards: 2, 4$'
	gzip <out.info >stage.gz
	cat 2.info 4.info | merge stage.gz -
	cmp out.info whole.info
done

# A set is complete when each shard is in it equally often.
merge 1.info 2.info 3.info 4.info 1.info
expect_message 'others occur more often: 2-4$'
expect_status 3 covfold merge --strict -o out.info 1.info
expect_status 3 covfold merge -o out.info whole.info --subtract 1.info

# A unit's shard does not depend on where the tree lies.
mkdir elsewhere
mv data elsewhere/renamed
covfold capture "$@" --shard 2/4 -o again.info "$here/elsewhere/renamed/"
cmp again.info 2.info

# One object in three shards leaves two of them empty, which is fine. Which one gets it
# follows from XXH3 of "fixture.gcno", and no release may change that.
for k in 1 2 3; do
	expect_status 0 covfold capture --strict --no-markers --shard $k/3 -o $k.info elsewhere/renamed/gcc-12/O0
done
[ "$(grep -c SF: 1.info 2.info 3.info | xargs)" = '1.info:0 2.info:0 3.info:2' ]
head -n 1 3.info | grep -qx '#covfold-fragment version=1 shard=3/3 dialect=portable functions=yes'
merge 1.info 2.info 3.info
covfold capture --no-markers elsewhere/renamed/gcc-12/O0 | cmp - out.info
