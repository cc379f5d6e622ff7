#!/bin/sh
# The Slurm submitter, on a private cluster that listens on loopback alone.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

PATH=$PATH:/usr/sbin
for program in munged mungekey slurmctld slurmd sbatch sinfo python3; do
	need $program
done
host=$(uname -n | cut -d . -f 1)
[ "$(getent ahostsv4 "$host" | cut -d ' ' -f 1 | sort -u)" = 127.0.0.1 ] ||
	skip "Slurm would listen beyond loopback, as $host does not resolve to 127.0.0.1"

ports=$(python3 -c 'import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(s.getsockname()[1] for s in sockets))')
cluster=$here/cluster
mkdir -p "$cluster/state" "$cluster/spool"
chmod 755 "$here"
cat >"$cluster/slurm.conf" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=${ports% *}
SlurmdPort=${ports#* }
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes=$host Default=YES
END
SLURM_CONF=$cluster/slurm.conf
export SLURM_CONF

daemons=
stop_cluster() {
	for daemon in $daemons; do
		kill "$daemon" || true
		wait "$daemon" || true
	done
	remove_here
}
trap stop_cluster EXIT

start() {
	"$@" >"$cluster/$1.log" 2>&1 &
	daemons="$! $daemons"
}

# wait_until COMMAND...
wait_until() {
	tries=0
	until "$@"; do
		[ $((tries += 1)) -lt 300 ] || { tail "$cluster"/*.log && fail "timed out: $*"; }
		sleep 0.2
	done
}

is_idle() {
	[ "$(sinfo -h -o %t)" = idle ] && [ -z "$(squeue -h)" ]
}

mungekey --create --keyfile "$cluster/munge.key"
start munged -F --force --origin=127.0.0.1 --socket="$cluster/munge.socket" \
	--key-file="$cluster/munge.key" --pid-file="$cluster/munged.pid" --seed-file="$cluster/seed"
wait_until test -S "$cluster/munge.socket"
start slurmctld -D -c
start slurmd -D
wait_until is_idle

submit() {
	"$top_srcdir/contrib/farm/covfold-slurm" -n 3 -o 'farm 1%.info' "$@"
}

build_project
set -- --branch-coverage --substitute "s#/src/#/it's \\\$here/#" --no-markers build
capture "$@"
expect_status 0 submit -s --time=5 -- "$@"
cmp farm*.info out.info
grep -q 'source files: 3' stdout
[ "$(echo farm*)" = 'farm 1%.info' ]

rm farm*.info
expect_status 0 submit -d -- "$@"
grep -Eqx '[0-9]+' stdout
wait_until is_idle
cmp farm*.info out.info
[ "$(echo farm*)" = 'farm 1%.info' ]

# One task fails, though it writes its fragment. No result and no fragment is left.
keep_first_bytes 20 build/util.gcda
expect_status 3 submit -- --keep-going build
expect_message 'the tasks of these shards failed: [123]$'
expect_message 'util.gcda: the file ends early'
cmp farm*.info out.info
[ -z "$(find farm*.shards.* -type f ! -name '*.log')" ]
wait_until is_idle

rm -r farm*.shards.*
expect_status 1 submit -s --partition=none -- build
[ "$(echo farm*)" = 'farm 1%.info' ]
