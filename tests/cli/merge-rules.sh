#!/bin/sh
# merge keeps test names, applies the path rules and converts between dialects.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

{
	echo TN:unit
	section /w/src/a.c FN:1,3,f FNDA:1,f BRDA:2,0,0,1 BRDA:2,e0,1,0 DA:1,1 DA:2,0
	section /w/third/b.c DA:1,1
	echo TN:system
	section /w/src/a.c FN:1,f FNDA:0,f DA:2,4
} >in.info

merge --exclude /third/ --substitute 's#/src/#/lib/#' --root /w in.info
expect_text out.info <<'END'
TN:system
SF:lib/a.c
FN:1,3,f
FNDA:0,f
FNF:1
FNH:0
DA:2,4
LF:1
LH:1
end_of_record
TN:unit
SF:lib/a.c
FN:1,3,f
FNDA:1,f
FNF:1
FNH:1
BRDA:2,0,0,1
BRDA:2,e0,1,0
BRF:2
BRH:1
DA:1,1
DA:2,0
LF:2
LH:1
end_of_record
END
expect_text stdout <<'END'
Summary coverage rate:
  source files: 1
  lines.......: 100.0% (2 of 2 lines)
  functions...: 100.0% (1 of 1 function)
  branches....: 50.0% (1 of 2 branches)
END

merge --forget-test-names --dialect portable --include a.c in.info
expect_records DA a.c '1,1 2,4'
expect_records FN a.c 1,f
expect_records BRDA a.c '2,0,0,1 2,0,1,0'

merge --no-branch-coverage --no-function-coverage in.info
if grep -E '^(BR|FN)' out.info; then
	fail 'a kind that was switched off is still there'
fi
expect_status 3 covfold merge -o out.info --exclude /w/ in.info
expect_message 'every source is excluded'

# Excluded branches are left out of a portable file, and the rest are still the same branches.
section a.c BRDA:2,fU0,0,1 BRDA:2,eU0,1,0 BRDA:2,f0,2,1 BRDA:2,0,3,0 DA:2,1 >full.info
covfold merge --dialect portable -o portable.info full.info
merge full.info portable.info
expect_records BRDA a.c '2,fU0,0,1 2,eU0,1,0 2,f0,2,2 2,0,3,0'

# Records come out in the order of their lines, whichever byte of the number differs.
set --
for line in 16777216 256 4294967295 65537 2 65536 16777215 255; do
	set -- "$@" "FN:$line,f$line" "FNDA:1,f$line" "BRDA:$line,0,0,1" "DA:$line,1"
done
section a.c "$@" >scattered.info
merge scattered.info
for tag in FN BRDA DA; do
	expect_lines "$tag" a.c '2 255 256 65536 65537 16777215 16777216 4294967295'
done
