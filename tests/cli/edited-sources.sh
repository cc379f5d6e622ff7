#!/bin/sh
# A source whose lines have moved since its build is a warning. A clean build never is.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.cc <<'END'
#define CASE(n) struct n { n() {} int run(); }; static n the_##n; int n::run()
#define END_CASE }
CASE(first)
{
	return 0;
END_CASE
int
twice(int x)
{
	x += x;
	return x;
}

int main()
{
	int x = the_first.run();
	x = twice(x);
	return x;
}
END
build_and_run app.cc
cp app.cc built
touch -d '+1 hour' app.cc
capture --strict .
cp out.info before.info

for edit in '1i // a comment' '10d' '16a x++;' '17d' '13,19d'; do
	sed "$edit" built >app.cc
	capture .
	expect_message 'edited after its build'
	expect_message "app.cc:[0-9]+: '(main|twice\(int\)|first::run\(\))' (started|ended) here when it was compiled"
done
expect_status 3 covfold capture --strict -o out.info .

# An edit that moves no function does no harm.
sed 's/x += x/x *= 2/; $a // the end' built >app.cc
capture --strict .

# Two builds of different texts give one function two start lines.
sed '13i // a comment' built >app.cc
rm app.gcda
build_and_run app.cc
capture --strict .
cp out.info after.info
merge before.info after.info
expect_message "'main' also starts on line 15"
expect_message 'probably edited'

# After #line, the compiler's numbers are not those of the text.
rm app.*
printf '#line 40\nint main(void)\n{\n\treturn 0;\n}\n' >app.c
build_and_run app.c
capture --strict .
