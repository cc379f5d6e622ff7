#!/bin/sh
# list gives exact figures in lcov's layout, sorted or rolled up as asked.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

{
	section /p/src/core/a.c FN:1,f FNDA:1,f DA:1,1 DA:2,0 DA:3,0 DA:4,1 DA:5,1
	section /p/src/b.c DA:1,0
	section /p/tests/t.c DA:1,1 BRDA:1,0,0,1 BRDA:1,0,1,-
} >in.info

expect_status 0 covfold list in.info
sed -i 's/ *$//' stdout
expect_text stdout <<'END'
               |Lines       |Functions  |Branches
Filename       |Rate     Num|Rate    Num|Rate     Num
=====================================================
/p/src/b.c     | 0.0%      1|    -     0|    -      0
/p/src/core/a.c|60.0%      5| 100%     1|    -      0
/p/tests/t.c   | 100%      1|    -     0|50.0%      2
=====================================================
         Total:|57.1%      7| 100%     1|50.0%      2
END

rows() {
	covfold list "$@" in.info | sed -n 's/^\(\/[^ |]*\) *|\([^|]*\)|.*/\1 \2/p' | xargs
}
[ "$(rows --sort missed)" = '/p/src/core/a.c 60.0% 5 /p/src/b.c 0.0% 1 /p/tests/t.c 100% 1' ]
[ "$(rows --by-directory --sort rate)" = '/p/src/ 0.0% 1 /p/src/core/ 60.0% 5 /p/tests/ 100% 1' ]
[ "$(rows --depth 1)" = '/p/src/ 50.0% 6 /p/tests/ 100% 1' ]
covfold list --sort missed in.info | grep -q 'Total:.*|     3$'
