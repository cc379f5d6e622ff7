#!/bin/sh
# bash and zsh complete commands, options and their values.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

scripts=$top_srcdir/contrib/completion
need bash

in_bash() {
	bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _covfold "$1"; echo "${COMPREPLY[*]}"' \
		"$scripts/covfold" "$COVFOLD" "$@"
}

[ "$(in_bash ge)" = 'geninfo genhtml' ]
[ "$(in_bash merge --fail-under-l)" = --fail-under-lines ]
[ "$(in_bash capture --sha)" = --shard ]
[ "$(in_bash merge --sha)" = '' ]
[ "$(in_bash capture --dialect '')" = 'portable 2.0 full' ]
[ "$(in_bash capture --progress = a)" = 'auto always' ]
[ "$(in_bash capture --progress a)" = '' ]
[ "$(in_bash merge --filter brace,orp)" = brace,orphan ]

need zsh
mkdir some-directory
# Types its arguments into a shell on a terminal of its own, with a tab after each.
cat >type.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD"
zpty -w shell 'enter() { print -r -- $BUFFER >>completed; BUFFER=; }; zle -N enter; bindkey ^T enter'
for line in $@[2,-1]; zpty -wn shell $line$'\t\C-t'
zpty -w shell exit
zpty -r shell >/dev/null
END
PATH=$(dirname "$COVFOLD"):$PATH TERM=dumb timeout 60 zsh type.zsh "$scripts" 'covfold capt' \
	'covfold capture --sha' 'covfold capture --dialect=po' 'covfold merge --filter brace,orp' \
	'covfold merge --root so' 'covfold list typ' || true # it fails as the terminal closes
sed 's/[ ,]$//' completed >found
expect_text found <<'END'
covfold capture
covfold capture --shard=
covfold capture --dialect=portable
covfold merge --filter brace,orphan
covfold merge --root some-directory/
covfold list type.zsh
END
