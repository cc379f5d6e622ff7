#!/usr/bin/env python3
"""Grow a tree from make-corpus to any number of .gcda/.gcno pairs.

usage: scale-corpus.py TREE OUT PAIRS      (44782 pairs of gdb take about 7 GB)

Each copy records a directory of its own, so its sources are distinct files, as in a
large tree, while all copies share the system headers. Needs notes from GCC 12 or later.
"""
import itertools
import os
import re
import shutil
import struct
import sys
from pathlib import Path

CWD_OFFSET = 16  # magic, version, stamp, checksum
SOURCE_SUFFIXES = {".c", ".cc", ".h", ".inc", ".def"}


def moved_notes(notes: bytes, old_root: Path, new_root: Path) -> bytes:
    """A name is stored after its length, and so is the record that holds it."""
    old, new = bytes(old_root), bytes(new_root)
    name = re.compile(b"(....)" + re.escape(old), re.DOTALL)

    def with_new_root(match: "re.Match[bytes]") -> bytes:
        return struct.pack("<I", int.from_bytes(match[1], "little") + len(new) - len(old)) + new

    at = CWD_OFFSET + 4 + struct.unpack_from("<I", notes, CWD_OFFSET)[0] + 4
    parts = [name.sub(with_new_root, notes[:at])]
    while at < len(notes):
        tag, size = struct.unpack_from("<II", notes, at)
        body = notes[at + 8:at + 8 + size]
        if old in body:
            body = name.sub(with_new_root, body)
        parts += [struct.pack("<II", tag, len(body)), body]
        at += 8 + size
    return b"".join(parts)


def place(path: Path, corpus: Path, copy: Path) -> Path:
    target = copy / path.relative_to(corpus)
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    corpus, out, left = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3])
    counts = sorted(corpus.glob("build/**/*.gcda"))
    if not counts:
        sys.exit(f"scale-corpus: no .gcda files under {corpus}/build")
    generated = [path for path in corpus.glob("build/**/*") if path.suffix in SOURCE_SUFFIXES]
    if left > 1000 * len(counts):
        sys.exit("scale-corpus: that would be more than 1,000 copies")
    first = out / "part000"  # the other copies have names of the same length
    for number in itertools.count():
        if left <= 0:
            break
        copy = out / f"part{number:03}"
        for source in [corpus / "src", *generated]:
            os.symlink(source, place(source, corpus, copy))
        for gcda in counts[:left]:
            gcno = gcda.with_suffix(".gcno")
            shutil.copyfile(gcda, place(gcda, corpus, copy))
            place(gcno, corpus, copy).write_bytes(
                place(gcno, corpus, first).read_bytes().replace(bytes(first), bytes(copy))
                if number else moved_notes(gcno.read_bytes(), corpus, first))
        left -= len(counts)


if __name__ == "__main__":
    main()
