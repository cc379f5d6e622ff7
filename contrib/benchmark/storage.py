#!/usr/bin/env python3
"""Time a capture from a cold cache, and from many GCOV_PREFIX folders, summed or as tests.

docs/benchmarks.md has the method.
"""
import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import (MEGABYTE, Command, cat_of, check_output, peak_memory, print_table,
                     sources_of, take_turns)

LCOV_FOLDERS = 3


def capture(options: argparse.Namespace, output: Path, *words: str) -> Command:
    return Command([options.covfold, "capture", "-j2", "-o", str(output), *words], output=output)


def ratio(what: str, ours: Command, other: Command) -> list[str]:
    return [what, f"{ours.median:.3f} s", f"{other.median:.3f} s",
            f"{ours.median / other.median:.2f}"]


def measure_cold(options: argparse.Namespace, counts: list[Path], scratch: Path) -> list[str]:
    files = [file for gcda in counts for file in (gcda, gcda.with_suffix(".gcno"))]
    ours = capture(options, scratch / "cold.info", str(options.tree))
    cat = cat_of(files, scratch)
    ours.run()
    ours.cold = cat.cold = [*files, *filter(Path.exists, sources_of(scratch / "cold.info"))]
    take_turns([cat, ours], options.runs)
    check_output(scratch / "cold.info", branches=False)
    return ratio("From a cold cache / two cats, cold too", ours, cat)


def total_count(tracefile: Path) -> int:
    with tracefile.open("rb") as file:
        return sum(int(line.split(b",")[1]) for line in file if line.startswith(b"DA:"))


def measure_lcov(options: argparse.Namespace, tests: Command, scratch: Path) -> list[str]:
    """lcov takes one run for each test, and needs the notes beside the counts."""
    seconds = 0.0
    for number in range(min(LCOV_FOLDERS, options.folders)):
        folder, output = scratch / f"all/{number}", scratch / "lcov.info"
        for file in list(folder.rglob("*.gcda")):
            notes = file.with_suffix(".gcno")
            notes.symlink_to("/" / notes.relative_to(folder))
        lcov = Command([options.lcov, "--capture", "--parallel", "2", "--test-name", f"t{number}",
                        "--directory", str(folder), "--output-file", str(output),
                        "--ignore-errors", "inconsistent,source,mismatch,negative"])
        lcov.measure()
        check_output(output, branches=False)
        seconds += lcov.median / min(LCOV_FOLDERS, options.folders)
    each = tests.median / options.folders
    return ["lcov, for each test / covfold", f"{seconds:.3f} s", f"{each:.4f} s",
            f"{seconds / each:.0f}"]


def measure_folders(options: argparse.Namespace, counts: list[Path],
                    scratch: Path) -> list[list[str]]:
    for number in range(options.folders):
        for file in counts:
            copy = scratch / f"all/{number}" / file.relative_to(file.anchor)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    os.sync()  # so that writing the copies back does not run beside the timings
    one, many = (capture(options, scratch / name, "--build-directory", str(options.tree),
                         str(scratch / top)) for name, top in (("one", "all/0"), ("many", "all")))
    tests = capture(options, scratch / "tests", "--build-directory", str(options.tree),
                    "--test-per-directory", "--memory=256", str(scratch / "all"))
    take_turns([one, many, tests], options.runs)
    check_output(scratch / "one", branches=False)
    for name in "many", "tests":
        if total_count(scratch / name) != options.folders * total_count(scratch / "one"):
            sys.exit("storage: the counts of the folders do not add up")
    memory = sum(peak_memory(tests)) / MEGABYTE
    rows = [ratio(f"{options.folders} `GCOV_PREFIX` folders / one", many, one),
            ratio(f"Those as tests, in {memory:.0f} MB / summed", tests, many)]
    return rows + ([measure_lcov(options, tests, scratch)] if options.lcov else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", metavar="TREE", type=Path)
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--lcov", metavar="PATH")
    parser.add_argument("--folders", type=int, default=50, help="0 leaves that part out")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    counts = sorted(options.tree.resolve().rglob("*.gcda"))
    with tempfile.TemporaryDirectory() as scratch:
        folders = measure_folders(options, counts, Path(scratch)) if options.folders > 0 else []
        print_table([["Capture", "Time", "Against", "Ratio"], *folders,
                     measure_cold(options, counts, Path(scratch))])


if __name__ == "__main__":
    main()
