#!/usr/bin/env python3
"""Grow the gdb tree to any number of .gcda/.gcno pairs.

usage: scale-corpus.py GDB_TREE OUT PAIRS      (44782 pairs take about 7 GB)

Each copy records a compile directory of its own, so its sources are distinct files, as in a
large tree, while all copies share the system headers. Needs notes from GCC 12 or later.
"""
import itertools
import os
import shutil
import struct
import sys
from pathlib import Path

CWD_OFFSET = 16  # magic, version, stamp, checksum
SOURCE_SUFFIXES = {".c", ".cc", ".h", ".inc", ".def"}


def moved_notes(notes: bytes, old_root: Path, new_root: Path) -> bytes:
    (size,) = struct.unpack_from("<I", notes, CWD_OFFSET)
    start = CWD_OFFSET + 4
    cwd = notes[start:start + size].replace(bytes(old_root), bytes(new_root), 1)
    return notes[:CWD_OFFSET] + struct.pack("<I", len(cwd)) + cwd + notes[start + size:]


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
    for number in itertools.count():
        if left <= 0:
            break
        copy = out / f"part{number:03}"
        for source in [corpus / "src", *generated]:
            os.symlink(source, place(source, corpus, copy))
        for gcda in counts[:left]:
            gcno = gcda.with_suffix(".gcno")
            shutil.copyfile(gcda, place(gcda, corpus, copy))
            place(gcno, corpus, copy).write_bytes(moved_notes(gcno.read_bytes(), corpus, copy))
        left -= len(counts)


if __name__ == "__main__":
    main()
