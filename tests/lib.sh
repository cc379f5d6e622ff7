# Sourced by each test in cli/: set -eu, a fresh directory, and the verbs below.
# shellcheck shell=sh
set -eu

: "${COVFOLD:?run the tests with make check}" "${top_srcdir:?}"
LC_ALL=C
export LC_ALL
unset GCOV_PREFIX GCOV_PREFIX_STRIP

# new_directory PARENT: makes one in it, and prints its path. Patterns match anywhere in a path, so
# the name has no random letters: mktemp's tmp.h1Ab would be excluded by '*.h'.
new_directory() {
	number=$$
	until mkdir -m 700 "$1/covfold-$number" 2>/dev/null; do
		[ -e "$1/covfold-$number" ] || { echo "cannot make a directory in $1" >&2 && return 99; }
		number=$((number + 1))
	done
	(cd "$1/covfold-$number" && pwd -P)
}

here=$(new_directory "${TMPDIR:-/tmp}")
remove_here() {
	cd / && chmod -R u+rwx "$here" && rm -rf "$here"
}
trap remove_here EXIT
trap 'exit 1' HUP INT TERM
cd "$here"
set -x

covfold() {
	"$COVFOLD" "$@"
}

fail() {
	echo "FAILED: $*" >&2
	exit 1
}

skip() {
	echo "skipped: $*" >&2
	exit 77
}

need() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
}

need gcc

# compile [FLAG...] SOURCE...: one object for each source, in the working directory.
compile() {
	driver=gcc
	case "$*" in *.cc*) driver=g++ ;; esac
	need $driver
	$driver --coverage -O0 -c "$@"
}

# link_and_run OBJECT...
link_and_run() {
	need g++
	g++ --coverage "$@" -o program
	./program
}

# build_and_run SOURCE...
build_and_run() {
	compile "$@"
	link_and_run ./*.o
}

# Two sources and a header below src/. A run of the program gives these counts:
#   src/main.c   lines 3 and 5, once
#   src/util.c   lines 2 and 4, twice
#   src/twice.h  line 1, twice
write_project() {
	mkdir -p src
	echo 'static inline int twice(int x) { return 2 * x; }' >src/twice.h
	printf '#include "twice.h"\nint util(int x)\n{\n\treturn twice(x);\n}\n' >src/util.c
	printf 'int util(int);\n\nint main(void)\n{\n\treturn util(0) + util(0);\n}\n' >src/main.c
}

# The project, built out of tree in build/ and run once.
build_project() {
	write_project
	mkdir -p build
	(cd build && build_and_run ../src/main.c ../src/util.c)
}

# expect_status STATUS COMMAND...: leaves its output in ./stdout and ./stderr.
expect_status() {
	expected=$1
	shift
	status=0
	(set +x && "$@" >stdout 2>stderr) 2>/dev/null || status=$?
	cat stderr >&2
	[ "$status" = "$expected" ] || fail "exit status $status, not $expected"
}

# capture ARGUMENT...: writes out.info, and must succeed.
capture() {
	expect_status 0 covfold capture -o out.info "$@"
}

# merge ARGUMENT...: likewise.
merge() {
	expect_status 0 covfold merge -o out.info "$@"
}

# use_links: puts covfold first in PATH as lcov, geninfo and genhtml, with an empty lcovrc. So
# nothing of lcov's own package is run.
use_links() {
	mkdir links
	ln -s "$COVFOLD" links/lcov
	ln -s "$COVFOLD" links/geninfo
	ln -s "$COVFOLD" links/genhtml
	PATH=$here/links:$PATH
	HOME=$here
	: >.lcovrc
}

# section SOURCE RECORD...: prints one section of a tracefile.
section() {
	echo "SF:$1"
	shift
	printf '%s\n' "$@" end_of_record
}

# expect_text FILE: it holds exactly what standard input does.
expect_text() {
	diff -u - "$1" || fail "$1 differs"
}

# expect_sources PATH...: out.info has exactly these, in this order.
expect_sources() {
	sed -n 's/^SF://p' out.info >sources
	printf '%s\n' "$@" | expect_text sources
}

# expect_records TAG SOURCE 'VALUE VALUE ...': those of the source in out.info that ends so.
expect_records() {
	found=$(sed -n "\\|^SF:.*$2\$|,/^end_of_record/s/^$1://p" out.info | tr '\n' ' ')
	[ "${found% }" = "$3" ] || fail "$1 of $2 is '$found', not '$3'"
}

# expect_lines TAG SOURCE 'LINE LINE ...': the lines that have such records.
expect_lines() {
	found=$(sed -n "\\|^SF:.*$2\$|,/^end_of_record/s/^$1:\([0-9]*\),.*/\1/p" out.info | uniq | xargs)
	[ "$found" = "$3" ] || fail "$2 has $1 on '$found', not '$3'"
}

# expect_output PATTERN: in ./stdout.
expect_output() {
	grep -Eq -e "$1" stdout || fail "no output matches: $1"
}

# expect_message PATTERN: in ./stderr.
expect_message() {
	grep -Eq -e "$1" stderr || fail "no message matches: $1"
}

expect_no_message() {
	if grep -E -e "$1" stderr; then
		fail "a message matches: $1"
	fi
}

# keep_first_bytes COUNT FILE
keep_first_bytes() {
	truncate -s "$1" "$2"
}

# overwrite OFFSET FILE TEXT
overwrite() {
	printf '%s' "$3" | dd of="$2" bs=1 seek="$1" conv=notrunc status=none
}
