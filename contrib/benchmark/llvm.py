#!/usr/bin/env python3
"""Time a capture of source-based coverage beside llvm-profdata merge and llvm-cov export.

docs/benchmarks.md has the method.
"""
import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import MEGABYTE, Command, check_output, peak_memory, print_table, take_turns

# $0 is the suffix of the tools' names, $1 a scratch directory, and the rest names the modules.
WITH_LLVM = ('scratch=$1; shift; '
             '"llvm-profdata$0" merge -j 2 -f "$scratch/list" -o "$scratch/all.profdata" && '
             '"llvm-cov$0" export -format=lcov -j 2 -instr-profile "$scratch/all.profdata" "$@" '
             '>"$scratch/theirs.info"')


def modules_of(tree: Path, covfold: str) -> list[str]:
    """llvm-cov has to be told which they are."""
    audit = subprocess.run([covfold, "capture", "-v", "-o", os.devnull, str(tree)], check=True,
                           text=True, capture_output=True).stderr
    prefix = "covfold: paired: "
    return [line[len(prefix):] for line in audit.splitlines() if line.startswith(prefix)]


def lines_of(tracefile: Path) -> dict[tuple[bytes, bytes], bytes]:
    lines, path = {}, b""
    for record in tracefile.read_bytes().splitlines():
        if record.startswith(b"SF:"):
            path = record
        elif record.startswith(b"DA:"):
            number, _, count = record.partition(b",")
            lines[path, number] = count
    return lines


def measure(what: str, operands: list[str], modules: list[str], profiles: list[Path],
            options: argparse.Namespace, scratch: Path) -> list[str]:
    output = scratch / "ours.info"
    ours = Command([options.covfold, "capture", "-j2", "--branch-coverage", "-o", str(output),
                    *operands], output=output)
    objects = [word for module in modules for word in ("-object", module)][1:]
    theirs = Command(["sh", "-c", WITH_LLVM, options.suffix, str(scratch), *objects],
                     output=scratch / "theirs.info")
    (scratch / "list").write_text("".join(f"{profile}\n" for profile in profiles))
    take_turns([ours, theirs], options.runs)
    check_output(output, branches=True)
    want, got = lines_of(scratch / "theirs.info"), lines_of(output)
    if len(modules) == 1 and want != got:
        sys.exit(f"benchmark: the lines of {what} are not those of llvm-cov")
    size = sum(profile.stat().st_size for profile in profiles) / MEGABYTE
    return [f"{what} ({len(profiles):,} profiles, {size:,.0f} MB)",
            f"{ours.median:.3f} s", f"{theirs.median:.3f} s", f"{theirs.median / ours.median:.1f}",
            f"{sum(peak_memory(ours)) / MEGABYTE:.0f} MB", f"{len(got):,}", f"{len(want):,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", metavar="TREE", type=Path)
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--suffix", default="-22", help="of the names of LLVM's tools")
    parser.add_argument("--program", default="build/googletest/gtest_unittest",
                        help="the one, below TREE, whose profile is copied")
    parser.add_argument("--copies", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()

    tree = options.tree.resolve()
    rows = [["Input", "covfold", "LLVM", "LLVM / covfold", "Peak memory", "Lines",
             "LLVM's lines"]]
    with tempfile.TemporaryDirectory() as name:
        scratch, program = Path(name), str(tree / options.program)
        rows.append(measure(tree.name, [str(tree)], modules_of(tree, options.covfold),
                            sorted(tree.rglob("*.profraw")), options, scratch))
        (scratch / "runs").mkdir()
        copies = [scratch / f"runs/{number}.profraw" for number in range(options.copies)]
        subprocess.run([program], cwd=scratch, check=True, stdout=subprocess.DEVNULL,
                       env={**os.environ, "LLVM_PROFILE_FILE": str(copies[0])})
        for copy in copies[1:]:
            shutil.copyfile(copies[0], copy)
        os.sync()
        rows.append(measure(Path(program).name, [program, str(scratch / "runs")], [program], copies,
                            options, scratch))
    print_table(rows)


if __name__ == "__main__":
    main()
