#!/bin/sh
# One capture as shards under GNU parallel. Set PARALLEL='--sshlogin a,b --workdir .' to spread
# them over machines that share the file system.
#
# usage: parallel.sh SHARDS FILE CAPTURE_ARGUMENT...
set -eu

shards=$1
output=$2
shift 2
work=$(mktemp -d "$output.shards.XXXXXX")
trap 'rm -rf "$work"' EXIT

seq "$shards" | parallel --halt now,fail=1 --quote \
	covfold capture -q --shard "{}/$shards" -o "$work/{}.info" "$@"
covfold merge -o "$output" "$work"
