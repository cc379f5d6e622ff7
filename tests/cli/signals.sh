#!/bin/sh
# SIGTERM ends the coordinator and its workers, and so does SIGKILL.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need pgrep
seq -f 'int a_function_with_a_long_name_%g(void) { return 0; }' 3000 >many.c
compile many.c
mkdir tmp
mkfifo pipe

alive() {
	state=$(ps -o stat= -p "$1") && [ "${state#Z}" = "$state" ]
}

for signal in 15 9; do
	# The run stalls, workers and all, on a pipe that is read no further.
	"$COVFOLD" capture -j2 --tempdir tmp -o - many.gcno >pipe 2>stderr &
	coordinator=$!
	exec 3<pipe
	head -c 1 <&3 >/dev/null
	workers=$(pgrep -P $coordinator)
	[ "$(echo "$workers" | wc -l)" = 2 ]

	kill -$signal $coordinator
	status=0
	wait $coordinator || status=$?
	[ $status = $((128 + signal)) ]
	for worker in $workers; do
		tries=0
		while alive "$worker"; do
			[ $((tries += 1)) -lt 300 ] || fail "worker $worker lives on"
			sleep 0.1
		done
	done
	exec 3<&-
	expect_text stderr </dev/null
	[ -z "$(ls -A tmp)" ]
done
