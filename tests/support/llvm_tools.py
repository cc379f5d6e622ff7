"""Builds programs with LLVM's source-based coverage, and asks llvm-cov what it counts."""
import json
import os
import re
import shutil
import struct
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import tracefile

PROGRAMS = Path(__file__).resolve().parent.parent / "data/programs"
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
EXPANSION = 1  # a kind of region, in the JSON export


def run(command, cwd, **environment):
    result = subprocess.run(command, cwd=cwd, text=True, capture_output=True,
                            env={**os.environ, "PWD": str(cwd), **environment})
    assert result.returncode == 0, f"{command}: {result.stderr}"
    return result.stdout


class Clang:
    def __init__(self, major, command):
        self.major, self.command = major, command
        self.name = f"clang-{major}"

    def build(self, directory, output, *words):
        flags = ["--driver-mode=g++", "-std=c++20"] * any(word.endswith(".cc") for word in words)
        run([*self.command, *COVERAGE, *flags, "-w", *["-fcoverage-mcdc"] * (self.major >= 18),
             *words, "-o", output], directory)

    def build_shapes(self, directory, *flags):
        """Two programs and their library, from tests/data/programs/llvm. Returns the modules."""
        shutil.copytree(PROGRAMS / "llvm", directory, dirs_exist_ok=True)
        self.build(directory, "libshapes.so", "-shared", "-fPIC", "library.cc", *flags)
        for name in "first", "second":
            self.build(directory, name, f"{name}.cc", "libshapes.so", "-Wl,-rpath,$ORIGIN", *flags)
        return ["first", "second", "libshapes.so"]


def run_shapes(directory, pattern="%p.profraw"):
    for command in ["./first"], ["./first", "again"], ["./second"]:
        run(command, directory, LLVM_PROFILE_FILE=pattern)


def tools(name, environments=None):
    """Those on PATH and in a directory of conda environments, by their major version."""
    directories = [*Path(environments).glob("*/bin")] if environments else []
    return {int(match[1]): str(file)
            for directory in directories + [*map(Path, os.get_exec_path())]
            for file in directory.glob(f"{name}-*")
            if (match := re.fullmatch(rf"{name}-(\d+)", file.name)) and int(match[1]) >= 14}


def clangs(environments=None):
    """Those that have their runtime, oldest first."""
    found = []
    for major, path in sorted(tools("clang", environments).items()):
        command = [path]
        if environments and path.startswith(str(Path(environments))):
            command += ["--sysroot=/", "--gcc-toolchain=/usr", "--target=x86_64-linux-gnu",
                        f"-resource-dir={Path(path).parents[1]}/lib/clang/{major}"]
        probe = subprocess.run([*command, *COVERAGE, "-xc", "-", "-o", os.devnull],
                               input=b"int main(void) {}", capture_output=True)
        if probe.returncode == 0:
            found.append(Clang(major, command))
    return found


def facts_of_tracefile(text):
    """What can be compared with llvm-cov, as lines of text. The releases of llvm-cov list branches
    in different ways, so each line has only the sums of its true and its false senses."""
    facts, senses, terms, starts = [], Counter(), defaultdict(list), {}
    seen = Counter()
    for path, record in tracefile.sections(text):
        tag, _, value = record.partition(":")
        fields = value.split(",")
        if tag == "DA":
            facts.append(f"{path}:{fields[0]}: line {fields[1]}")
        elif tag == "FN":
            starts[fields[1]] = fields[0]
        elif tag == "FNDA":
            facts.append(f"{path}:{starts[fields[1]]}: function {fields[1]} {fields[0]}")
        elif tag == "FNL":
            starts[fields[0]] = fields[1]
        elif tag == "FNA":
            facts.append(f"{path}:{starts[fields[0]]}: function {fields[2]} {fields[1]}")
        elif tag == "BRDA":
            place = f"{path}:{fields[0]}"
            senses[place, seen[place] % 2] += 0 if fields[3] == "-" else int(fields[3])
            seen[place] += 1
        elif tag == "MCDC" and fields[2] == "t":
            terms[f"{path}:{fields[0]}"].append(int(fields[3]))
    facts += [f"{place}: branches {senses[place, 0]} {senses[place, 1]}" for place in seen]
    return sorted(facts + [f"{place}: terms {sorted(terms[place])}" for place in terms])


def facts_of_decisions(export):
    """For each term: in how many instances of its function it is covered."""
    sites = {}
    for function in json.loads(export)["data"][0]["functions"]:
        uses = {region[6]: region for region in function["regions"] if region[7] == EXPANSION}
        for record in function.get("mcdc_records", []):
            end = next(i for i, field in enumerate(record) if isinstance(field, list))
            chain, view = [tuple(record[:4])], record[end - 3]
            while view in uses:
                chain.append(tuple(uses[view][:4]))
                view = uses[view][5]
            key = f"{function['filenames'][view]}:{chain[-1][0]}", tuple(chain)
            before = sites.get(key, [0] * len(record[end]))
            sites[key] = [a + b for a, b in zip(before, record[end])]
    terms = defaultdict(list)
    for (place, _), counts in sites.items():
        terms[place] += counts
    return [f"{place}: terms {sorted(terms[place])}" for place in terms]


def as_version_10(raw):
    """The profiles of a raw file of version 11, in the layout before it. That has three words less
    in the header, and one pointer less in each record."""
    result, at = b"", 0
    while at < len(raw):
        header = list(struct.unpack_from("<19Q", raw, at))
        ids, records, before, counters, after, bitmap, padding = header[2:9]
        start = at + 19 * 8 + ids
        header[1] -= 1
        result += struct.pack("<16Q", *header[:9], *header[12:]) + raw[start - ids:start]
        for i in range(records):
            words = struct.unpack_from("<2Q7q", raw, start + 72 * i)
            result += struct.pack("<2Q6q", *words[:2], words[2] + 8 * i,
                                  words[4] and words[4] + 8 * i, *words[5:])
        rest = start + 72 * records
        at = rest + before + counters * (1 if header[1] >> 60 else 8) + after + bitmap + padding
        at += header[12] + -header[12] % 8
        result += raw[rest:at]
        while raw[at:at + 8] == bytes(8):
            at += 8
    return result


def as_indexed_version_14(data):
    """An indexed profile of version 13, with a byte for each byte of a bitmap, in place of a word,
    and an empty list of a GPU's counters after that. The new table goes after all the old."""
    def words(offset, count):
        return struct.unpack_from(f"<{count}Q", data, offset)

    table = words(32, 1)[0]
    result, offsets = bytearray(data), []
    for at in words(table + 16, words(table, 1)[0]):
        offsets.append(at and len(result))
        count = struct.unpack_from("<H", data, at)[0] if at else 0
        result += data[at:at + 2] if at else b""
        at += 2
        for _ in range(count):
            name_hash, name_size, size = words(at, 3)
            name, at, records = data[at + 24:at + 24 + name_size], at + 24 + name_size, b""
            end = at + size
            while at < end:
                bitmap = at + 16 + 8 * words(at + 8, 1)[0]
                bits = bytes(words(bitmap + 8, words(bitmap, 1)[0]))
                values = bitmap + 8 + 8 * len(bits)
                records += data[at:bitmap + 8] + bits + bytes(-len(bits) % 8 + 8)
                at = values + struct.unpack_from("<I", data, values)[0]
                records += data[values:at]
            result += struct.pack("<3Q", name_hash, name_size, len(records)) + name + records
    struct.pack_into("<Q", result, 8, 14)
    struct.pack_into("<Q", result, 32, len(result))
    return bytes(result) + data[table:table + 16] + struct.pack(f"<{len(offsets)}Q", *offsets)


class Oracle:
    """Lines, functions and MC/DC come from llvm-cov 22, and branches from 19. That one cannot serve
    for all, as its export does not say which file or macro a decision is in."""

    def __init__(self, environments=None):
        self.covs = tools("llvm-cov", environments)
        self.mergers = tools("llvm-profdata", environments)

    def is_complete(self):
        return {19, 22} <= set(self.covs) & set(self.mergers)

    def can_merge(self, writer):
        return writer in self.mergers or (writer == 23 and 22 in self.mergers)

    def merge(self, writer, directory, profiles, *words):
        """Without llvm-profdata 23, its predecessor is given the profiles in its own layout."""
        if writer not in self.mergers:
            (directory / ".older").write_bytes(
                b"".join(as_version_10((directory / name).read_bytes()) for name in profiles))
            writer, profiles = 22, [".older"]
        run([self.mergers[writer], "merge", *profiles, *words], directory)
        (directory / ".older").unlink(missing_ok=True)

    def export(self, reader, writer, directory, modules, profiles, form):
        """A profile of a later release reaches an earlier llvm-cov as text."""
        if writer <= reader:
            self.merge(writer, directory, profiles, "-o", ".oracle")
        else:
            self.merge(writer, directory, profiles, "--text", "-o", ".text")
            run([self.mergers[reader], "merge", ".text", "-o", ".oracle"], directory)
        objects = [word for module in modules for word in ("-object", module)][1:]
        try:
            return run([self.covs[reader], "export", f"-format={form}", "-instr-profile=.oracle",
                        *objects], directory)
        finally:
            (Path(directory) / ".oracle").unlink()

    def facts(self, writer, directory, modules, profiles):
        def export(reader, form):
            return self.export(reader, writer, directory, modules, profiles, form)

        facts = [fact for fact in facts_of_tracefile(export(22, "lcov"))
                 if ": branches " not in fact]
        facts += [fact for fact in facts_of_tracefile(export(19, "lcov")) if ": branches " in fact]
        facts += facts_of_decisions(export(22, "text"))
        return sorted(fact.removeprefix(f"{directory}/") for fact in facts)
