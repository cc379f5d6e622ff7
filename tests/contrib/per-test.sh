#!/bin/sh
# contrib/per-test/run-each.py gives each test of CTest and of Meson a folder of its own.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need cmake
need meson
need ninja
need python3
cat >main.c <<'END'
int main(int argc, char **argv)
{
	if (argc == 2)
		return 0;
	if (argc == 3)
		return 0;
	return !!argv;
}
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.19)
project(app C)
enable_testing()
add_executable(app main.c)
add_test(NAME "Args.One/1" COMMAND app a)
add_test(NAME "Args.One/1 (and two)" COMMAND app a b)
set_tests_properties("Args.One/1" PROPERTIES RUN_SERIAL TRUE)
add_test(NAME broken COMMAND app)
END
cat >meson.build <<'END'
project('app', 'c')
app = executable('app', 'main.c')
test('Args.One/1', app, args: ['a'], is_parallel: false)
test('Args.One/1 (and two)', app, args: ['a', 'b'], suite: 'slow')
test('broken', app)
END
cmake -G Ninja -B by-cmake -DCMAKE_C_FLAGS=--coverage .
meson setup -Db_coverage=true by-meson

for build in by-cmake by-meson; do
	ninja -C $build
	expect_status 1 python3 "$top_srcdir/contrib/per-test/run-each.py" -j2 $build runs
	expect_output '^FAILED broken$'
	expect_output '^2 of 3 tests passed$'
	covfold capture --project --test-per-directory --build-directory $build -o tests.info runs
	for line in 4 6 7; do
		covfold tests --line main.c:$line tests.info
	done >names
	expect_text names <<-'END'
		Args.One/1
		Args.One/1 (and two)
		broken
	END
	expect_status 2 python3 "$top_srcdir/contrib/per-test/run-each.py" $build runs
	rm -r runs
done
