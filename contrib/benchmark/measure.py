"""What the benchmarks share: running commands in turns, and watching their processes."""
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

MEGABYTE = 1 << 20
SAMPLE_SECONDS = 0.002


@dataclass
class Command:
    words: list[str]
    operands: Optional[Path] = None  # a list of files for xargs
    output: Optional[Path] = None
    cold: list[Path] = field(default_factory=list)  # files to drop from the cache before each run
    harmless_status: int = 0
    directory: Optional[Path] = None
    seconds: list[float] = field(default_factory=list)

    def start(self) -> "subprocess.Popen[bytes]":
        with open(self.operands or os.devnull, "rb") as stdin:
            return subprocess.Popen(self.words, stdin=stdin, stdout=subprocess.DEVNULL,
                                    stderr=subprocess.DEVNULL, cwd=self.directory)

    def finish(self, process: "subprocess.Popen[bytes]") -> None:
        if process.wait() not in (0, self.harmless_status):
            sys.exit(f"benchmark: exit status {process.returncode} from {' '.join(self.words)}")

    def run(self) -> None:
        self.finish(self.start())

    def measure(self) -> None:
        if self.output and self.output.is_dir():  # freeing the old one is not the command's work
            shutil.rmtree(self.output)
        elif self.output:
            self.output.unlink(missing_ok=True)
        for path in self.cold:
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        began = time.perf_counter()
        self.run()
        self.seconds.append(time.perf_counter() - began)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def proc_figure(pid: int, file: str, name: str) -> int:
    """0 if the process has gone."""
    try:
        match = re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text())
    except OSError:
        return 0
    return int(match[1]) if match else 0


def children_of(pid: int) -> list[int]:
    try:
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    except OSError:
        return []


def peak_memory(command: Command) -> list[int]:
    """The high-water mark of each of the command's processes, from a run that is not timed."""
    for _ in range(5):  # on a busy machine, a short run can end before the first sample
        process = command.start()
        peaks: dict[int, int] = {}
        while process.poll() is None:
            for pid in [process.pid, *children_of(process.pid)]:
                peaks[pid] = max(peaks.get(pid, 0), 1024 * proc_figure(pid, "status", "VmHWM"))
            time.sleep(SAMPLE_SECONDS)
        command.finish(process)
        if any(peaks.values()):
            return list(peaks.values())
    raise SystemExit("cannot measure the command's memory")


def take_turns(commands: list[Command], runs: int) -> None:
    for _ in range(1 + runs):
        for command in commands:
            command.measure()
    for command in commands:
        del command.seconds[0]  # the first round warms the cache


def write_list(path: Path, files: list[Path]) -> Path:
    path.write_bytes(b"".join(bytes(file) + b"\0" for file in files))
    return path


def cat_of(files: list[Path], scratch: Path) -> Command:
    """Two cats at once, each with every other object. The files come in pairs."""
    lists = [str(write_list(scratch / f"for-cat-{half}",
                            [file for i, file in enumerate(files) if i // 2 % 2 == half]))
             for half in (0, 1)]
    return Command(["sh", "-c", 'xargs -0 cat <"$0" & xargs -0 cat <"$1" && wait $!', *lists])


def sources_of(tracefile: Path) -> list[Path]:
    with tracefile.open("rb") as file:
        return [Path(os.fsdecode(line[3:-1])) for line in file if line.startswith(b"SF:")]


def floor_of(data: list[Path], tracefile: Path, scratch: Path) -> Command:
    """The I/O of a capture: reading its data and its sources, and writing as many bytes."""
    output = scratch / "floor"
    cats = cat_of([*data, *filter(Path.exists, sources_of(tracefile))], scratch)
    return Command(["sh", "-c", 'size=$0 output=$1; shift; "$@" && dd if=/dev/zero of="$output" '
                    'bs=512K count="$size" iflag=count_bytes',
                    str(tracefile.stat().st_size), str(output), *cats.words], output=output)


def write_diff(diff: Path, sources: list[Path], count: int) -> None:
    """The diff says that the first `count` lines of each source are new."""
    with diff.open("wb") as out:
        for source in sources:
            lines = source.read_bytes().split(b"\n")[:-1][:count]
            out.write(b"--- %s\n+++ %s\n@@ -0,0 +1,%d @@\n" % (source, source, len(lines)))
            out.writelines(b"+%s\n" % line for line in lines)


def write_variants(tracefile: Path, paths: list[Path]) -> None:
    """As from different tests: in each, 40% of what ran did not, and the rest has other counts."""
    pieces = re.split(rb"(?m)(?:(?<=^FNDA:)[1-9]\d*(?=,)|(?<=,)[1-9]\d*$)", tracefile.read_bytes())
    for seed, path in enumerate(paths):
        pick = random.Random(seed)
        path.write_bytes(pieces[0] + b"".join(
            b"%d%s" % (0 if pick.random() < 0.4 else pick.randint(1, 10**pick.randint(1, 4)), piece)
            for piece in pieces[1:]))
    os.sync()  # so that writing them back does not run beside the timings


def count_lines(tracefile: Path) -> int:
    with tracefile.open("rb") as file:
        return sum(line.startswith(b"DA:") for line in file)


def check_output(output: Path, branches: Optional[bool], least_lines: int = 1) -> None:
    """A fast run counts only if it did the work. With None, branches may be there or not."""
    with output.open("rb") as file:
        tags = Counter(line.partition(b":")[0] for line in file)
    if (tags[b"DA"] < least_lines or not tags[b"FNDA"] + tags[b"FNA"]
            or branches not in (None, b"BRDA" in tags)):
        sys.exit(f"benchmark: {output} does not hold the coverage that was asked for")


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
