#!/bin/sh
# lcov -c and -z with no directory, on a likeness of the kernel's tree in debugfs.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

use_links
mkdir -p linux/kernel/gcov linux/fs
echo 'int base(void) { return 0; }' >linux/kernel/gcov/base.c
echo 'int base(void); int main(void) { return base(); }' >linux/fs/open.c
(cd linux && compile -o kernel/gcov/base.o kernel/gcov/base.c && compile -o fs/open.o fs/open.c &&
	link_and_run fs/open.o kernel/gcov/base.o)
for object in kernel/gcov/base fs/open; do
	mkdir -p "debug$here/linux/${object%/*}"
	mv "linux/$object.gcda" "debug$here/linux/$object.gcda"
	ln -s "$here/linux/$object.gcno" "debug$here/linux/$object.gcno"
done

kernel() {
	lcov -q --rc lcov_gcov_dir=debug "$@"
}

expect_status 2 kernel -c -o out.info
expect_message 'debug/reset: No such file'
: >debug/reset

kernel -c -o out.info
expect_sources "$here/linux/fs/open.c" "$here/linux/kernel/gcov/base.c"
expect_records DA open.c '1,1'
kernel -c -k fs -o out.info
expect_sources "$here/linux/fs/open.c"
kernel -c -i -o out.info
expect_records DA base.c '1,0'

kernel -z
[ "$(cat debug/reset)" = 0 ] || fail 'the counts were not reset'
[ -f "debug$here/linux/fs/open.gcda" ] || fail 'a file of the kernel was removed'

# Without the link that shows where the kernel was built, -b must say it.
rm -r "debug$here/linux/kernel"
expect_status 2 kernel -c -k fs -o out.info
expect_message 'name that with -b'
kernel -c -k fs -b linux -o out.info
expect_sources "$here/linux/fs/open.c"
