#!/bin/sh
# A flag that can have no effect is never passed over in silence. A config file's key is.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
capture -t unit --project build

# idle 'COMMAND...' INPUT FLAG...: each flag gets a warning, which --strict makes an error.
idle() {
	command=$1 input=$2
	shift 2
	for flag; do
		# shellcheck disable=SC2086
		expect_status 0 covfold $command "$flag" "$input"
		expect_message "^covfold:   ${flag%%=*} has no effect"
		# shellcheck disable=SC2086
		expect_status 3 covfold $command --strict "$flag" "$input"
	done
}

of_builds='--source-level --no-source-level --unexecuted-blocks --data=gcov --all --no-all --initial
	--build-directory=. --test-per-directory --follow --no-recursion --base-directory=build
	--no-external --resolve-links --no-markers --marker=LCOV_EXCL_LINE=X --drop-reached'
# shellcheck disable=SC2086
idle summary out.info $of_builds
for flag in $of_builds; do
	expect_status 0 covfold summary "$flag" build
	expect_no_message 'has no effect'
done

idle summary build --count-excluded --lookahead=3 --bitwise-conditions --blank-if-hit --trivial-lines=2
expect_status 0 covfold summary --strict --count-excluded --filter branch,blank,trivial --lookahead=3 \
	--bitwise-conditions --blank-if-hit --trivial-lines=2 out.info

idle 'merge -o merged.info' out.info --pages=none --title=x --prefix=src --no-prefix --tab-size=2
idle 'merge --report csv:out.csv' out.info --comment=x
expect_status 0 covfold merge --strict --title=x --report html:pages out.info

idle tests out.info --forget-test-names
printf -- '--- a/src/main.c\n+++ b/src/main.c\n@@ -1,0 +2 @@\n+\n' >blank.diff
expect_status 0 covfold tests --diff blank.diff --omit-lines=x out.info
expect_message '--omit-lines has no effect on which tests'

printf 'all: true\ntitle: x\nlookahead: 3\n' >.covfold.yaml
expect_status 0 covfold merge --strict -o merged.info out.info
expect_status 0 covfold summary --strict out.info

# With nothing to compare with, 'pages: changed' gives no page.
expect_status 2 covfold merge --pages changed --report html:changed out.info
echo 'pages: changed' >.covfold.yaml
expect_status 0 covfold merge --report html:changed out.info
expect_message 'no source gets a page'

use_links
expect_status 0 lcov -a out.info --no-external -o merged.info
expect_message '--no-external has no effect on this operation'
expect_status 0 genhtml --rc genhtml_legend=1 --rc genhtml_hi_limt=5 -o site out.info
expect_message "unknown key 'genhtml_hi_limt'; did you mean 'genhtml_hi_limit'"
expect_no_message genhtml_legend
