#!/bin/sh
# The manual page has an entry for each option in the table, and for no other, and says which
# commands take it.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

commands=$(covfold --complete | cut -f 1 | grep -Ev '^(lcov|geninfo|genhtml)$')
for command in $commands; do
	covfold "$command" --help-all | sed -nE "s/^  (-., |    )(--[a-z-]+).*/\2 $command/p"
	[ "$(covfold "$command" --help | wc -l)" -le 32 ]
done | sort -u >from-help
sed -n '/^\.SH OPTIONS/,/^\.SH [^O]/{/^\.TP/{n;/\\-\\-/{N;s/\n/ /p;};}}' "$top_srcdir/man/covfold.1" |
	sed 's/\\-/-/g' | while read -r entry; do
	takers=${entry##*\[}
	for command in $commands; do
		case $takers in
		all\ but*$command*) continue ;;
		all* | *$command*) ;;
		*) continue ;;
		esac
		echo "$entry" | grep -oE -e '--[a-z-]+' | sed "s/\$/ $command/"
	done
done | sort >from-manual
[ "$(wc -l <from-help)" -gt 200 ]
diff -u from-help from-manual

need groff
for page in covfold.1 covfold.yaml.5; do
	grep -qF "\"$(covfold --version)\"" "$top_srcdir/man/$page"
	groff -man -ww -z "$top_srcdir/man/$page" 2>stderr
	expect_text stderr </dev/null
done
