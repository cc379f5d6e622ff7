"""Finds the compilers on this machine, each with its own gcov."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "data/programs"


class Compiler:
    def __init__(self, cc, cxx, gcov, link_flags=(), emulator=(), suffix=""):
        self.cc, self.cxx, self.gcov = cc, cxx, gcov
        self.link_flags, self.emulator = list(link_flags), list(emulator)
        self.is_clang = "clang" in Path(cc).name
        version = subprocess.check_output([cc, "-dumpversion"], text=True)
        self.major = int(version.split(".")[0])
        self.name = f"{'clang' if self.is_clang else 'gcc'}-{self.major}{suffix}"
        self.has_json = not self.is_clang and self.major >= 9
        self.has_conditions = not self.is_clang and self.major >= 14

    def flags(self, source, level):
        """At -O1, GCC also writes the records that covfold must skip."""
        flags = ["--coverage", "-w", level] + ["-fcondition-coverage"] * self.has_conditions
        if level == "-O1" and not self.is_clang:
            flags += ["-fprofile-generate"] + ["-fpath-coverage"] * (self.major >= 15)
        if source.endswith(".c"):
            return flags
        if source != "coroutines.cc" or self.major < 10:
            return flags + ["-std=c++14"]
        return flags + ["-std=c++20"] + ([] if self.is_clang else ["-fcoroutines"])

    def build_and_run(self, directory, source, level, environment=None):
        """Leaves the notes and counts of one of the test programs in `directory`."""
        shutil.copytree(PROGRAMS, directory, dirs_exist_ok=True)
        driver = self.cc if source.endswith(".c") else self.cxx
        target = Path(source).stem + ".o"
        for command in (
            [driver, *self.flags(source, level), "-c", source, "-o", target],
            [driver, "--coverage", target, "-o", "program", *self.link_flags],
            [*self.emulator, "./program"],
        ):
            subprocess.run(command, cwd=directory, check=True,
                           env={**os.environ, "PWD": str(directory), **(environment or {})})

    def can_link(self):
        """Debian ships clang's coverage runtime in a package of its own."""
        command = [self.cxx, "--coverage", "-x", "c++", "-", "-o", os.devnull, *self.link_flags]
        with tempfile.TemporaryDirectory() as scratch:
            return subprocess.run(command, input=b"int main() {}", cwd=scratch,
                                  capture_output=True).returncode == 0


def if_complete(cc, cxx, gcov, **details):
    tools = [cc, cxx, gcov[0], *details.get("emulator", ())]
    return [Compiler(cc, cxx, gcov, **details)] if all(map(shutil.which, tools)) else []


def on_path():
    names = {entry.name for directory in map(Path, os.get_exec_path()) if directory.is_dir()
             for entry in directory.iterdir()}
    found = []
    for name in sorted(names):
        if match := re.fullmatch(r"gcc(-\d+)?", name):
            end = match[1] or ""
            found += if_complete(name, f"g++{end}", [f"gcov{end}"])
        elif match := re.fullmatch(r"clang(-\d+)?", name):
            end = match[1] or ""
            found += if_complete(name, f"clang++{end}", [f"llvm-cov{end}", "gcov"])
    cross = "s390x-linux-gnu-"
    return found + if_complete(cross + "gcc", cross + "g++", [cross + "gcov"], suffix="-big-endian",
                               link_flags=["-static"], emulator=["qemu-s390x"])


def in_environments(directory):
    """Those in a directory of conda environments."""
    found = []
    for cc in sorted(Path(directory).glob("*/bin/*-conda-linux-gnu-gcc")):
        stem = str(cc)[: -len("gcc")]
        found += if_complete(str(cc), stem + "g++", [stem + "gcov"],
                             link_flags=["-static-libstdc++", "-static-libgcc"])
    return found


def find(environments=None):
    """One of each kind and version, oldest first."""
    compilers = (in_environments(environments) if environments else []) + on_path()
    by_name = {compiler.name: compiler for compiler in compilers}
    usable = [compiler for compiler in by_name.values() if compiler.can_link()]
    return sorted(usable, key=lambda compiler: (compiler.is_clang, compiler.major, compiler.name))
