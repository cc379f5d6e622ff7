#!/bin/sh
# The manual page has an entry for each option in the table, and for no other.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

for command in $(covfold --complete | cut -f 1 | grep -Ev '^(lcov|geninfo|genhtml)$'); do
	covfold "$command" --help | sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p'
done | sort -u >from-help
sed -n '/^\.SH OPTIONS/,/^\.SH [^O]/{/^\.TP/{n;p;}}' "$top_srcdir/man/covfold.1" |
	sed 's/\\-/-/g' | grep -oE -e '--[a-z-]+' | sort >from-manual
[ "$(wc -l <from-help)" -gt 20 ]
diff -u from-help from-manual

need groff
for page in covfold.1 covfold.yaml.5; do
	grep -qF "\"$(covfold --version)\"" "$top_srcdir/man/$page"
	groff -man -ww -z "$top_srcdir/man/$page" 2>stderr
	expect_text stderr </dev/null
done
