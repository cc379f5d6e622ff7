#!/bin/sh
# A CMake coverage target, with the calls that CodeCoverage.cmake makes, works through the links.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need cmake
use_links
write_project
echo 'int unused(void) { return 1; }' >src/unused.c
echo 'int vendored(void) { return 1; }' >src/vendored.c
cat >CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.13)
project(app C)
find_program(LCOV lcov REQUIRED)
find_program(GENHTML genhtml REQUIRED)
set(CMAKE_C_FLAGS --coverage)
add_executable(app src/main.c src/util.c src/vendored.c)
add_library(unused src/unused.c)
set(run ${LCOV} --gcov-tool gcov)
add_custom_target(coverage
  COMMAND ${run} -directory . -b ${PROJECT_SOURCE_DIR} --zerocounters
  COMMAND ${run} -c -i -d . -b ${PROJECT_SOURCE_DIR} -o app.base
  COMMAND app
  COMMAND ${run} --directory . -b ${PROJECT_SOURCE_DIR} --capture --output-file app.capture
  COMMAND ${run} -a app.base -a app.capture --output-file app.total
  COMMAND ${run} --remove app.total */vendored.c /usr/* --output-file app.info
  COMMAND ${GENHTML} -o report app.info
  DEPENDS app unused VERBATIM)
EOF
cmake -S . -B build
cmake --build build --target coverage
expect_status 0 cmake --build build --target coverage
expect_output 'lines\.*: 83.3% \(5 of 6 lines\)'
cp build/app.info out.info
expect_sources "$here/src/main.c" "$here/src/twice.h" "$here/src/unused.c" "$here/src/util.c"
expect_records DA twice.h 1,2 # not 4: the counters were zeroed in between
grep -q unused.c build/report/src/index.html || grep -q unused.c build/report/index.html
