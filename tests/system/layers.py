"""Includes point one way, as docs/architecture.md draws it."""
import os
import re
import unittest
from pathlib import Path

TOP = Path(os.environ["top_srcdir"])

# A folder may include those of the rows above it, and no other of its own row.
LAYERS = [
    ["base"],
    ["system"],
    ["model"],
    ["cxx"],
    ["path"],
    ["profile"],
    ["engine/pool"],
    ["engine"],
    ["filter"],
    ["gcov", "tracefile", "llvm", "diff"],
    ["analysis"],
    ["gate"],
    ["history"],
    ["report"],
    ["run"],
    ["ui"],
    ["cli"],
    ["cli/config"],
    ["invocation"],
    ["commands"],
    ["testing", "setup"],
    ["cli/lcov"],
    ["main"],
]
ROW = {folder: number for number, row in enumerate(LAYERS) for folder in row}

# The readers and the filters are pure: they know nothing of workers, and the gate nothing of files
# of coverage data. A report only puts the analysis into words.
FORBIDDEN = {
    "filter": {"engine", "engine/pool"},
    "gcov": {"engine", "engine/pool", "filter"},
    "tracefile": {"engine", "engine/pool", "filter"},
    "llvm": {"engine", "engine/pool", "filter"},
    "analysis": {"engine", "engine/pool", "gcov", "tracefile", "llvm"},
    "gate": {"engine", "engine/pool", "gcov", "tracefile", "llvm"},
    "report": {"gcov", "llvm", "diff", "filter", "cxx/outline.h", "cxx/head.h"},
}


def folder_of(name):
    """A module at the top of src/ is a layer by itself."""
    folders = [str(parent) for parent in Path(name).parents[:-1]] or [Path(name).stem]
    return next((folder for folder in folders if folder in ROW), None)


def may_include(name, included):
    own, other = folder_of(name), folder_of(included)
    is_forbidden = {other, included} & FORBIDDEN.get(own, set())
    return own == other or (ROW[other] < ROW[own] and not is_forbidden)


class Layers(unittest.TestCase):
    def setUp(self):
        self.includes = {}
        for top in TOP / "lib", TOP / "src":
            for path in top.rglob("*.[ch]"):
                self.includes[str(path.relative_to(top))] = re.findall(
                    r'^#include "(.*)"', path.read_text(), re.MULTILINE)
        self.assertGreater(len(self.includes), 200)

    def test_every_folder_has_a_layer(self):
        self.assertEqual([name for name in self.includes if not folder_of(name)], [])

    def test_includes_point_down(self):
        self.assertFalse(may_include("base/file.c", "profile/trace.h"))
        self.assertFalse(may_include("run/run.c", "cli/settings.h"))
        self.assertFalse(may_include("report/show.c", "cxx/outline.h"))
        self.assertEqual([f"{name} includes {included}" for name in self.includes
                          for included in self.includes[name]
                          if not may_include(name, included)], [])

    def test_base_has_no_circle(self):
        """A module is a .c file and its header."""
        uses = {}
        for name in self.includes:
            if folder_of(name) == "base":
                uses.setdefault(name[:-2], set()).update(
                    included[:-2] for included in self.includes[name] if included[:-2] != name[:-2])
        while leaves := {module for module in uses if not uses[module]}:
            uses = {module: uses[module] - leaves for module in uses if module not in leaves}
        self.assertEqual(uses, {})


if __name__ == "__main__":
    unittest.main()
