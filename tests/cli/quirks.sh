#!/bin/sh
# What a compiler or a build system does by itself is a warning at most.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.cc <<'END'
#define TEST(name) static void helper_##name() {} static void name()
TEST(a) {
	helper_a(); }
TEST(b) {
	helper_b(); }
TEST(c) {
	helper_c(); }
TEST(d) {
	helper_d(); }
TEST(e) {
	helper_e(); }
int main() { a(); b(); c(); d(); e(); }
END
build_and_run app.cc

# The probes of configure and CMake, with counts but no notes or the other way round.
mkdir -p CMakeFiles/3.25.1/CompilerIdC
cp app.gcda conftest.gcda
cp app.gcda a-conftest.gcda
head -c 9 app.gcno >CMakeFiles/3.25.1/CompilerIdC/a-CMakeCCompilerId.gcno

capture --all --strict --dialect full .
expect_records FNL app.cc '0,2,3 1,4,5 2,6,7 3,8,9 4,10,11 5,12,12'
expect_no_message warning
expect_message 'inputs: 1 paired$'

# Warnings of one kind are counted, and the first few are listed.
sed -i '/^TEST/s|$| // LCOV_EXCL_STOP|' app.cc
capture .
[ "$(grep -c warning stderr)" = 1 ]
expect_message 'warning: 5 markers do not pair up \[mismatch\]'
expect_message 'app.cc:2: LCOV_EXCL_STOP without a START'
expect_message 'and 2 more; -v lists them'

capture -v .
expect_message 'app.cc:10: '
capture --ignore-errors mismatch .
expect_no_message warning
capture -q .
expect_message warning
expect_text stdout </dev/null
capture -qq .
expect_text stderr </dev/null

echo old >out.info
expect_status 3 covfold capture --strict -o out.info .
[ "$(grep -c 'error: .*\[mismatch\]' stderr)" = 5 ]
echo old | expect_text out.info
capture --strict --ignore-errors mismatch .
expect_message warning

# One name at two start lines, as when a header is built under two configurations.
mkdir twice
cd twice
printf '#ifdef OLD\nstatic int f(void) { return 0; }\n#else\nstatic int f(void) { return 0; }\n#endif\n' >f.h
echo 'int old(void) { return f(); }' >old.c
echo 'int old(void); int main(void) { return f() + f() + old(); }' >new.c
compile -include f.h -DOLD old.c
compile -include f.h new.c
link_and_run old.o new.o
capture .
expect_records FN f.h 2,f
expect_records FNDA f.h 3,f
expect_message "f.h:2: 'f' also starts on line 4"
