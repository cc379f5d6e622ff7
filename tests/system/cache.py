"""--cache makes a capture read less, and never changes its result."""
import json
import os
import random
import shutil
import subprocess
import time
import unittest

import tracefile
from gcovfile import listing
from harness import COVFOLD, FIXTURES, Case

FUNCTIONS = 300


def settle():
    """A file that has just been written is not remembered."""
    time.sleep(0.1)


class Cache(Case):
    def packs(self):
        return sorted((self.here / "cache").glob("*.pack"))

    def cached(self, *arguments, status=0):
        return self.capture_plainly("--no-markers", "--cache=cache", *arguments, status=status)

    def make_objects(self, count=6):
        for number in range(count):
            listing(f"/made/{number}.c", [1, 2], number).save(self.here, str(number))
        settle()
        return {(f"/made/{number}.c", line): number for number in range(count) for line in (1, 2)}

    def assert_counts(self, expected):
        self.assertEqual(tracefile.counts(self.cached("--strict", ".").stdout), expected)

    def test_each_compiler_gives_what_its_gcov_does(self):
        for number, fixture in enumerate(FIXTURES):
            shutil.copytree(fixture, self.here / str(number), copy_function=shutil.copyfile)
            (self.here / str(number)).chmod(0o700)
        settle()
        for number, fixture in enumerate(FIXTURES):
            arguments = ["--branch-coverage", "--mcdc-coverage", "--cache=cache", str(number)]
            self.capture("--initial", *arguments)
            packs = self.packs()
            self.assertEqual(self.capture(*arguments).stdout,
                             (fixture / "expected.info").read_text(), fixture)
            self.assertEqual(self.packs(), packs)

    def test_a_second_run_reads_less_and_follows_the_counts(self):
        if not shutil.which("gcc"):
            self.skipTest("gcc is not installed")
        body = "  if (a > 1)\n    a--;\n  while (a > 5)\n    a /= 2;\n  return a;\n"
        self.write("a.c", "".join(f"int f{i}(int a) {{\n{body}}}\n" for i in range(FUNCTIONS))
                   + "int main(int n, char **v) { return n > 1 ? f200(0) : f7(0); }\n")
        subprocess.run(["gcc", "--coverage", "a.c"], cwd=self.here, check=True)
        settle()

        def bytes_read(calls):
            lines = tracefile.counts(self.cached("--root=.", "--profile=run.json", ".").stdout)
            self.assertEqual([lines["a.c", 7 * i + 1] for i in range(FUNCTIONS)],
                             [calls.count(i) for i in range(FUNCTIONS)])
            return json.loads((self.here / "run.json").read_text())["run"]["bytes_read"]

        subprocess.run(["./a.out"], cwd=self.here, check=True)
        first = bytes_read([7])
        subprocess.run(["./a.out", "again"], cwd=self.here, check=True)
        self.assertLess(bytes_read([7, 200]), first / 2)

    def test_a_changed_object_is_noticed_even_with_its_old_size_and_time(self):
        expected = self.make_objects()
        self.assert_counts(expected)
        notes = self.here / "3.gcno"
        before = notes.stat()
        notes.write_bytes(listing("/made/3.c", [1, 8], 3).notes())
        os.utime(notes, ns=(before.st_atime_ns, before.st_mtime_ns))
        expected["/made/3.c", 8] = expected.pop(("/made/3.c", 2))
        self.assert_counts(expected)

    def test_other_options_get_their_own_records(self):
        expected = self.make_objects()
        self.cached("--exclude=3.c", "--no-function-coverage", ".")
        self.cached("--exclude=4.c", ".")
        self.assertEqual(self.cached(".").stdout, self.capture_plainly("--no-markers", ".").stdout)
        self.assert_counts(expected)

    def test_bad_counts_get_the_usual_message(self):
        self.assert_counts(self.make_objects())
        counts = self.here / "2.gcda"
        counts.write_bytes(counts.read_bytes()[:-6])
        self.assertEqual(self.cached(".", status=3).stderr,
                         self.capture_plainly("--no-markers", ".", status=3).stderr)

    def test_a_damaged_cache(self):
        expected, generator = self.make_objects(), random.Random(1)
        for _ in range(40):
            self.assert_counts(expected)
            file = generator.choice(sorted((self.here / "cache").iterdir()))
            data = bytearray(file.read_bytes() or b"?")
            data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
            file.write_bytes(data[:generator.choice([len(data), generator.randrange(len(data))])])

    def test_runs_at_once(self):
        expected = self.make_objects(60)
        runs = [subprocess.Popen([COVFOLD, "capture", "-q", "--no-markers", "--cache=cache", "."],
                                 cwd=self.here, stdout=subprocess.PIPE, text=True)
                for _ in range(6)]
        for run in runs:
            self.assertEqual(tracefile.counts(run.communicate()[0]), expected)
        self.assert_counts(expected)

    def test_it_does_not_grow_without_bound_and_keeps_to_its_own_files(self):
        self.write("cache/notes.pack", "mine")
        self.write("cache/covfold-2-abcdef.pack", "")
        os.truncate(self.here / "cache/covfold-2-abcdef.pack", 2 << 30)
        self.make_objects(1)
        for number in range(40):
            os.utime(self.here / "0.gcno", (number + 1, number + 1))
            time.sleep(0.03)
            self.cached("-j1", ".")
        names = [pack.name for pack in self.packs()]
        self.assertIn(len(names), range(20, 35))
        self.assertIn("notes.pack", names)
        self.assertNotIn("covfold-2-abcdef.pack", names)

    def test_a_directory_that_cannot_be_used_is_a_warning(self):
        expected = self.make_objects()
        self.write("cache", "a file")
        self.assert_counts(expected)
        self.assertIn("cache: cannot use it: Not a directory", self.cached(".").stderr)


if __name__ == "__main__":
    unittest.main()
