#!/bin/sh
# .covfold.yaml: found from below, relative to itself, outweighed by flags, as people type it.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

build_project
printf '\357\273\277# ours\r\nbranch-coverage: yes\r\nexclude: "/src/*.h"\r\nroot: .\r\n' >.covfold.yaml
cat >>.covfold.yaml <<'EOF'
substitute: ["s/util/util2/"]
no-markers: true
fail-under-lines: 80%
report: [csv:files.csv, "junit:gate.xml"]
filter: [function]
x-limits: &limits {lines: 100, functions: 100}
gate:
  total: *limits
  per-file: {<<: *limits, lines: 50}
  components:
    name: all
    paths: src
EOF
cd build
capture .
expect_sources src/main.c src/util2.c
expect_output branches
grep '^src/util2.c,2,2,' ../files.csv
[ ! -e ../gate.xml ]

cp out.info first.info
merge first.info
cmp out.info first.info
expect_text stderr </dev/null
expect_status 0 covfold gate out.info
expect_output '^per file +lines .* at least 50% +ok'
expect_output '^per file +functions .* at least 100% +ok'
[ -s ../gate.xml ]

capture --exclude main.c --no-branch-coverage .
expect_sources src/twice.h src/util2.c
capture --no-config .
expect_sources "$here/src/main.c" "$here/src/twice.h" "$here/src/util.c"
# What a shard cannot do is left to the merge.
capture --shard 1/1 .
echo 'function-coverage: false' >other.yaml
capture --config other.yaml .
expect_records FN util.c ''
capture --config other.yaml --function-coverage .
expect_records FN util.c 2,util

# The root makes names relative, and the patterns still choose what they chose in the capture.
for patterns in '"*/src/*.c"' "[\"$here/src/main.c\", util.c]"; do
	printf 'root: ..\ninclude: %s\n' "$patterns" >other.yaml
	capture --config other.yaml .
	expect_sources src/main.c src/util.c
	cp out.info first.info
	merge --config other.yaml first.info
	cmp out.info first.info
done
echo 'exclude: "*/src/util.c"' >other.yaml
merge --config other.yaml first.info
expect_sources src/main.c
merge --no-config --root .. --exclude '*/src/util.c' first.info
expect_sources src/main.c

# refused TEXT PATTERN
refused() {
	printf '%b' "$1" >bad.yaml
	expect_status 2 covfold list --config bad.yaml out.info
	expect_message "bad.yaml:$2"
}
refused '\nbranch_coverage: true' "2: unknown key 'branch_coverage'; did you mean 'branch-coverage'"
refused 'gate:\n  total:\n    line: 80' "3: unknown key 'line'; did you mean 'lines'"
refused 'gate:\n  overall: 1' "2: unknown key 'overall'; the keys here are total, per-file"
refused 'total: {lines: 80}' "1: .* belongs, indented, below 'gate'"
refused 'gate: {total: {lines: 0.8.1}}' "1: 'lines' needs a percentage from 0 to 100, not '0.8.1'"
refused 'gate: {total: 80}' "1: 'total' needs limits, such as"
refused 'gate: {components: [{name: a}]}' "1: the component has no 'paths'"
refused 'all: maybe' "1: 'all' needs true or false"
refused 'dialect: ful' "1: dialect cannot be 'ful'"
refused 'tempdir: [a]' "1: 'tempdir' needs one value, not a list"
refused 'exclude: a\nexclude: b' "2: the key 'exclude' is on line 1 too"
refused 'exclude:\n  - */x' '2: .*a pattern that begins with \* needs quotes'
refused 'gate:\n\ttotal: 1' '2: .*indent with spaces'
refused 'all: true\n\nroot: \0377' '3: invalid leading UTF-8'
refused 'all: true\n---\nall: false' '3: a second document'
refused 'just words' '1: expected keys with values'
refused "exclude: $(printf '%0100000d' 0 | tr 0 '[')" '1: .*nest'
refused 'exclude: &a [*a]' "1: no anchor is named 'a'"
bomb='.0: &a0 [x, x, x, x, x, x, x, x]'
for n in 1 2 3 4 5 6 7 8 9; do
	m=$((n - 1))
	bomb="$bomb\n.$n: &a$n [*a$m, *a$m, *a$m, *a$m, *a$m, *a$m, *a$m, *a$m]"
done
refused "$bomb" '[0-9]: with its aliases written out'
: >empty.yaml
expect_status 0 covfold list --config empty.yaml out.info
expect_status 2 covfold list --config missing.yaml out.info
