#!/bin/sh
# Each dialect writes the records of a program that was counted by hand.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.cc <<'END'
template <typename T> T positive(T x) {
	if (x < 0)
		throw 1;
	return x; }
int unused(int x) {
	if (x)
		x++;
	return x; }
int main() {
	try { positive(1); } catch (...) { }
	return positive(0L) + positive(0); }
END
build_and_run app.cc

lines='DA:1,3
DA:2,3
DA:3,0
DA:4,3
DA:5,0
DA:6,0
DA:7,0
DA:8,0
DA:9,1
DA:10,1
DA:11,1
LF:11
LH:6
end_of_record'
calls='FNDA:2,_Z8positiveIiET_S0_
FNDA:1,_Z8positiveIlET_S0_
FNDA:0,_Z6unusedi
FNDA:1,main
FNF:4
FNH:3'

capture --branch-coverage .
expect_text out.info <<END
TN:
SF:$here/app.cc
FN:1,_Z8positiveIiET_S0_
FN:1,_Z8positiveIlET_S0_
FN:5,_Z6unusedi
FN:9,main
$calls
BRDA:2,0,0,0
BRDA:2,0,1,3
BRDA:6,0,0,-
BRDA:6,0,1,-
BRDA:10,0,0,1
BRDA:10,0,1,0
BRF:6
BRH:2
$lines
END
expect_text stdout <<'END'
Summary coverage rate:
  source files: 1
  lines.......: 54.5% (6 of 11 lines)
  functions...: 75.0% (3 of 4 functions)
  branches....: 33.3% (2 of 6 branches)
END
echo 'covfold: inputs: 1 paired' | expect_text stderr

capture --branch-coverage --dialect 2.0 .
expect_records FN app.cc '1,4,_Z8positiveIiET_S0_ 1,4,_Z8positiveIlET_S0_ 5,8,_Z6unusedi 9,11,main'
expect_records BRDA app.cc '2,0,0,0 2,0,1,3 6,0,0,- 6,0,1,- 10,0,0,1 10,e0,1,0'

# The full dialect's FNF and FNH count start lines. GCC 14 and later label their branches.
capture --branch-coverage --dialect=full --test-name unit_1 .
sed -E 's/^(BRDA:[^,]*,[^,]*),[^,]*,/\1,LABEL,/' out.info >unlabelled.info
expect_text unlabelled.info <<END
TN:unit_1
SF:$here/app.cc
FNL:0,1,4
FNA:0,2,_Z8positiveIiET_S0_
FNA:0,1,_Z8positiveIlET_S0_
FNL:1,5,8
FNA:1,0,_Z6unusedi
FNL:2,9,11
FNA:2,1,main
FNF:3
FNH:2
BRDA:2,f0,LABEL,0
BRDA:2,0,LABEL,3
BRDA:6,f0,LABEL,-
BRDA:6,0,LABEL,-
BRDA:10,f0,LABEL,1
BRDA:10,e0,LABEL,0
BRF:6
BRH:2
$lines
END

capture --no-function-coverage .
printf 'TN:\nSF:%s\n%s\n' "$here/app.cc" "$lines" | expect_text out.info
tail -n 1 stdout | grep -q '^  lines'

capture -t 'my test-1' .
grep -qx 'TN:my_test_1' out.info
expect_message "warning: 1 name was changed .*\[format\]"

# The portable dialect stops at what a signed 64-bit reader can hold; the others do not.
printf 'SF:a.c\nDA:1,9223372036854775808\nend_of_record\n' >large.info
covfold merge -q --dialect portable large.info | grep -x DA:1,9223372036854775807
covfold merge -q --dialect full large.info | grep -x DA:1,9223372036854775808
