#!/usr/bin/env python3
"""Time covfold against itself: show against a capture, and captures against an earlier build.

docs/benchmarks.md has the method.
"""
import argparse
import filecmp
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Command, check_output, print_table, take_turns


def row(tree: Path, what: str, ours: Command, other: Command) -> list[str]:
    return [tree.name, what, f"{ours.median:.3f} s", f"{other.median:.3f} s",
            f"{ours.median / other.median:.2f}"]


def measure(tree: Path, options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    def capture(program: str, name: str, branches: bool) -> Command:
        output = scratch / f"{name}-{branches}.info"
        return Command([program, "capture", f"-j{options.jobs}", "-o", str(output), str(tree)]
                       + ["--branch-coverage"] * branches, output=output)

    ours = [capture(options.covfold, "ours", branches) for branches in (False, True)]
    earlier = [capture(options.earlier, "earlier", branches)
               for branches in (False, True) if options.earlier]
    show = Command([options.covfold, "show", "--project", f"-j{options.jobs}", str(tree)])
    project = Command([options.covfold, "capture", "--project", f"-j{options.jobs}", "-o",
                       str(scratch / "project.info"), str(tree)], output=scratch / "project.info")
    take_turns([*ours, *earlier, project, show], options.runs)
    check_output(scratch / "project.info", branches=True)

    if b"was never called" not in subprocess.run(show.words, capture_output=True).stdout:
        sys.exit(f"benchmark: show lists no function of {tree}")
    rows = [row(tree, "`show --project` / capture with branches", show, ours[1])]
    rows.append(row(tree, "`capture --project` / " + ("the earlier build's " if earlier else "")
                    + "capture with branches", project, (earlier or ours)[1]))
    for branches, (now, then) in enumerate(zip(ours, earlier)):
        assert now.output and then.output
        check_output(now.output, bool(branches))
        same = "the same bytes" if filecmp.cmp(now.output, then.output, False) else "other bytes"
        rows.append(row(tree, f"Capture{' with branches' * branches} / the earlier build's "
                              f"({same})", now, then))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+")
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--earlier", metavar="PATH", help="another build of covfold")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()

    rows = [["Tree", "Figure", "Time", "Against", "Ratio"]]
    with tempfile.TemporaryDirectory() as scratch:
        for tree in options.trees:
            rows += measure(tree, options, Path(scratch))
    print_table(rows)


if __name__ == "__main__":
    main()
