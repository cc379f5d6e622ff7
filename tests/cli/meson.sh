#!/bin/sh
# Meson's coverage-html target works through the links.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need meson
need ninja
use_links
write_project
echo "project('app', 'c')
test('run', executable('app', 'src/main.c', 'src/util.c'))" >meson.build
meson setup -Db_coverage=true build
ninja -C build test
expect_status 0 ninja -C build coverage-html
expect_output 'lines\.*: 100.0% \(5 of 5 lines\)'
expect_output 'no messages were reported'
grep -q util.c build/meson-logs/coveragereport/src/index.html
