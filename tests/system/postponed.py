"""Plain tracefiles are read in the reduce and compared with each other, and compressed ones are
parsed at once. Both ways must give the same bytes, messages and status."""
import gzip
import random
import re
import subprocess
import unittest
from collections import Counter

import tracefile
from harness import COVFOLD, Case

SOURCES, LINES = 5, 200  # a section must be large, and not the first, to be postponed


def section(generator, number, dialect):
    def count():
        return generator.choice([0, 0, 1, 7, 10, 305, 2**40])

    names = [(line, f"f{line}") for line in range(1, LINES, 20)]
    records = [f"SF:/src/{number}.c"]
    if dialect == "full":
        for index, (line, name) in enumerate(names):
            records += [f"FNL:{index},{line},{line + 9}", f"FNA:{index},{count()},{name}"]
    else:
        records += [f"FN:{line},{name}" for line, name in names]
        records += [f"FNDA:{count()},{name}" for _, name in names]
    for line in range(3, LINES, 7):
        for index, letter in enumerate(["f" if dialect == "full" else "", ""]):
            records.append(f"BRDA:{line},{letter}0,{index},{generator.choice(['-', count()])}")
    return records + [f"DA:{line},{count()}" for line in range(1, LINES)] + ["LF:1", "LH:1"]


def spoil(generator, records):
    """What makes one section differ from the others in more than its counts."""
    at = generator.randrange(1, len(records))
    records[at:at + generator.choice([0, 1])] = generator.choice([
        [], [records[at - 1]], ["DA:5,-3"], ["DA:5,1e3"], ["DA:5,007"], ["DA:x,1"], ["DA:5,"],
        [f"DA:5,{10**25}"], ["DA:999,4,checksum"], ["FNDA:1,stranger"], ["FN:900,910,late"],
        ["BRDA:3,e0,2,1"], ["BRDA:3,U1,0,0"], ["MCDC:3,1,t,1,0,a"], ["VER:2"], ["# a remark"],
        [""], ["DA:6,1\r"], ["TN:inner"], ["SF:/src/other.c"], ["end_of_record"]])


class Postponed(Case):
    def outcomes(self, texts, *arguments):
        for directory, encode in [("plain", bytes), ("packed", gzip.compress)]:
            (self.here / directory).mkdir(exist_ok=True)
            for number, text in enumerate(texts):
                (self.here / directory / str(number)).write_bytes(encode(text.encode()))
            result = subprocess.run([COVFOLD, *arguments, *map(str, range(len(texts)))],
                                    cwd=self.here / directory, capture_output=True, text=True)
            yield result.returncode, result.stdout, result.stderr

    def inputs(self, generator, spoiled):
        dialects = generator.choice([["portable"], ["full"], ["portable", "full"]])
        for _ in range(generator.randint(1, 5)):
            dialect, records = generator.choice(dialects), []
            for number in range(SOURCES):
                own = section(generator, number, dialect)
                if generator.random() < spoiled:
                    spoil(generator, own)
                records += [f"TN:{generator.choice(['', '', 'unit'])}", *own, "end_of_record"]
            text = "".join(record + "\n" for record in records)
            is_cut = generator.random() < spoiled / 2
            yield text[:generator.randrange(len(text))] if is_cut else text

    def test_lines_add_up(self):
        for seed in range(10):
            texts = list(self.inputs(random.Random(seed), 0))
            expected = Counter()
            for text in texts:
                expected.update(tracefile.counts(text))
            plain, packed = self.outcomes(texts, "merge", "--forget-test-names")
            self.assertEqual(tracefile.counts(plain[1]), dict(expected))
            self.assertEqual(plain, packed)

    def test_odd_and_damaged_sections(self):
        statuses = set()
        for seed in range(120):
            generator = random.Random(seed)
            texts = list(self.inputs(generator, 0.15))
            arguments = generator.choice([
                ["merge"], ["merge", "--keep-going"], ["summary"], ["merge", "-j1"],
                ["merge", "--no-branch-coverage"], ["list", "--no-function-coverage"]])
            with self.subTest(seed=seed):
                plain, packed = self.outcomes(texts, *arguments)
                self.assertEqual(plain, packed)
                statuses.add(plain[0])
        self.assertEqual(statuses, {0, 3})

    def test_a_late_section_can_need_a_richer_dialect(self):
        generator = random.Random(0)
        text = "".join(
            "\n".join([*section(generator, number, dialect), "end_of_record\n"])
            for number, dialect in enumerate(["portable", "portable", "full"]))
        plain, packed = self.outcomes([text], "merge")
        self.assertEqual(len(re.findall("^FNL:0,", plain[1], re.MULTILINE)), 3)
        self.assertEqual(plain, packed)


if __name__ == "__main__":
    unittest.main()
