#!/bin/sh
# show says what was missed, from a build or from a tracefile. The findings were counted by hand.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

mkdir src build
cat >src/parse.cc <<'END'
#include <string>
struct Parser {
	int recover(const std::string &token);
};
int Parser::recover(const std::string &token)
{
	auto twice = [](int n) {
		return 2 * n;
	};
	return twice(token.size());
}
int main(int argc, char **)
{
	int status = 0;
	if (argc > 1) {
		status = 1;

		status += argc;
	}
	if (argc > 9) return 9; // LCOV_EXCL_LINE
	return status;
}
END
printf 'int unused(void)\n{\n\treturn 1;\n}\n' >src/unused.c
(cd build && build_and_run ../src/parse.cc && compile ../src/unused.c)

expect_status 0 covfold show --strict build
expect_text stdout <<'END'
src/parse.cc:5: Parser::recover(std::string const&) was never called (4 lines)
src/parse.cc:15: `argc > 1` was never true, so lines 16-18 were not run
src/unused.c:1: unused was never called (2 lines)
END
expect_text stderr <<'END'
covfold: covered: 4 of 12 lines (33.3%), 1 of 4 functions (25.0%), 1 of 2 branches (50.0%)
END
cp stdout findings

# The same for any number of workers, and as a report.
expect_status 0 covfold show -q -j1 build
expect_text stderr </dev/null
cmp stdout findings
covfold capture --project --report show:report.txt build
cmp report.txt findings

expect_status 0 covfold show -C1 --include parse.cc --no-function-coverage build
sed -n '/:15:/,$p' stdout >last
expect_text last <<'END'
src/parse.cc:15: `argc > 1` was never true, so lines 16-18 were not run
        1     14 |         int status = 0;
        1*    15 |         if (argc > 1) {
    #####     16 |                 status = 1;
              17 |
    #####     18 |                 status += argc;
              19 |         }

END
expect_status 0 covfold show --full build
[ "$(grep -c ' |' stdout)" = 26 ]
expect_output '^ excluded     20 \|'
if grep "$(printf '\033')" stdout; then
	fail 'there is colour, and no terminal'
fi
expect_status 0 covfold show --color --context 0 build
expect_output "$(printf '^\033.31m    #####     16')"

# A tracefile has only the number of a branch. One on a line that did not run is no finding, and
# neither is a function while another instance of it ran.
{
	section a.cc FN:1,4,_Z1fIiEvv FN:1,4,_Z1fIcEvv FN:6,7,g FNDA:1,_Z1fIiEvv FNDA:0,_Z1fIcEvv \
		FNDA:0,g DA:1,1 DA:2,1 DA:3,0 DA:6,0 DA:7,0 DA:9,0 \
		BRDA:2,0,0,1 BRDA:2,0,1,0 BRDA:3,0,0,- BRDA:3,0,1,-
	# shellcheck disable=SC2046
	section "$(printf 'b\033.c')" DA:1,1 $(seq -f BRDA:1,0,%g,0 0 19) BRDA:1,0,20,1
} >a.info
expect_status 0 covfold show --context 2 a.info
expect_message 'a.cc: No such file'
grep -v '^b' stdout >first
expect_text first <<'END'
a.cc:2: branch 1 was never taken
a.cc:3: line 3 was not run
a.cc:6: g was never called (2 lines)
a.cc:9: line 9 was not run
END
expect_output '^b[[:print:]]*\.c:1: 20 of 21 branches were never taken$'
