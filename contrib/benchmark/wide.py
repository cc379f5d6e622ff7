#!/usr/bin/env python3
"""Time every command and report, by covfold's command line and by lcov's, against an earlier build.

docs/benchmarks.md has the method.
"""
import argparse
import filecmp
import re
import subprocess
import tempfile
from pathlib import Path

from measure import (Command, check_output, print_table, sources_of, take_turns, write_diff,
                     write_variants)

MERGED = 23
REPORTS = ["cobertura", "sonar", "json", "csv", "markdown", "badge"]
VERDICTS = ["junit", "github", "cobertura-changed"]
GATE = "gate --fail-under-changed 0 --diff DIFF"
# The words in capitals stand for paths. INFO is the tree's tracefile, and INFOS its variants.
WORK = [
    "capture -o OUT BUILD",
    "capture --branch-coverage -o OUT BUILD",
    "capture --project -o OUT BUILD",
    "capture --demangle-cpp -o OUT BUILD",
    "show BUILD",
    "show BUILD SOURCE",
    "show --diff DIFF BUILD",
    "html -o OUT BUILD",
    "summary BUILD",
    f"{GATE} BUILD",
    "merge -o OUT INFOS",
    "merge --demangle-cpp -o OUT INFO",
    "summary INFO",
    "list INFO",
    "show INFO",
    "html -o OUT INFO",
    "tests --minimal INFO",
    "gate --max-drop 0 --baseline INFO INFO",
    *(f"merge --report {name}:OUT INFO" for name in REPORTS),
    *(f"{GATE} --report {name}:OUT INFO" for name in VERDICTS),
    "lcov --capture -d BUILD -o OUT",
    "geninfo BUILD -o OUT",
    "lcov -a INFO -a INFO -o OUT",
    "lcov --remove INFO /usr/* --ignore-errors unused -o OUT",
    "lcov --summary INFO",
    "lcov --list INFO",
    "genhtml --ignore-errors source -o OUT INFO",
]


def prepare(tree: Path, options: argparse.Namespace, scratch: Path) -> dict[str, list[str]]:
    """The diff says that the first line of the tree's middle source is new."""
    info, diff = scratch / "all.info", scratch / "one.diff"
    Command([options.covfold, "capture", "--branch-coverage", "-tall", "-o", str(info),
             str(tree)]).run()
    check_output(info, branches=True)
    own = [path for path in sources_of(info)
           if tree in path.parents and path.suffix in (".c", ".cc", ".cxx") and path.exists()]
    source = own[len(own) // 2]
    write_diff(diff, [source], 1)
    variants = [info]
    if info.stat().st_size < options.merge_limit << 20:
        variants = [scratch / f"{number}.info" for number in range(MERGED)]
        write_variants(info, variants)
    return {"BUILD": [str(tree)], "SOURCE": [str(source)], "DIFF": [str(diff)],
            "INFO": [str(info)], "INFOS": list(map(str, variants))}


def command(program: str, work: str, paths: dict[str, list[str]], output: Path) -> Command:
    name, *rest = [part for word in work.split()
                   for part in paths.get(word, [word.replace("OUT", str(output))])]
    return Command([str(Path(program).resolve()), name, "--parallel", "2", *rest],
                   output=output, directory=Path(paths["BUILD"][0]))


def works(trial: Command) -> bool:
    return subprocess.run(trial.words, cwd=trial.directory, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL).returncode == 0


def measure(work: str, paths: dict[str, list[str]], options: argparse.Namespace,
            scratch: Path) -> list[str]:
    """A question about one source is held against the whole show, if the earlier build lacks it."""
    now, then = scratch / "now", scratch / "then"
    ours = command(options.covfold, work, paths, now)
    earlier = command(options.earlier, work, paths, then)
    if "SOURCE" in work and not works(earlier):
        earlier = command(options.earlier, work.replace("SOURCE", ""), paths, then)
    take_turns([ours, earlier], options.runs)
    return [f"`{work}`", f"{ours.median:.3f} s", f"{earlier.median / ours.median:.2f}",
            "" if not now.is_file() else "same" if filecmp.cmp(now, then, False) else "other"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+",
                        help="a directory that holds a build and its sources")
    parser.add_argument("--covfold", default="build/covfold")
    parser.add_argument("--earlier", metavar="PATH", required=True, help="another build of covfold")
    parser.add_argument("--only", metavar="REGEX", default="", help="the work to time")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--merge-limit", type=int, default=200, metavar="MB",
                        help="a larger tracefile is merged alone")
    options = parser.parse_args()

    rows = [["Tree", "Work", "Time", "Earlier / now", "Bytes"]]
    for tree in (tree.resolve() for tree in options.trees):
        with tempfile.TemporaryDirectory() as scratch:
            paths = prepare(tree, options, Path(scratch))
            rows += [[tree.name, *measure(work, paths, options, Path(scratch))]
                     for work in WORK if re.search(options.only, work)]
    print_table(rows)


if __name__ == "__main__":
    main()
