#!/usr/bin/env python3
"""Measure how a capture scales: with the size of the tree, the workers and the memory budget.

LARGE and SMALL come from scale-corpus.py. docs/benchmarks.md has the method.
"""
import argparse
import filecmp
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from measure import (MEGABYTE, Command, check_output, children_of, peak_memory, print_table,
                     proc_figure, sources_of, take_turns, write_diff)

SAMPLE_SECONDS = 0.02
MANY_WORKERS = 56


@dataclass
class Observation:
    """One run, watched from outside."""
    bytes_read: list[tuple[float, int]] = field(default_factory=list)  # by the workers, over time
    coordinator_seconds: float = 0  # of CPU time, as is the next
    worker_seconds: float = 0

    def moment_of(self, amount: float) -> float:
        for (before, less), (after, more) in zip(self.bytes_read, self.bytes_read[1:]):
            if less < amount <= more:
                return before + (after - before) * (amount - less) / (more - less)
        sys.exit("scaling: the run was too short to watch")

    def seconds_for(self, start: float, end: float) -> float:
        return self.moment_of(end) - self.moment_of(start)


def observe(command: Command) -> Observation:
    seen = Observation([(time.perf_counter(), 0)])
    by_worker: dict[int, int] = {}
    assert command.output
    command.output.unlink(missing_ok=True)
    before = os.times()
    process = command.start()
    # The process is left a zombie, as its own CPU time can be told from its children's only then.
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        for pid in children_of(process.pid):
            by_worker[pid] = max(by_worker.get(pid, 0), proc_figure(pid, "io", "rchar"))
        seen.bytes_read.append((time.perf_counter(), sum(by_worker.values())))
        time.sleep(SAMPLE_SECONDS)
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    seen.coordinator_seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    command.finish(process)
    after = os.times()
    seen.worker_seconds = (after.children_user + after.children_system - before.children_user
                           - before.children_system - seen.coordinator_seconds)
    return seen


def pairs_and_bytes(tree: Path) -> tuple[int, int]:
    counts = list(tree.rglob("*.gcda"))
    return len(counts), sum(file.stat().st_size + file.with_suffix(".gcno").stat().st_size
                            for file in counts)


def write_gate_inputs(tracefile: Path, scratch: Path) -> list[str]:
    """Rules of every kind, 50 components, and a diff of 200 sources. Gives the flags for them."""
    paths = list(map(str, sources_of(tracefile)))
    directories = sorted({os.path.dirname(path) for path in paths})
    components = [{"name": name, "paths": name, "lines": 0}
                  for name in directories[::max(len(directories) // 50, 1)][:50]]
    (scratch / "rules.yaml").write_text(json.dumps({"gate": {
        "total": {"lines": 0}, "per-file": {"lines": 0, "functions": 0}, "components": components,
        "changed": {"lines": 0}}}))
    present = [Path(path) for path in paths if os.path.isfile(path)]
    write_diff(scratch / "change.diff", present[::max(len(present) // 200, 1)][:200], 100)
    return [f"--config={scratch}/rules.yaml", f"--diff={scratch}/change.diff"]


def measure_gate(options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    tracefile = scratch / "two.info"
    summary = Command([options.covfold, "summary", "-j2", str(tracefile)])
    gate = Command([options.covfold, "gate", "-j2", *write_gate_inputs(tracefile, scratch),
                    str(tracefile)])
    take_turns([summary, gate], 2 * options.runs + 1)
    return [["Time of `gate` / of `summary`, on the tracefile",
             f"{gate.median / summary.median:.2f} ({gate.median:.2f} s)"]]


def measure(options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    def capture(name: str, tree: Path, *words: str) -> Command:
        output = scratch / (name if name.endswith(".gz") else f"{name}.info")
        return Command([options.covfold, "capture", *words, "-o", str(output), str(tree)],
                       output=output)

    (pairs, size), (few, _) = pairs_and_bytes(options.large), pairs_and_bytes(options.small)
    small = capture("small", options.small, "-j2")
    two = capture("two", options.large, "-j2")
    one = capture("one", options.large, "-j1")
    tight = capture("tight", options.large, "-j2", f"--memory={options.memory}")
    many = capture("many", options.large, f"-j{MANY_WORKERS}")
    twins = Command(["sh", "-c", '"$@" "$0.1" & "$@" "$0.2" && wait $! && rm "$0".[12]',
                     str(scratch / "twin"), options.covfold, "capture", "-j1", options.large, "-o"])
    profiled = capture("profiled", options.large, "-j2", f"--profile={scratch}/profile.json")
    packed = capture("packed.gz", options.large, "-j2")
    take_turns([small, two, profiled, packed, one, tight, twins], options.runs)
    runs = [observe(two) for _ in range(options.runs)]
    many.measure()
    check_output(scratch / "two.info", branches=False)
    for other in ("one", "tight", "many"):
        if not filecmp.cmp(scratch / "two.info", scratch / f"{other}.info", shallow=False):
            sys.exit(f"scaling: the run '{other}' gave other bytes")

    subprocess.run(["sh", "-c", "gzip -dc packed.gz | cmp - two.info"], cwd=scratch, check=True)

    decay = statistics.median(run.seconds_for(1, size / 10) / run.seconds_for(size * 0.9, size)
                              for run in runs)
    serial = statistics.median(run.coordinator_seconds for run in runs)
    parallel = statistics.median(run.worker_seconds for run in runs)
    budget = f"`--memory {options.memory}`"
    return [
        ["Figure", "Value"],
        [f"{pairs:,} pairs, two workers", f"{two.median:.2f} s"],
        ["Rate in the last tenth of the input / in the first", f"{decay:.2f}"],
        [f"Time for {pairs:,} pairs / for {few:,}", f"{two.median / small.median:.1f}"],
        [f"Peak memory with {budget}", f"{sum(peak_memory(tight)) / MEGABYTE:.0f} MB"],
        [f"Time with {budget} / without", f"{tight.median / two.median:.2f}"],
        ["Time with `--profile` / without", f"{profiled.median / two.median:.2f}"],
        ["Time to `.gz` / to a plain file", f"{packed.median / two.median:.2f}"],
        ["CPU time of the coordinator, and of the workers", f"{serial:.2f} s, {parallel:.1f} s"],
        ["The coordinator's share", f"{100 * serial / (serial + parallel):.1f}%"],
        ["Time with one worker / with two", f"{one.median / two.median:.2f}"],
        ["What a second processor gives two unrelated runs",
         f"{2 * one.median / twins.median:.2f}"],
        [f"Bytes with one worker, {MANY_WORKERS} workers and {budget}", "the same"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", metavar="LARGE", type=Path)
    parser.add_argument("small", metavar="SMALL", type=Path)
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--memory", type=int, default=256, metavar="MB")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(measure(options, Path(scratch)) + measure_gate(options, Path(scratch)))


if __name__ == "__main__":
    main()
