#!/usr/bin/env python3
"""Time covfold capture against gcov alone and its I/O, or merge against grcov, and measure memory.

Every figure is a ratio of medians from one run of this script, with a warm cache. The commands
take turns, so that a slow spell of the machine hits them all. docs/benchmarks.md has the method.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Optional

from measure import (MEGABYTE, Command, check_output, floor_of, peak_memory, print_table,
                     take_turns, write_list, write_variants)

MERGE_SIZES = (23, 230)
CAPTURE_HEADINGS = ["Tree", "Capture", "covfold", "gcov alone", "I/O alone", "gcov / covfold",
                    "covfold / I/O", "Peak memory"]
MERGE_HEADINGS = ["Tracefiles", "covfold", "For each", "grcov", "grcov / covfold", "Peak memory"]


def measure_capture(tree: Path, options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    counts = sorted(tree.resolve().rglob("*.gcda"))
    if not counts:
        sys.exit(f"benchmark: no .gcda files below {tree}")
    files = [file for gcda in counts for file in (gcda, gcda.with_suffix(".gcno"))]
    size = sum(file.stat().st_size for file in files)
    runs: list[tuple[Command, Command, Optional[Command]]] = []
    for branches in (False, True):
        output = scratch / f"branches-{branches}.info"
        covfold = Command([options.covfold, "capture", f"-j{options.jobs}", "-o", str(output),
                           str(tree)] + ["--branch-coverage"] * branches, output=output)
        gcov = ["xargs", "-0n1", f"-P{options.jobs}", options.gcov, "--json-format", "--stdout"]
        covfold.run()
        check_output(output, branches)
        runs.append((covfold, floor_of(files, output, scratch),
                     Command(gcov + ["-b"] * branches, write_list(scratch / "counts", counts))
                     if len(counts) <= options.gcov_limit else None))

    take_turns([each for run in runs for each in run if each], options.runs)

    rows = []
    for branches, (ours, floor, theirs) in zip((False, True), runs):
        peaks = peak_memory(ours)
        rows.append([
            f"{tree.name} ({len(counts):,} pairs, {size / MEGABYTE:,.0f} MB)",
            "with branches" if branches else "default",
            f"{ours.median:.3f} s",
            f"{theirs.median:.2f} s" if theirs else "-",
            f"{floor.median:.3f} s",
            f"{theirs.median / ours.median:.1f}" if theirs else "-",
            f"{ours.median / floor.median:.2f}",
            f"{sum(peaks) / MEGABYTE:.0f} MB",
        ])
    return rows


def measure_merge(tree: Path, options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    """Merges variants of the tree's tracefile, with branches. grcov gets only the smaller set."""
    inputs = [scratch / f"{number}.info" for number in range(max(MERGE_SIZES))]
    subprocess.run([options.covfold, "capture", "-qq", "--branch-coverage", "-o", inputs[0], tree],
                   check=True)
    write_variants(inputs[0], inputs)

    def merger(name: str, words: list[str], count: int) -> Command:
        return Command([*words, "-o", str(scratch / name), *map(str, inputs[:count])],
                       output=scratch / name)

    ours = [merger(f"ours-{count}", [options.covfold, "merge", f"-j{options.jobs}"], count)
            for count in MERGE_SIZES]
    grcov = merger("theirs", [options.grcov, "--threads", str(options.jobs), "--branch", "-tlcov"],
                   MERGE_SIZES[0])
    take_turns([*ours, grcov], options.runs)
    for command in [*ours, grcov]:
        assert command.output
        check_output(command.output, branches=True)
    return [[
        f"{count} of {tree.name} ({count * os.path.getsize(inputs[0]) / MEGABYTE:,.0f} MB)",
        f"{command.median:.3f} s",
        f"{1000 * command.median / count:.1f} ms",
        f"{grcov.median:.2f} s" if command is ours[0] else "-",
        f"{grcov.median / command.median:.1f}" if command is ours[0] else "-",
        f"{sum(peak_memory(command)) / MEGABYTE:.0f} MB",
    ] for count, command in zip(MERGE_SIZES, ours)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+",
                        help="a directory with .gcda and .gcno files below it")
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--gcov", default="gcov", help="the one that matches the trees' compiler")
    parser.add_argument("--merge", action="store_true", help="measure merge, not capture")
    parser.add_argument("--grcov", default="grcov")
    parser.add_argument("--jobs", type=int, default=2, help="for covfold and the others alike")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--gcov-limit", type=int, default=5000, metavar="PAIRS",
                        help="leave gcov out on larger trees, where it takes minutes")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    rows = [MERGE_HEADINGS if options.merge else CAPTURE_HEADINGS]
    measure = measure_merge if options.merge else measure_capture
    with tempfile.TemporaryDirectory() as scratch:
        for tree in options.trees:
            rows += measure(tree, options, Path(scratch))
    print_table(rows)


if __name__ == "__main__":
    main()
