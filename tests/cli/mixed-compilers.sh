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
