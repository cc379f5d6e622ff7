#!/bin/sh
# lcovrc: where it is sought, its syntax, and what outweighs what.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

use_links
section /src/a.c FN:1,f FNDA:1,f BRDA:1,0,0,1 BRDA:1,0,1,0 DA:1,1 >in.info
section /src/b.c DA:1,1 >>in.info

# shows ROWS OPTION...: the kinds in the summary.
shows() {
	rows=$1
	shift
	expect_status 0 lcov --summary in.info "$@"
	[ "$(sed -n 's/^  \([a-z]*\)\.\..*/\1/p' stdout | xargs)" = "$rows" ] || fail "not $rows"
}

rm .lcovrc
mkdir -p home/etc
echo 'lcov_function_coverage=0' >home/etc/lcovrc
LCOV_HOME=$here/home
export LCOV_HOME
shows lines
printf '\357\273\277# mine\r\n  lcov_branch_coverage =  1 # yes\r\ngenhtml_legend = 1\nnew_key = 2' >.lcovrc
shows 'lines functions branches'
shows 'lines functions' --rc branch_coverage=0
shows 'lines functions branches' --rc branch_coverage=0 --branch-coverage
shows 'lines functions' --no-branch-coverage --branch-coverage
shows lines --config-file home/etc/lcovrc
shows 'lines functions' --config-file home/etc/lcovrc --function-coverage

# shellcheck disable=SC2016
printf 'config_file = $ENV{INNER}\nexclude = b.c\ncovfold_dialect = full\n' >outer
printf 'exclude = nothing\nignore_errors = unused\n' >inner
INNER=inner lcov -a in.info -o out.info --config-file outer 2>stderr
expect_sources /src/a.c
expect_records FNA a.c 0,1,f
expect_text stderr </dev/null
INNER=inner lcov -a in.info -o out.info --config-file outer --exclude a.c
expect_sources /src/b.c
# shellcheck disable=SC2016
lcov -a in.info -o out.info --rc 'geninfo_adjust_src_path=/s?c => /new#$1' --rc include=a.c
# shellcheck disable=SC2016
expect_sources '/new#$1/a.c'

expect_status 2 lcov --summary in.info --config-file outer
expect_message '\(usage\) outer:1: the variable INNER is not set'
expect_status 0 lcov --summary in.info --config-file outer --ignore-errors usage
INNER=outer
export INNER
expect_status 2 lcov --summary in.info --config-file outer
expect_message 'outer:1: outer is included in a loop'
printf '\nno value\n' >bad
expect_status 2 lcov --summary in.info --config-file bad
expect_message "\(format\) bad:2: 'no value' is not KEY = VALUE"
expect_status 2 lcov --summary in.info --config-file missing
expect_message 'cannot read the config file missing'
expect_status 0 lcov --summary in.info --rc brnach_coverage=1
expect_message "--rc: unknown key 'brnach_coverage'.*'branch_coverage'"
echo 'version_script = v.pm' >scripted
expect_status 2 lcov --summary in.info --config-file scripted
expect_message 'scripted:1: covfold does not support version_script; use --checksum'

mkdir results
cp in.info results/one.dat
expect_status 0 lcov --summary results --rc 'info_file_pattern=*.dat' --rc 'split_char=;' \
	--filter 'function;orphan' --rc geninfo_chunk_size=5%
expect_output 'source files: 2'
