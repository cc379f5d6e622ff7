#!/bin/sh
# The filters of lines and functions, on made-up counts.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >a.cc <<'EOF'
void f(int x)
{
	if (x) {
		g(); /* a comment with a } in it
		*/
	}
	while (x--)
	{
	}

#ifdef FEW
	int few[] = {
		1, -2.5, 0x3,
		{ "four", 4 },
		five,
	};
}
A::A()
	: b(1)
{
}
A::~A() { /* nothing */ }
void B::g() { ; };
void h() { g(); }
EOF
{
	echo SF:a.cc
	printf 'FN:%s\n' 1,17,f 18,21,make 22,22,end1 22,22,end2 23,23,g 24,24,h 30,31,lost
	printf 'DA:%s\n' 1,5 3,5 4,2 5,0 6,2 7,5 9,0 10,0 11,5 13,5 14,5 15,5 17,4 \
		18,1 19,1 21,0 22,1 23,0 24,1 30,1
	printf 'BRDA:%s\n' 3,0,0,2 3,0,1,3 30,0,0,1 30,0,1,0
	echo end_of_record
} >in.info

# removes 'LINE...' OPTION...: exactly those lines lose their DA.
removes() {
	gone=$1
	shift
	merge "$@" in.info
	expect_lines DA a.cc "$(sed -n 's/^DA:\([0-9]*\),.*/\1/p' in.info |
		grep -vxE "$(echo "$gone" | tr ' ' '|')" | xargs)"
}

# Line 6 follows a 0, and line 9 is all that there is of its loop. Line 17 differs from line 15.
removes 21 --filter brace
removes '5 10' --filter blank
removes '5 10 21' --filter LINE
removes 11 --filter directive
removes '13 14' --filter initializer
removes 30 --filter range
expect_lines BRDA a.cc 3
expect_lines FN a.cc '1 18 22 23 24'
removes '22 23' --filter trivial
expect_lines FN a.cc '1 18 24 30'
removes none --filter trivial --trivial-lines 1
removes '11 13 14 21' --filter brace,directive --filter initializer
sed -i 's/^DA:10,0/DA:10,7/' in.info
removes 5 --filter blank
removes '5 10' --filter blank --blank-if-hit
removes none --filter line,directive,trivial --c-extensions c,h --other-extensions ''

removes '3 4 24' --omit-lines 'if \(x' --omit-lines '\bg\(\);'
expect_lines BRDA a.cc 30
removes '18 19 21 22' --erase-functions '^make$|end2'
expect_lines FN a.cc '1 23 24 30'
removes none --omit-lines nowhere --erase-functions nobody
expect_message "omit-lines 'nowhere' is unused"
expect_message "erase-functions 'nobody' is unused"
expect_status 2 covfold merge --omit-lines '(' in.info
expect_message "omit-lines '\(': missing closing parenthesis"
expect_status 2 covfold merge --filter brase in.info
expect_message "unknown filter 'brase'.*'brace'"

expect_status 0 covfold summary --filter function in.info
expect_output '0 of 6 functions'
expect_status 0 covfold summary in.info
expect_output '0 of 7 functions'

section gone.c DA:1,1 >>in.info
merge --filter missing in.info
expect_sources a.cc
expect_no_message warning
merge --filter range in.info
expect_sources a.cc gone.c
expect_message 'gone.c: No such file'

expect_status 0 covfold summary --count-limit 7 in.info
expect_status 3 covfold summary --count-limit 6 in.info
expect_message 'a.cc:10: the count 7 is above the limit of 6 \[excessive\]'
