#!/bin/sh
# Bad usage exits with 2 and says what was probably meant.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

expect_usage() {
	message=$1
	shift
	expect_status 2 covfold "$@"
	expect_message "$message"
	expect_text stdout </dev/null
}

expect_usage '^  show +print the lines'
expect_usage "unknown command 'captrue'; did you mean 'capture'" captrue
expect_usage 'name a directory' capture -o out.info
expect_usage "did you mean '--branch-coverage'" capture --branch .
expect_usage "did you mean '--exclude'" capture --exlude x .
expect_usage "unknown option '-Z'" capture -qZ .
expect_usage '--output-file needs a value' capture . -o
expect_usage '--exclude needs a value that is not empty' capture --exclude= .
expect_usage '--all takes no value' capture --all=yes .
expect_usage 'one of portable, 2.0, full' capture --dialect 3 .
expect_usage "needs a number from 0 to 1024, not '-2'" capture -j -2 .
expect_usage 'needs a number' capture -j99999999999999999999 .
expect_usage 'needs a number' capture --parallel=many .
expect_usage "class 'sorce'; did you mean 'source'" capture --ignore-errors unused,sorce .
expect_usage "--substitute 's#a#b': expected the form" capture --substitute 's#a#b' .
expect_usage 'needs --dialect full' capture --mcdc-coverage --dialect portable .
expect_usage "needs K/N, with K from 1 to N .* not '0/4'" capture --shard 0/4 .
expect_usage 'needs K/N' capture --shard 5/4 .
expect_usage 'name a tracefile' merge -o out.info
expect_usage 'cannot be combined' merge --intersect a --subtract b c
expect_usage 'needs a number from 1 up' list --depth 0 a
expect_usage "unknown option '--all'" merge --all a
[ ! -e out.info ]

expect_status 3 covfold capture -o out.info -- --all
expect_message 'error: --all: No such file'

covfold --version | grep -Eq '^covfold [0-9]+\.[0-9]+\.[0-9]+$'
covfold --help | grep -q '^  capture '
covfold capture --help >help
covfold help capture | cmp - help
grep -m 1 -e ' --' help | grep -q -e --output-file
covfold capture --help-all >help
[ "$(grep -c -e '^      --project' help)" = 1 ]
[ -z "$(awk 'length > 80' help)" ]
if covfold --help >/dev/full; then
	fail 'a failed write went unnoticed'
fi
