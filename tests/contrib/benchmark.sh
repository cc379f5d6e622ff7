#!/bin/sh
# The benchmark runs, and refuses to time a program that does no work.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need python3
echo 'int idle(void) { return 0; } int main(int n, char **v) { if (n > 1) return *v[1]; return 0; }' >app.c
build_and_run app.c

benchmark() {
	python3 -B "$top_srcdir/contrib/benchmark/benchmark.py" --runs 1 "$@"
}

expect_status 0 benchmark --covfold "$COVFOLD" .
[ "$(grep -Ec '\(1 pairs, 0 MB\) .* [0-9.]+ s .* [0-9]+ MB +\|$' stdout)" = 2 ]

# covfold stands in for grcov, as it takes the same inputs.
printf '#!/bin/sh\nshift 4\nexec "%s" merge "$@"\n' "$COVFOLD" >peer
chmod +x peer
expect_status 0 benchmark --covfold "$COVFOLD" --grcov ./peer --merge .
[ "$(grep -Ec '^\| 230? of .* [0-9.]+ ms .* [0-9]+ MB +\|$' stdout)" = 2 ]

# shellcheck disable=SC2016
printf '#!/bin/sh\necho TN: >"$4"\n' >idle
chmod +x idle
expect_status 1 benchmark --covfold ./idle .
expect_message 'does not hold the coverage'

scripts=$top_srcdir/contrib/benchmark
expect_status 0 python3 -B "$scripts/storage.py" --covfold "$COVFOLD" --runs 1 --folders 3 .
[ "$(grep -Ec '^\| (3 .GCOV_PREFIX|Those as tests|From a cold).* [0-9.]+ +\|$' stdout)" = 3 ]

expect_status 0 python3 -B "$scripts/reports.py" --covfold "$COVFOLD" --runs 1 .
[ "$(grep -Ec '(covfold html|cp -r|gate --baseline).* [0-9.]+ s ' stdout)" = 4 ]
expect_status 1 python3 -B "$scripts/reports.py" --covfold "$COVFOLD" --runs 1 --genhtml true .
expect_message 'genhtml does not hold a report'

expect_status 0 python3 -B "$scripts/wide.py" --covfold "$COVFOLD" --earlier "$COVFOLD" --runs 1 .
[ "$(grep -Ec ' [0-9.]+ s +\| [0-9.]+ +\| (same)? +\|$' stdout)" = 34 ]

printf '#!/bin/sh\nexec "%s" lcov "$@"\n' "$COVFOLD" >peer
expect_status 0 python3 -B "$scripts/peers.py" --covfold "$COVFOLD" --runs 1 --lcov ./peer \
	--chart chart.svg .
grep -Eq '\| lcov .* \| 1 +\|$' stdout
grep -q '>lcov</text>' chart.svg
# shellcheck disable=SC2016
printf '#!/bin/sh\necho TN: >"$6"\n' >idle
expect_status 1 python3 -B "$scripts/peers.py" --covfold "$COVFOLD" --runs 1 --grcov ./idle .
expect_message 'grcov.info does not hold the coverage'
