#!/bin/sh
# Every way of naming a tracefile works, and one that names nothing is an error.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

mkdir -p tree/deep empty
section a.c DA:1,1 >tree/one.info
section a.c DA:1,10 | gzip >tree/deep/two.info.gz
section a.c DA:1,100 | gzip >misnamed
echo 'not a tracefile' >tree/notes.txt
printf '# inputs\r\nmisnamed\r\n\r\ntree/*.info\r\n' >list

merge tree misnamed
expect_records DA a.c 1,111
merge 'tree/*/*.gz' @list
expect_records DA a.c 1,111
merge - tree/one.info tree/one.info <misnamed
expect_records DA a.c 1,102
mkfifo pipe
cat tree/one.info >pipe &
merge pipe out.info
wait
expect_records DA a.c 1,103

: >blank.info
expect_status 3 covfold merge -o out.info tree missing.info 'no*match' @no-list empty blank.info \
	tree/notes.txt "$COVFOLD"
expect_message 'missing.info: No such file'
expect_message 'no\*match: no file matches'
expect_message 'no-list: No such file'
expect_message 'empty: the directory holds no .info'
expect_message 'blank.info: the file is empty'
expect_message 'notes.txt:1: not a tracefile'
expect_message 'covfold:1: not a tracefile'
expect_records DA a.c 1,103
merge --ignore-errors empty blank.info tree

mkdir many
awk 'BEGIN { for (i = 0; i < 10000; i++) {
	name = "many/" i ".info"; print "SF:a.c\nDA:1,1\nend_of_record" >name; close(name) } }'
few_descriptors() {
	# shellcheck disable=SC3045 # dash and bash both have it
	ulimit -n 64 && covfold "$@"
}
expect_status 0 few_descriptors merge -j4 -o out.info many
expect_records DA a.c 1,10000
