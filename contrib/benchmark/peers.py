#!/usr/bin/env python3
"""Time covfold beside the tools that do the same job, and draw the result.

Each writes a tracefile of the same tree, which is checked. docs/benchmarks.md has the method.
"""
import argparse
import tempfile
from collections import Counter
from html import escape
from pathlib import Path

from measure import Command, cat_of, check_output, count_lines, print_table, sources_of

# After the program. Each is told to keep all sources, and to go on past what it dislikes.
ARGUMENTS = {
    "covfold": "capture -j{jobs} -o {output} {tree}",
    "fastcov": "--jobs {jobs} --search-directory {tree} --lcov --output {output}",
    "grcov": "--threads {jobs} -t lcov -o {output} -s {compiled_in} {tree}",
    "lcov": "--capture --parallel {jobs} --directory {tree} --output-file {output} "
            "--ignore-errors inconsistent,source,mismatch,negative",
    "gcovr": "-j {jobs} --root {tree} --filter /.* --gcov-ignore-parse-errors all "
             "--gcov-ignore-errors no_working_dir_found --merge-mode-functions merge-use-line-min "
             "--lcov-format-1.x --lcov {output} {tree}",
}
HARMLESS_STATUS = {"fastcov": 6}  # a source is missing, and the tracefile is whole
LEAST_SHARE = 0.75  # of covfold's lines; the tools differ in what they drop

Results = dict[str, dict[str, float]]  # seconds, by tree and tool


def measure(tree: Path, options: argparse.Namespace, scratch: Path) -> dict[str, Command]:
    data = list(tree.resolve().rglob("*.gc[dn][ao]"))
    # grcov drops each name that begins with "..", unless it is told where that starts.
    directories = Counter(file.parent for file in data if file.suffix == ".gcda")
    compiled_in = max(directories, key=directories.__getitem__, default=tree)
    commands = {}
    for tool, arguments in ARGUMENTS.items():
        output = scratch / f"{tool}.info"
        words = [word.format(jobs=options.jobs, output=output, tree=tree.resolve(),
                             compiled_in=compiled_in)
                 for word in arguments.split()]
        if getattr(options, tool):
            commands[tool] = Command([getattr(options, tool), *words], output=output,
                                     harmless_status=HARMLESS_STATUS.get(tool, 0))
    commands["covfold"].run()
    cat = cat_of([*data, *filter(Path.exists, sources_of(scratch / "covfold.info"))], scratch)
    for _ in range(options.runs):
        for command in commands.values():
            cat.run()  # a peer takes so long that the cache may have cooled
            command.measure()
    least = int(LEAST_SHARE * count_lines(scratch / "covfold.info"))
    for tool in commands:
        check_output(scratch / f"{tool}.info", branches=None, least_lines=least)
    return commands


def draw(results: Results) -> str:
    """A bar for each tool, all on one linear scale."""
    longest = max(seconds for times in results.values() for seconds in times.values())
    parts, y = [], 8
    for tree, times in results.items():
        parts.append(f'<text x="12" y="{y + 18}" font-weight="bold">{escape(tree)}</text>')
        y += 26
        for tool, seconds in sorted(times.items(), key=lambda item: item[1]):
            width = max(460 * seconds / longest, 1)
            ratio = "" if tool == "covfold" else f" ({seconds / times['covfold']:.0f}\u00d7)"
            parts += [
                f'<text x="80" y="{y + 14}" text-anchor="end">{tool}</text>',
                f'<rect x="88" y="{y}" width="{width:.1f}" height="18" '
                f'fill="{"#3572c6" if tool == "covfold" else "#9aa5b5"}"/>',
                f'<text x="{94 + width:.0f}" y="{y + 14}">{seconds:.3g} s{ratio}</text>']
            y += 24
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{y + 8}" '
        'font-family="sans-serif" font-size="13" fill="#1c2430">',
        '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+")
    for tool in ARGUMENTS:
        parser.add_argument(f"--{tool}", metavar="PATH",
                            default="build/covfold" if tool == "covfold" else None)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--chart", type=Path, metavar="FILE.svg")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    results: Results = {}
    rows = [["Tree", "Tool", "Time", "Time / covfold's", "Lines"]]
    for tree in options.trees:
        with tempfile.TemporaryDirectory() as scratch:
            commands = measure(tree, options, Path(scratch))
            results[tree.name] = {tool: command.median for tool, command in commands.items()}
            rows += [[tree.name, tool, f"{command.median:.3g} s",
                      f"{command.median / commands['covfold'].median:.0f}",
                      f"{count_lines(Path(scratch) / f'{tool}.info'):,}"]
                     for tool, command in commands.items()]
    print_table(rows)
    if options.chart:
        options.chart.write_text(draw(results), encoding="utf-8")


if __name__ == "__main__":
    main()
