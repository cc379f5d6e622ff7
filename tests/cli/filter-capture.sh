#!/bin/sh
# Filters in a capture: beside markers, while reading, and over shards.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.c <<'EOF'
int next(int x) { return x + 1; }
int never(void) /* LCOV_UNREACHABLE_LINE */
{
	return 7; /* LCOV_UNREACHABLE_LINE */
}
int main(int n, char **v)
{
	n = next(n); /* LCOV_EXCL_LINE */
	n = next(n); /* NOCOVER */
	n = next(n); /* LCOV_UNREACHABLE_LINE */
	if (n > 9)
		goto out;
	if (n < 9) {
		return 0; out: return *v[0];
	}
	return 1;
}
EOF
build_and_run app.c

capture --filter range .
expect_lines DA app.c '1 6 9 10 11 12 13 14 16'
expect_lines FN app.c '1 6'
expect_message 'app.c:10: the line is marked as unreachable, but ran 1 time'
expect_status 3 covfold capture --strict -o out.info .
capture --drop-reached --marker 'LCOV_EXCL_LINE=NOCOVER|goto' .
expect_lines DA app.c '1 6 8 11 13 14 16'
capture --no-markers --filter range .
expect_lines DA app.c '1 2 4 6 8 9 10 11 12 13 14 16'
expect_status 2 covfold capture --marker EXCL=x -o out.info .
expect_message 'needs a marker and its pattern'

# gcov prints line 14 as 1*.
grep -qx DA:14,1 out.info
capture --unexecuted-blocks .
expect_records DA app.c '1,3 6,1 9,1 10,1 11,1 12,0 13,1 14,0 16,0'

for option in --filter=brace --filter=trivial --erase-functions=next --fail-under-lines=1; do
	expect_status 2 covfold capture --shard 1/2 $option -o out.info .
	expect_message 'give it to the merge'
done
for shard in 1 2; do
	covfold capture --shard $shard/2 --branch-coverage --omit-lines 'n > 9' -o $shard.info .
done
capture --branch-coverage --omit-lines 'n > 9' --erase-functions next .
expect_lines BRDA app.c 13
covfold merge --erase-functions next 1.info 2.info | cmp - out.info
expect_status 3 covfold merge --erase-functions next -o out.info 1.info
expect_message 'missing from a set of 2 shards: 2'
