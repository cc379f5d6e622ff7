#!/bin/sh
# lcov --list keeps lcov 2.5's layout, from which the tables here were taken.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

use_links
{
	section /home/u/project/src/main.c FN:1,f FNDA:1,f DA:1,1 DA:2,0 DA:3,1
	section /home/u/project/src/a_name_that_is_far_too_long_for_any_column_at_all.c DA:1,1
	section /home/u/project/lib/x.c BRDA:1,0,0,1 BRDA:1,0,1,0 DA:1,1
	# shellcheck disable=SC2046
	section /usr/include/big.h $(seq -f 'DA:%g,0' 100200)
} >in.info

for options in '' '--rc lcov_list_truncate_max=50 --rc lcov_list_width=120' \
	'--list-full-path --branch-coverage --exclude too_long'; do
	# shellcheck disable=SC2086
	lcov -q -q --list in.info $options
done | sed 's/ *$//' >tables
expect_text tables <<'EOF'
                                    |Lines      |Functions
Filename                            |Rate    Num|Rate  Num
==========================================================
[/home/u/project/lib/]
x.c                                 | 100%     1|    -   0

[/home/u/project/src/]
a_name_that_is_fa..._column_at_all.c| 100%     1|    -   0
main.c                              |66.7%     3| 100%   1

[/usr/include/]
big.h                               | 0.0%  100k|    -   0
==========================================================
                              Total:| 0.1%  100k| 100%   1
                                                                            |Lines      |Functions
Filename                                                                    |Rate    Num|Rate  Num
==================================================================================================
/home/u/project/lib/x.c                                                     | 100%     1|    -   0
/home/u/project/src/a_name_that_is_far_too_long_for_any_column_at_all.c     | 100%     1|    -   0
/home/u/project/src/main.c                                                  |66.7%     3| 100%   1
/usr/include/big.h                                                          | 0.0%  100k|    -   0
==================================================================================================
                                                                      Total:| 0.1%  100k| 100%   1
                          |Lines       |Functions  |Branches
Filename                  |Rate     Num|Rate    Num|Rate     Num
================================================================
/home/u/project/lib/x.c   | 100%      1|    -     0|50.0%      2
/home/u/project/src/main.c|66.7%      3| 100%     1|    -      0
/usr/include/big.h        | 0.0% 100200|    -     0|    -      0
================================================================
                    Total:| 0.1% 100204| 100%     1|50.0%      2
EOF
