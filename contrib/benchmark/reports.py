#!/usr/bin/env python3
"""Time the HTML report beside other tools and cp, and the comparison with a baseline.

docs/benchmarks.md has the method.
"""
import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import MEGABYTE, Command, peak_memory, print_table, take_turns

# From a build to a report with branches, as shell commands. $0 is the tool.
FROM_BUILD = {
    "lcov": '"$0" --capture --branch-coverage --parallel 2 --directory "$1" -o "$2.info" '
            '--ignore-errors inconsistent,source,mismatch,negative && '
            '"$(dirname "$0")/genhtml" --branch-coverage --parallel 2 --synthesize-missing '
            '--ignore-errors inconsistent,source,range,category -o "$2" "$2.info"',
    "gcovr": 'mkdir "$2" && "$0" -j 2 --root "$1" --filter "/.*" --gcov-ignore-parse-errors all '
             '--gcov-ignore-errors all --merge-mode-functions merge-use-line-min '
             '--html-details "$2/index.html" "$1"',
    "grcov": '"$0" --threads 2 --branch -t html -o "$2" -s "$3" "$1"',
}
HARMLESS_STATUS = {"gcovr": 128}  # a source is missing, and the other pages are there


def size_of(command: Command) -> int:
    """A run counts only if it wrote a front page and another."""
    assert command.output
    files = [file for file in command.output.rglob("*") if file.is_file()]
    names = [file.name for file in files if file.suffix == ".html"]
    if "index.html" not in names or len(set(names)) < 2:
        sys.exit(f"benchmark: {command.output} does not hold a report")
    return sum(file.stat().st_size for file in files)


def row(tree: Path, what: str, command: Command, ours: Command) -> list[str]:
    return [tree.name, what, f"{command.median:.3f} s", f"{command.median / ours.median:.2f}",
            f"{size_of(command) / MEGABYTE:.0f} MB" if command.output else "-"]


def html(options: argparse.Namespace, output: Path, *words: str) -> Command:
    return Command([options.covfold, "html", "-j2", "--memory=256", "-o", str(output), *words],
                   output=output)


def from_tracefile(tree: Path, tracefile: Path, options: argparse.Namespace) -> list[list[str]]:
    ours = html(options, tracefile.with_name("ours"), str(tracefile))
    copy, theirs = tracefile.with_name("copy"), tracefile.with_name("genhtml")
    commands = {"`covfold html` of the tracefile": ours,
                "`cp -r` of that report": Command(["cp", "-r", str(ours.output), str(copy)],
                                                  output=copy)}
    if options.genhtml:
        commands["genhtml of the tracefile"] = Command(
            [options.genhtml, "--branch-coverage", "--ignore-errors", "source", "-o", str(theirs),
             str(tracefile)], output=theirs)
    take_turns(list(commands.values()), options.runs)
    return [[*row(tree, what, command, ours),
             f"{sum(peak_memory(ours)) / MEGABYTE:.0f} MB" if command is ours else "-"]
            for what, command in commands.items()]


def from_build(tree: Path, scratch: Path, options: argparse.Namespace) -> list[list[str]]:
    """Like the other tools, covfold keeps every source and every branch."""
    ours = html(options, scratch / "built", "--external", "--no-source-level", "--no-all",
                "--branch-coverage", str(tree))
    directories = Counter(file.parent for file in tree.rglob("*.gcda"))
    commands = {"`covfold html` of the build": ours}
    for tool, script in FROM_BUILD.items():
        if getattr(options, tool):
            commands[f"{tool} of the build"] = Command(
                ["sh", "-c", script, getattr(options, tool), str(tree), str(scratch / tool),
                 str(directories.most_common(1)[0][0])], output=scratch / tool,
                harmless_status=HARMLESS_STATUS.get(tool, 0))
    take_turns([ours], options.runs)
    for command in list(commands.values())[1:]:
        command.measure()  # once, as some take minutes
    return [[*row(tree, what, command, ours), "-"] for what, command in commands.items()]


def against_baseline(tree: Path, tracefile: Path, options: argparse.Namespace) -> list[list[str]]:
    """In the baseline, the lines whose number ends in 00 were hit."""
    baseline = tracefile.with_name("baseline.info")
    with tracefile.open("rb") as now, baseline.open("wb") as before:
        while lines := now.readlines(MEGABYTE):
            before.write(re.sub(rb"\nDA:(\d+00),0\b", rb"\nDA:\1,1", b"".join(lines)))
    limits = ["-j2", "--memory=256", str(tracefile)]
    summary = Command([options.covfold, "summary", *limits])
    gate = Command([options.covfold, "gate", f"--baseline={baseline}", "--max-drop=100", *limits])
    take_turns([summary, gate], options.runs)
    return [[*row(tree, what, command, summary), f"{sum(peak_memory(command)) / MEGABYTE:.0f} MB"]
            for what, command in (("`summary`", summary), ("`gate --baseline`", gate))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+")
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--genhtml", metavar="PATH", help="that of lcov 1.x")
    for tool in FROM_BUILD:
        parser.add_argument(f"--{tool}", metavar="PATH")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    rows = [["Tree", "Work", "Time", "Time / the first's", "Size", "Peak memory"]]
    for tree in (tree.resolve() for tree in options.trees):
        with tempfile.TemporaryDirectory() as scratch:
            tracefile = Path(scratch) / "all.info"
            Command([options.covfold, "capture", "--branch-coverage", "-o", str(tracefile),
                     str(tree)]).run()
            rows += from_tracefile(tree, tracefile, options)
            rows += from_build(tree, Path(scratch), options)
            rows += against_baseline(tree, tracefile, options)
    print_table(rows)


if __name__ == "__main__":
    main()
