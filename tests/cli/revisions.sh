#!/bin/sh
# Inputs from different revisions of a source are an error that names both.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

section a.c VER:r1 DA:1,1 >old.info
{ echo TN:other && section a.c VER:r2 DA:1,1 && section b.c DA:1,1; } >new.info
section a.c DA:1,1 >unversioned.info

merge old.info unversioned.info
expect_records VER a.c r1
expect_status 3 covfold merge -o out.info new.info unversioned.info old.info
expect_message 'error: a.c: the version is r1 in old.info but r2 in new.info \[version\]'
expect_records DA a.c 1,2
expect_status 3 covfold merge --keep-going -o out.info new.info old.info
expect_sources b.c
merge --ignore-errors version --forget-test-names new.info old.info
expect_records VER a.c r1

printf 'int main(void)\r\n{ return 0; }' >app.c
build_and_run app.c
covfold capture --checksum -o before.info . 2>stderr || true
if grep -q 'built without it' stderr; then
	skip "covfold was built without libmd"
fi

checksum() {
	printf '%s' "$1" | md5sum | cut -c1-32 | tr a-f A-F | basenc -d --base16 | base64 | tr -d =
}
need basenc
merge before.info
expect_records DA app.c "1,1,$(checksum 'int main(void)') 2,1,$(checksum '{ return 0; }')"

echo ' /* edited */' >>app.c
covfold capture --checksum -o after.info .
expect_status 3 covfold summary before.info after.info
expect_message 'app.c:2: the checksum is .* in (before.info but .* in after|after.info but .* in before).info'
