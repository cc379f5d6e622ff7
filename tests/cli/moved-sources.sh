#!/bin/sh
# With a root, a source is found wherever the tree is now; and nothing is guessed.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

# start NAME: a new project, which is the working directory.
start() {
	mkdir -p "$here/$1/build"
	cd "$here/$1"
	write_project
}

# build FLAG...: with absolute names, as CMake gives them.
build() {
	(top=$PWD && cd build && build_and_run "$@" "$top/src/main.c" "$top/src/util.c")
}

expect_project() {
	capture --strict "$@"
	expect_sources src/main.c src/twice.h src/util.c
	expect_records DA util.c '2,2 4,2'
	[ "$(grep -c 'note: the sources that were recorded' stderr)" = 1 ]
}

start old
build
cp -R "$here/old" "$here/copy"
cd "$here/copy"
expect_project --project build
mv "$here/old" "$here/new"
cd "$here/new"
expect_project --root . build
expect_message "recorded in $here/old are read from $here/new\$"
mv build renamed
expect_project --project renamed

# A plain capture keeps the recorded names, and so does a substitution.
capture renamed
expect_sources "$here/old/src/main.c" "$here/old/src/twice.h" "$here/old/src/util.c"
expect_message 'warning: 3 source files cannot be read'
capture --root . --substitute 's#/old/#/older/#' --include main.c renamed
expect_sources "$here/older/src/main.c"

# The build was unpacked away from the checkout.
mv renamed "$here/artifact"
capture --strict --project "$here/artifact"
expect_sources new/src/main.c new/src/twice.h new/src/util.c
mkdir .git
expect_project --project "$here/artifact"

for prefix in . /usr/src/package-1.0; do
	start mapped
	build -ffile-prefix-map="$PWD=$prefix"
	expect_project --project build
	rm -r "$here/mapped"
done

# An object from a compiler cache names its counts after the checkout that it was built in.
start cache
build -fprofile-dir=.
mv "$here/cache" "$here/cached"
cd "$here/cached"
expect_project --root . build

start link
rmdir build
mkdir -p "$here/disk/deep/build"
ln -s "$here/disk/deep/build" build
(cd build && build_and_run ../../../link/src/main.c "$here/link/build/../../../link/src/util.c")
capture --strict --root . build
expect_sources src/main.c src/twice.h src/util.c

# A name in #line is found if only one file fits it. A toolchain's header is never a project's.
start generated
: >src/gram.y
: >src/memory.h
printf 'int main(void)\n{\n#line 2 "gram.y"\n\tint n = 0;\n#line 1 "/no/toolchain/src/memory.h"\n\treturn n;\n}\n' >build/gram.c
(cd build && build_and_run gram.c)
capture --root . build
expect_sources /no/toolchain/src/memory.h build/gram.c src/gram.y
mkdir other
: >other/gram.y
capture --root . build
expect_sources /no/toolchain/src/memory.h build/gram.c build/gram.y
expect_message "gram.y: it could be $PWD/other/gram.y or $PWD/src/gram.y"

# A generator's output that is kept with the sources names itself from where it was written.
start checked-in
mkdir src/parser other
: >src/parser/gram.y
: >other/gram.c
printf '#line 2 "gram.c"\nint main(void)\n{\n#line 1 "gram.y"\n\tint n = 0;\n#line 7 "gram.c"\n\treturn n;\n}\n' >src/parser/gram.c
(cd build && build_and_run ../src/parser/gram.c)
capture --root . build
expect_sources src/parser/gram.c src/parser/gram.y
expect_message "gram.c, which a generator names, is read from $PWD/src/parser"
cp -r "$here/checked-in" "$here/checked-in-copy"
cd "$here/checked-in-copy"
capture --strict --project build
expect_sources src/parser/gram.c src/parser/gram.y

# Notes that outlive their source are left out, unless the whole tree is missing.
start stale
build
echo 'int old(void) { return 0; }' >src/old.c
(cd build && compile ../src/old.c)
rm src/old.c
capture --all --root . build
expect_sources src/main.c src/twice.h src/util.c
expect_message "old.gcno: it never ran, and its source $PWD/src/old.c is gone"
mv "$here/stale" "$here/stale-moved"
cd "$here/stale-moved"
capture --project build
expect_sources src/main.c src/twice.h src/util.c
expect_message 'old.gcno: it never ran'
rm -r src
capture --all --include old.c build
expect_sources "$here/stale/src/old.c"
expect_status 3 covfold show build
expect_message 'warning: 3 compiled sources cannot be found'

# Notes from Windows, imitated by rewriting the compile directory.
start windows
printf '#line 1 "..\\\\src\\\\main.c"\nint f(void);\nint main(void) { return f(); }\n#line 1 "C:\\\\code\\\\src\\\\util.c"\nint f(void) { return 0; }\n' >build/main.c
(cd build && PWD=/proc/self/cwd gcc --coverage -c main.c && link_and_run main.o)
sed -i 's#/proc/self/cwd#C:\\code\\build1#' build/main.gcno
capture build
expect_sources C:/code/src/main.c C:/code/src/util.c
for root in 'C:\code' .; do
	capture --root "$root" build
	expect_sources src/main.c src/util.c
done

# Counts that -fprofile-prefix-path names after a part of their path.
start prefix
mkdir build/objects
for name in main util; do
	(cd build && compile -fprofile-dir="$here/counts" -fprofile-prefix-path="$PWD" \
		../src/$name.c -o objects/$name.o) || skip 'gcc has no -fprofile-prefix-path'
done
link_and_run build/objects/*.o
capture --strict --root . --build-directory build "$here/counts"
expect_records DA util.c '2,2 4,2'
