"""Coverage as plain Python values, and the full dialect of the tracefile."""
from collections import Counter, defaultdict


class Source:
    def __init__(self):
        self.lines = Counter()  # line -> count
        self.functions = Counter()  # (start line, name) -> count
        self.ends = {}  # start line -> end line
        self.blocks = defaultdict(dict)  # line -> (kinds, labels) -> counts; None is "-"
        self.conditions = Counter()  # (line, terms, index, 0 for true or 1 for false) -> count

    def add_function(self, name, start, end, count):
        self.functions[start, name] += max(count, 0)
        if end:
            self.ends[start] = max(end, self.ends.get(start, 0))

    def add_block(self, line, kinds, labels, counts):
        sums = self.blocks[line].setdefault((kinds, labels), [None] * len(counts))
        for i, count in enumerate(counts):
            if count is not None:
                sums[i] = (sums[i] or 0) + max(count, 0)

    def function_records(self):
        starts = sorted({start for start, _ in self.functions})
        hit = {start for (start, _), count in self.functions.items() if count}
        for index, start in enumerate(starts):
            yield f"FNL:{index},{start}" + (f",{self.ends[start]}" if start in self.ends else "")
            for (line, name), count in sorted(self.functions.items()):
                if line == start:
                    yield f"FNA:{index},{count},{name}"
        yield from (f"FNF:{len(starts)}", f"FNH:{len(hit)}")

    def branch_records(self):
        seen = []
        for line, blocks in sorted(self.blocks.items()):
            ordered = sorted(blocks.items(), key=lambda item: (len(item[0][0]), item[0][0]))
            for number, ((kinds, labels), counts) in enumerate(ordered):
                for i, count in enumerate(counts):
                    letter, label = kinds[i].strip("b"), labels[i] if labels else i
                    yield f"BRDA:{line},{letter}{number},{label},{'-' if count is None else count}"
                seen += counts
        yield from totals("BR", seen) if seen else ()

    def condition_records(self):
        for (line, terms, index, sense), count in sorted(self.conditions.items()):
            yield f"MCDC:{line},{terms},{'tf'[sense]},{count},{index},{index}"
        yield from totals("MC", self.conditions.values()) if self.conditions else ()

    def records(self):
        yield from self.function_records()
        yield from self.branch_records()
        yield from self.condition_records()
        yield from (f"DA:{line},{count}" for line, count in sorted(self.lines.items()))
        yield from totals("L", self.lines.values())


def totals(stem, counts):
    return f"{stem}F:{len(counts)}", f"{stem}H:{sum(1 for count in counts if count)}"


def write(sources):
    """The text of a tracefile, from a dictionary of Source by path."""
    records = []
    for path, source in sorted(sources.items()):
        if source.lines or source.functions:
            records += ["TN:", f"SF:{path}", *source.records(), "end_of_record"]
    return "".join(record + "\n" for record in records)


def sections(text):
    """Pairs of a path and one of its records."""
    path = None
    for record in text.splitlines():
        if record.startswith("SF:"):
            path = record[3:]
        if not record.startswith("TN:"):
            yield path, record


def counts(text, tag="DA"):
    """The counts of the DA records by (path, line), or of the FNA records by (path, name)."""
    result = Counter()
    for path, record in sections(text):
        if record.startswith(tag + ":"):
            fields = record.partition(":")[2].split(",", 2)
            result[path, int(fields[0]) if tag == "DA" else fields[2]] += int(fields[1])
    return dict(result)


def of_lines(sources):
    """A portable tracefile for {path: {line: count}}, in covfold's order."""
    return "".join(
        f"TN:\nSF:{path}\n" + "".join(f"DA:{line},{lines[line]}\n" for line in sorted(lines))
        + f"LF:{len(lines)}\nLH:{sum(map(bool, lines.values()))}\nend_of_record\n"
        for path, lines in sorted(sources.items()))
