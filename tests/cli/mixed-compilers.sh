#!/bin/sh
# GCC's and clang's builds of one file give each condition two branches, with shards or without.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need clang
printf 'int main(int n, char **v)\n{\n\tif (n > 1)\n\t\tn++;\n\telse\n\t\tn--;\n\treturn 0;\n}\n' >app.c
for compiler in gcc clang; do
	mkdir $compiler
	$compiler --coverage -c app.c -o $compiler/$compiler.o
	$compiler --coverage $compiler/$compiler.o -o $compiler/app || skip "$compiler has no runtime"
done
gcc/app
clang/app one
clang/app two
capture --branch-coverage gcc clang
expect_records BRDA app.c '3,0,0,2 3,0,1,1'

for shard in 1 2 3 4 5; do
	covfold capture --branch-coverage --shard $shard/5 -o $shard.info gcc clang
done
[ "$(grep -l ^BRDA ./?.info | wc -l)" = 2 ]
covfold merge ./?.info | cmp - out.info

# A switch of GCC's has no fall-through, like a block of clang's. It stays apart from an `if`.
mkdir two
cd two
printf 'static inline int pick(int k)\n{\n\tCHOOSE(k)\n\treturn 0;\n}\n' >pick.h
printf '#define CHOOSE(k) if (k > 1) return 1;\n#include "pick.h"\nint one(int k) { return pick(k); }\n' >one.c
printf '#define CHOOSE(k) switch (k) { case 3: case 7: return 1; }\n#include "pick.h"\n%s\n' \
	'int one(int); int main(void) { return one(0) + pick(0); }' >two.c
gcc --coverage one.c two.c -o app
./app
capture --branch-coverage .
expect_records BRDA pick.h '3,0,0,0 3,0,1,1 3,1,0,0 3,1,1,1'
for shard in 1 2 3; do
	covfold capture --branch-coverage --shard $shard/3 -o $shard.info .
done
covfold merge -o half.info 1.info 2.info
covfold merge half.info 3.info | cmp - out.info

# Under --source-level too: the name may be a macro, and GCC marks the branches of calls.
printf '#define choose(k) switch (k) { case 3: case 7: return 1; }\n' >choose.h
printf '#include "choose.h"\nint main(int n, char **)\n{\n\tchoose(n);\n}\n' >app.cc
mkdir cxx
(cd cxx && g++ --coverage ../app.cc -o app && ./app)
capture --source-level cxx
expect_records BRDA app.cc '4,0,0,0 4,0,1,1'
