"""Tracefiles from other tools, as they are and as people save them; and the laws of merging."""
import csv
import gzip
import random
import re
import subprocess
import unittest
from pathlib import Path

import tracefile
from harness import COVFOLD, FIXTURES, Case

SAMPLES = Path(__file__).parents[1] / "data/tracefiles"
with open(SAMPLES / "expected.tsv", newline="") as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t"))
SOUND = [row for row in EXPECTED if row["exit"] == "0"]
CAUSES = {
    "error-cut-between-records.info": r":17: the file ends early.* src/partial\.c.*end_of_record",
    "error-count-not-a-number.info": r":8: the count 'NaN' is not a number",
    "error-head-missing.info": r":1: the DA record comes before any SF record",
}


def shuffled_records(text):
    """Branches with names have no order but that of the file, so those stay in it."""
    def shuffle(section):
        records = section[2].splitlines(keepends=True)
        named = [r for r in records if re.match(rb"BRDA:\d+,\w+,\D", r)]
        others = [r for r in records if r not in named]
        random.Random(1).shuffle(others)
        return section[1] + b"".join(named + others)
    return re.sub(rb"(SF:.*?\n)(.*?)(?=end_of_record)", shuffle, text, flags=re.S)


VARIANTS = {
    "CRLF": lambda text: text.replace(b"\r", b"").replace(b"\n", b"\r\n"),
    "CR": lambda text: text.replace(b"\r", b"").replace(b"\n", b"\r"),
    "byte order mark": lambda text: b"\xef\xbb\xbf" + text,
    "UTF-16": lambda text: text.decode().encode("utf-16"),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n \t\n"),
    "no final newline": bytes.rstrip,
    "stray spaces": lambda text: re.sub(rb"(?m)^(\w+):(\d+,)?(.*)", rb" \1 : \2 \3\t", text),
    "unsorted": shuffled_records,
    "repeated": lambda text: re.sub(rb"(?m)^((FN|FNL|VER):.*\n|DA:\d+,0\r?\n)", rb"\1\1", text),
    "wrong totals": lambda text: re.sub(rb"(?m)^(L|FN|BR)([FH]):.*", rb"\2\1:99", text),
    "gzip, in members": lambda text: gzip.compress(text[:50]) + gzip.compress(text[50:]),
}


def random_tracefile(generator):
    sources = {}
    for name in generator.sample(["a.c", "b.c", "c.c"], 2):
        source = sources[name] = tracefile.Source()
        for line in generator.sample(range(1, 9), 5):
            source.lines[line] = generator.choice([0, 0, 1, 5, 2**63])
            source.add_function(f"{generator.choice('fg')}{line}", line,
                                line + generator.randrange(3), generator.randrange(3))
            for kinds in generator.choices(["fb", "bf", "fe", "bb", "fbfe"], k=3) + ["ff"]:
                labels = tuple(f"{generator.randrange(3)} -> {i}" for i in range(len(kinds)))
                source.add_block(line, kinds, labels, generator.choices([None, 0, 2], k=len(kinds)))
            for sense in (0, 1):
                source.conditions[line, 1, 0, sense] = generator.randrange(2)
    return tracefile.write(sources).replace("TN:", "TN:" + generator.choice(["", "unit", "system"]))


class Merging(Case):
    def covfold(self, *arguments, status=0, stdin=None):
        result = subprocess.run([COVFOLD, *arguments], cwd=self.here, capture_output=True,
                                input=stdin)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def totals(self, text):
        found = {noun: (0, 0) for noun in ("lines", "functions", "branches")}
        for noun, hit, total in re.findall(r"(\w+)\.+: \S+ \((\d+) of (\d+)", text.decode()):
            found[noun] = (int(hit), int(total))
        return found

    def test_each_sample_has_the_right_totals_in_every_command_and_dialect(self):
        for row in SOUND:
            with self.subTest(row["file"]):
                summary = self.covfold("summary", SAMPLES / row["file"]).stdout
                totals = self.totals(summary)
                for noun in ("lines", "functions", "branches"):
                    self.assertEqual(totals[noun],
                                     (int(row[noun + "_hit"]), int(row[noun + "_found"])))
                listed = self.covfold("list", SAMPLES / row["file"]).stdout.splitlines()[-1]
                self.assertEqual([int(cell.split()[1]) for cell in listed.split(b"|")[1:3]],
                                 [totals["lines"][1], totals["functions"][1]])
                for dialect in ("portable", "2.0", "full"):
                    printed = self.covfold("merge", "--dialect", dialect, "-o", "out.info",
                                           SAMPLES / row["file"]).stdout
                    self.assertEqual(printed, self.covfold("summary", "out.info").stdout)
                self.assertEqual(printed, summary)

    def test_each_bad_sample_is_explained(self):
        self.assertEqual(set(CAUSES), {row["file"] for row in EXPECTED if row not in SOUND})
        for name, cause in CAUSES.items():
            stderr = self.covfold("summary", SAMPLES / name, status=3).stderr
            self.assertRegex(stderr.decode(), re.escape(name) + cause)

    def test_each_way_of_saving_a_sample_gives_the_same(self):
        for row in SOUND:
            text = (SAMPLES / row["file"]).read_bytes()
            clean = self.covfold("merge", "-", stdin=text).stdout
            for name, change in VARIANTS.items():
                with self.subTest(file=row["file"], variant=name):
                    self.assertEqual(self.covfold("merge", "-", stdin=change(text)).stdout, clean)

    def test_files_joined_by_cat_are_as_the_files(self):
        paths = [SAMPLES / row["file"] for row in SOUND]
        joined = b"".join(b"\xef\xbb\xbf" + path.read_bytes().rstrip() for path in paths)
        self.assertEqual(self.covfold("merge", "--forget-test-names", "-", stdin=joined).stdout,
                         self.covfold("merge", "--forget-test-names", *paths).stdout)

    def test_what_covfold_wrote_is_read_whole(self):
        for directory in FIXTURES:
            path = directory / "expected.info"
            self.assertEqual(self.covfold("merge", "--derive-end-lines=never", path).stdout,
                             path.read_bytes(), directory)

    def merge_in_random_groups(self, names, generator):
        while len(names) > 1:
            generator.shuffle(names)
            size = generator.randint(2, len(names))
            merged = f"stage{len(names)}.info"
            self.covfold("merge", f"-j{generator.randint(1, 3)}", "-o", merged, *names[:size])
            names = names[size:] + [merged]
        return (self.here / names[0]).read_text()

    def test_order_and_grouping_do_not_matter(self):
        for seed in range(12):
            generator = random.Random(seed)
            texts = {f"{i}.info": random_tracefile(generator) for i in range(6)}
            for name, text in texts.items():
                (self.here / name).write_text(text)
            at_once = self.covfold("merge", *texts).stdout.decode()
            for _ in range(3):
                self.assertEqual(self.merge_in_random_groups(list(texts), generator), at_once, seed)
            sums = tracefile.counts("".join(texts.values()))
            merged = self.covfold("merge", "--forget-test-names", *texts).stdout.decode()
            self.assertEqual(tracefile.counts(merged),
                             {key: min(count, 2**64 - 1) for key, count in sums.items()})

    def test_a_branch_is_one_branch_with_or_without_its_letters(self):
        inputs = [directory / "expected.info" for directory in FIXTURES if "gcc" in str(directory)]
        self.covfold("merge", "-o", "full.info", *inputs)
        for dialect in ("portable", "2.0"):
            self.covfold("merge", "--dialect", dialect, "-o", dialect, "full.info")
        arguments = ["merge", "--no-mcdc-coverage"]
        thrice = self.covfold(*arguments, "full.info", "full.info", "full.info").stdout
        self.assertEqual(self.covfold(*arguments, "portable", "full.info", "2.0").stdout, thrice)
        self.assertEqual(self.covfold("merge", "2.0", "portable").stdout,
                         self.covfold("merge", "2.0", "2.0").stdout)

    def test_a_large_file_keeps_its_test_names_and_line_numbers_in_parts(self):
        lines = "".join(f"DA:{line},1\n" for line in range(1, 1000))
        body = "".join(f"SF:{i % 7}.c\n{lines}end_of_record\n" for i in range(210))
        text = f"TN:first\n{body}TN:second\n{body}"
        (self.here / "large.info").write_text(text)
        merged = self.covfold("merge", "-j4", "large.info").stdout.decode()
        self.assertEqual((merged.count("TN:first"), merged.count("TN:second")), (7, 7))
        self.assertEqual(merged.count(",30\n"), 14 * 999)
        (self.here / "large.info").write_text(text + "SF:x.c\nDA:1,one\nend_of_record\n")
        self.assertIn(b"large.info:%d: " % (text.count("\n") + 2),
                      self.covfold("summary", "-j4", "large.info", status=3).stderr)

    def test_damaged_gzip_adds_nothing(self):
        packed = gzip.compress((FIXTURES[0] / "expected.info").read_bytes())
        wrong_checksum = packed[:-8] + bytes([packed[-8] ^ 1]) + packed[-7:]
        for damaged in (packed[:5], packed[:200], packed[:-1], wrong_checksum, packed + b"more"):
            (self.here / "bad.gz").write_bytes(damaged)
            self.assertRegex(self.covfold("summary", "bad.gz", status=3).stderr,
                             rb"bad\.gz:\d+: the gzip data")
            kept = self.covfold("merge", "--keep-going", "bad.gz", SAMPLES / "istanbul.info",
                                status=3)
            self.assertEqual(re.findall(rb"SF:.*", kept.stdout), [b"SF:src/basket.js"])


if __name__ == "__main__":
    unittest.main()
