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
    ["gate"],
    ["report"],
    ["cli"],
    ["cli/config", "input"],
    ["driver"],
    ["cmd"],
    ["cli/lcov"],
    ["."],
]
ROW = {folder: number for number, row in enumerate(LAYERS) for folder in row}

# The readers and the filters are pure: they know nothing of workers, and the gate nothing of files
# of coverage data.
FORBIDDEN = {
    "filter": {"engine", "engine/pool"},
    "gcov": {"engine", "engine/pool", "filter"},
    "tracefile": {"engine", "engine/pool", "filter"},
    "llvm": {"engine", "engine/pool", "filter"},
    "gate": {"engine", "engine/pool", "gcov", "tracefile", "llvm"},
    "report": {"gcov", "llvm"},
}


def folder_of(name):
    return next(str(parent) for parent in Path(name).parents if str(parent) in ROW)


def may_include(name, included):
    own, other = folder_of(name), folder_of(included)
    return own == other or (ROW[other] < ROW[own] and other not in FORBIDDEN.get(own, ()))


class Layers(unittest.TestCase):
    def setUp(self):
        self.includes = {}
        for top in TOP / "lib", TOP / "src":
            for path in top.rglob("*.[ch]"):
                self.includes[str(path.relative_to(top))] = re.findall(
                    r'^#include "(.*)"', path.read_text(), re.MULTILINE)
        self.assertGreater(len(self.includes), 200)

    def test_every_folder_has_a_layer(self):
        self.assertEqual([name for name in self.includes if folder_of(name) == "."], ["main.c"])

    def test_includes_point_down(self):
        self.assertFalse(may_include("base/file.c", "profile/trace.h"))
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
