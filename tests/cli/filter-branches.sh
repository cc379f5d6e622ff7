#!/bin/sh
# The filters of branches and conditions, on made-up counts.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >a.cc <<'EOF'
if (ready()) go();
std::vector<std::pair<int, const char *>> v = make(p->q, a << 2, "if ?", '<'); // while
call(first(),
     second() && third());
x = y & mask;
}
std::string &name = get();
std::vector<unsigned long> w(3);
EOF
{
	echo SF:a.cc
	printf 'BRDA:1,%s\n' f0,0,1 e0,1,0 f0,2,1 0,3,0 f1,0,1 e1,1,0 f2,0,1 e2,1,0 2,2,1
	for line in 2 3 4 5 6 7 8; do
		printf "BRDA:$line,%s\n" f0,0,1 0,1,0
	done
	printf 'MCDC:%s\n' 2,1,t,1,0,x 2,1,f,0,0,x 4,2,t,1,0,x 4,2,f,1,0,x 4,2,t,1,1,y 4,2,f,0,1,y
	echo DA:1,1
	echo end_of_record
} >in.info

merge --filter exception --include a.cc in.info
grep '^BRDA:1,' out.info >line1
printf 'BRDA:1,%s\n' fU0,0,1 eU0,1,0 0,2,1 fU1,0,1 eU1,1,0 f1,2,1 1,3,0 | expect_text line1
merge --filter exception,orphan --dialect portable in.info
grep '^BRDA:1,' out.info >line1
printf 'BRDA:1,%s\n' 0,2,1 0,3,0 | expect_text line1

# As for lcov, a type of two words could be a comparison.
merge --filter branch in.info
expect_lines BRDA a.cc '1 3 4 8'
expect_lines MCDC a.cc 4
cp out.info filtered.info
merge --filter branch --bitwise-conditions in.info
expect_lines BRDA a.cc '1 3 4 5 8'
merge --filter mcdc in.info
expect_lines MCDC a.cc 4

expect_status 0 covfold summary filtered.info
expect_output 'of 8 branches'
expect_status 0 covfold summary --count-excluded filtered.info
expect_output 'of 10 branches'

covfold merge --dialect portable -o portable.info in.info
merge --filter exception portable.info
expect_message 'a.cc: the input does not say which branches are exceptions'
expect_message 'capture with --dialect full'
