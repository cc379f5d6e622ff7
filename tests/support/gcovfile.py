"""Takes little-endian counts files apart, and writes notes and counts by hand."""
import struct

FUNCTION, BLOCKS, ARCS, LINES = 0x01000000, 0x01410000, 0x01430000, 0x01450000
ARC_COUNTERS, SUMMARIES = 0x01A10000, (0xA1000000, 0xA3000000)
ON_TREE, FAKE, FALLTHROUGH = 1, 2, 4


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def counts_records(data):
    """Gives (tag, start, end) for each record of a counts file, the header and closing aside."""
    letter, digit = data[7], data[6]
    modern = letter >= ord("A") and 10 * (letter - ord("A")) + digit - ord("0") >= 12
    at, unit = (16, 1) if modern else (12, 4)
    while at + 8 <= len(data):
        tag, length = struct.unpack_from("<Ii", data, at)
        if tag == 0:
            break
        end = at + 8 + max(length, 0) * unit
        yield tag, at, end
        at = end


def perturbed(data, generator, values=(0, 1, 2, 3, 7, 20, 90)):
    """The same file with random arc counters, so that flow no longer adds up."""
    result = bytearray(data)
    for tag, start, end in counts_records(data):
        for at in range(start + 8, end, 8) if tag == ARC_COUNTERS else ():
            struct.pack_into("<Q", result, at, generator.choice(values))
    return bytes(result)


def as_from_kernel(data):
    """The same counts with no summary and no closing word."""
    records = list(counts_records(data))
    kept = [data[start:end] for tag, start, end in records if tag not in SUMMARIES]
    return data[: records[0][1]] + b"".join(kept)


def string(text):
    encoded = text.encode() + b"\0"
    return words(len(encoded)) + encoded


def record(tag, body):
    return words(tag, len(body)) + body


class Object:
    """One function `f` in the format of GCC 12, from a list of (from, to, count or None)."""

    def __init__(self, arcs, lines, source="made.c", version=b"B22*", block_count=None):
        self.arcs, self.lines, self.source = sorted(arcs, key=lambda arc: arc[0]), lines, source
        self.header = version[::-1] + words(0x1234, 0)
        self.blocks = max(max(arc[:2]) for arc in arcs) + 1
        self.block_count = block_count or self.blocks

    def notes(self):
        leaving = [[] for _ in range(self.blocks)]
        for start, end, count in self.arcs:
            leaving[start] += [end, ON_TREE if count is None else 0]
        head = words(1, 2, 3) + string("f") + words(0) + string(self.source) + words(1, 1, 9, 1)
        parts = [b"oncg", self.header, string("/made"), words(1), record(FUNCTION, head),
                 record(BLOCKS, words(self.block_count))]
        parts += [record(ARCS, words(b, *leaving[b])) for b in range(self.blocks) if b != 1]
        for block, runs in sorted(self.lines.items()):
            body = b"".join(words(0) + string(self.source) + words(line) for line in runs)
            parts.append(record(LINES, words(block) + body + words(0, 0)))
        return b"".join(parts)

    def counts(self):
        counters = b"".join(struct.pack("<q", c) for _, _, c in self.arcs if c is not None)
        return b"".join([b"adcg", self.header, record(SUMMARIES[0], words(1, 1)),
                         record(FUNCTION, words(1, 2, 3)), record(ARC_COUNTERS, counters),
                         words(0)])

    def save(self, directory, name="made"):
        (directory / f"{name}.gcno").write_bytes(self.notes())
        (directory / f"{name}.gcda").write_bytes(self.counts())


def listing(source, lines, calls):
    """An object whose one block lists `lines` of `source`, each of which so ran `calls` times."""
    return Object([(0, 2, calls), (2, 3, None), (3, 1, None)], {2: lines}, source)
