#!/bin/sh
# An automake project with AX_CODE_COVERAGE works through the links.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need autoreconf
[ -f "$(aclocal --print-ac-dir)/ax_code_coverage.m4" ] || skip 'autoconf-archive is not installed'

# The macro removes /tmp/* from its report, so the project must lie elsewhere.
case $OLDPWD/ in
*/tmp/*) parent=${HOME:-/tmp} ;;
*) parent=$OLDPWD ;;
esac
case $parent/ in */tmp/*) skip 'both the build and the home directory lie below a tmp' ;; esac
[ -w "$parent" ] || skip "$parent cannot be written"
rmdir "$here"
here=$(new_directory "$parent")
cd "$here"
use_links
unset MAKEFLAGS MAKELEVEL TESTS CFLAGS
write_project
sed -i 's/return twice(x);/if (x) return 1; return twice(x);/' src/util.c
cat >configure.ac <<'EOF'
AC_INIT([app], [1.0])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
AX_CODE_COVERAGE
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
EOF
cat >Makefile.am <<'EOF'
include $(top_srcdir)/aminclude_static.am
CODE_COVERAGE_BRANCH_COVERAGE = 1
check_PROGRAMS = app
TESTS = app
app_SOURCES = src/main.c src/util.c
AM_CFLAGS = $(CODE_COVERAGE_CFLAGS)
LDADD = $(CODE_COVERAGE_LIBS)
clean-local: code-coverage-clean
EOF
autoreconf -i
./configure --enable-code-coverage CFLAGS=
expect_status 0 make check-code-coverage V=1
expect_output 'branches\.*: 50.0% \(1 of 2 branches\)'
grep -x TN:app_1_0 app-1.0-coverage.info
[ -s app-1.0-coverage/index.html ]
make code-coverage-clean
[ -z "$(find . -name '*.gcda')" ]
