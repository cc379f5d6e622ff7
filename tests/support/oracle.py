"""What a tracefile should hold, according to the compiler's own gcov.

Every figure comes from gcov's output. Nothing is shared with covfold.
"""
import json
import os
import random
import re
import resource
import subprocess
from collections import defaultdict
from pathlib import Path

import gcovfile
from tracefile import Source


class Report:
    def __init__(self, directory):
        self.directory = directory
        self.sources = defaultdict(Source)
        # The (path, line) whose branches gcov's annotated text is known to leave out.
        self.unchecked = set()

    def path(self, name):
        path = os.path.normpath(os.path.join(self.directory, name))
        inside = path.startswith(f"{self.directory}/")
        return os.path.relpath(path, self.directory) if inside else path


def run(command, directory):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    return subprocess.run(command, cwd=directory, check=True, text=True, capture_output=True,
                          env={**os.environ, "LC_ALL": "C"}, preexec_fn=limit_memory).stdout


def add_json_line(source, entry):
    line, branches = entry["line_number"], entry["branches"]
    source.lines[line] += max(entry["count"], 0)
    if branches:
        unreached = entry["count"] == 0 and entry["unexecuted_block"]
        kinds = "".join("e" if b["throw"] else "f" if b["fallthrough"] else "b" for b in branches)
        labels = tuple(f"{b['source_block_id']} -> {b['destination_block_id']}"
                       for b in branches if "source_block_id" in b)
        source.add_block(line, kinds, labels, [None if unreached else b["count"] for b in branches])
    for condition in entry.get("conditions", []):
        terms = condition["count"] // 2
        for index in range(terms):
            for sense, key in enumerate(["not_covered_true", "not_covered_false"]):
                source.conditions[line, terms, index, sense] += index not in condition[key]


def from_json(report, gcov, notes, conditions):
    flags = ["--json-format", "--stdout", "-b"] + (["--conditions"] if conditions else [])
    for file in json.loads(run([*gcov, *flags, notes], report.directory))["files"]:
        source = report.sources[report.path(file["file"])]
        for function in file["functions"]:
            source.add_function(function["name"], function["start_line"], function["end_line"],
                                function["execution_count"])
        for entry in file["lines"]:
            add_json_line(source, entry)


def written_files(report, command):
    """Runs gcov, and gives the lines of the files that it writes."""
    run(command, report.directory)
    for name in sorted(os.listdir(report.directory)):
        if name.endswith(".gcov"):
            path = os.path.join(report.directory, name)
            with open(path, errors="replace", newline="\n") as file:
                yield from file
            os.remove(path)


def signed(text):
    return (int(text) + 2**63) % 2**64 - 2**63


def from_intermediate(report, gcov, notes):
    """Adds lines and functions. Gives the number of branches on each (path, line)."""
    branches = defaultdict(int)
    for row in written_files(report, [*gcov, "-i", "-b", "-p", notes]):
        tag, _, rest = row.rstrip("\n").partition(":")
        fields = rest.split(",")
        if tag == "file":
            path = report.path(rest)
        elif tag == "function" and fields[0] != "0":
            end = int(fields[1]) if len(fields) == 4 else None
            report.sources[path].add_function(fields[-1], int(fields[0]), end, signed(fields[-2]))
        elif tag == "lcount":
            report.sources[path].lines[int(fields[0])] += max(signed(fields[1]), 0)
        elif tag == "branch":
            branches[path, int(fields[0])] += 1
    return branches


def annotated_blocks(report, gcov, notes):
    """By (path, line): a block for each time that the annotated text shows the line's branches.

    A block is a list of (kind, count). Both are None for a branch that was never executed.
    """
    blocks = defaultdict(list)
    for row in written_files(report, [*gcov, "-b", "-c", "-p", notes]):
        if match := re.match(r" *-: +0:Source:(.*)", row):
            path = report.path(match[1])
        elif match := re.match(r" *[-#=\d]+\*?: *(\d+):", row):
            place, block = (path, int(match[1])), []
        elif match := re.match(r"branch +\d+ (?:taken (-?\d+)(?: \((\w+)\))?|never)", row):
            kind = {"throw": "e", "fallthrough": "f", None: "b"}[match[2]]
            blocks[place] += [] if block else [block]
            block.append((kind, signed(match[1])) if match[1] else (None, None))
    return blocks


def blocks_if_all_ran(report, gcov, notes, some_counts):
    """gcov names a branch's kind only if it ran, so ask again with counters that are all large."""
    counts = Path(report.directory, notes).with_suffix(".gcda")
    present = counts.read_bytes() if counts.exists() else None
    counts.write_bytes(gcovfile.perturbed(some_counts, random.Random(0), range(1, 2**40)))
    blocks = annotated_blocks(report, gcov, notes)
    counts.unlink() if present is None else counts.write_bytes(present)
    return blocks


def from_text(report, compiler, notes, some_counts):
    """Before GCC 9 and in llvm-cov, only the annotated text has the counts of branches."""
    missing = from_intermediate(report, compiler.gcov, notes)
    with_kinds = blocks_if_all_ran(report, compiler.gcov, notes, some_counts)
    for place, blocks in annotated_blocks(report, compiler.gcov, notes).items():
        for block, twin in zip(blocks, with_kinds[place]):
            kinds = ["b" if compiler.is_clang else kind for kind, _ in twin]
            if len(twin) == len(block) and None not in kinds:
                missing[place] -= len(block)
                report.sources[place[0]].add_block(place[1], "".join(kinds), (),
                                                   [count for _, count in block])
    report.unchecked = {place for place, count in missing.items() if count}


def expected(compiler, directory, notes, some_counts):
    """`some_counts` is the contents of any counts file for these notes."""
    report = Report(str(directory))
    if compiler.has_json:
        from_json(report, compiler.gcov, notes, compiler.has_conditions)
    else:
        from_text(report, compiler, notes, some_counts)
    return report
