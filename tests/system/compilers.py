"""The committed data of every compiler gives what that compiler's gcov reported."""
import shutil
import unittest
from collections import Counter

import gcovfile
import tracefile
from harness import FIXTURES, Case

EVERYTHING = ["--branch-coverage", "--mcdc-coverage"]


def fixture(compiler):
    return next(path for path in FIXTURES if path.parent.name == compiler)


def expected(directory):
    return (directory / "expected.info").read_text()


class Compilers(Case):
    def test_each_gives_its_gcovs_records(self):
        names = {f"gcc-{major}" for major in range(7, 17)} | {"clang-14", "gcc-12-big-endian"}
        self.assertLessEqual(names, {directory.parent.name for directory in FIXTURES})
        for directory in FIXTURES:
            with self.subTest(directory):
                self.assertEqual(self.capture(*EVERYTHING, directory).stdout, expected(directory))

    def test_all_of_them_in_one_run_add_up(self):
        text = self.capture(*EVERYTHING, "-j1", *FIXTURES).stdout
        for tag in ("DA", "FNA"):
            total = Counter()
            for directory in FIXTURES:
                total.update(tracefile.counts(expected(directory), tag))
            self.assertEqual(tracefile.counts(text, tag), dict(total))
        self.assertEqual(self.capture(*EVERYTHING, "-j5", *reversed(FIXTURES)).stdout, text)

    def test_counts_as_the_kernel_writes_them(self):
        for directory in FIXTURES:
            if "big-endian" in str(directory):
                continue
            with self.subTest(directory):
                counts = gcovfile.as_from_kernel((directory / "fixture.gcda").read_bytes())
                (self.here / "fixture.gcno").unlink(missing_ok=True)
                (self.here / "fixture.gcno").symlink_to(directory / "fixture.gcno")
                (self.here / "fixture.gcda").write_bytes(counts)
                self.assertEqual(self.capture(*EVERYTHING, ".").stdout, expected(directory))

    def with_version(self, directory, version):
        for name in ("fixture.gcno", "fixture.gcda"):
            data = (directory / name).read_bytes()
            (self.here / name).write_bytes(data[:4] + version[::-1] + data[8:])

    def test_a_newer_version_is_read_as_the_newest_with_one_warning(self):
        self.with_version(fixture("gcc-16"), b"B71*")
        result = self.capture(*EVERYTHING, ".")
        self.assertEqual(result.stdout, expected(fixture("gcc-16")))
        self.assertEqual(result.stderr.count("warning"), 1)
        self.assertIn("built by GCC 17.1", result.stderr)

    def test_gcc_4_8_to_6_go_by_the_rules_of_7(self):
        for version in (b"408*", b"409*", b"504*", b"603*"):
            self.with_version(fixture("gcc-7"), version)
            self.assertEqual(self.capture(*EVERYTHING, ".").stdout, expected(fixture("gcc-7")))

    def test_an_older_version_is_refused_by_name(self):
        self.with_version(fixture("gcc-7"), b"407*")
        self.assertIn("format of GCC 4.7 [version]", self.capture(".", status=3).stderr)

    def test_a_function_that_the_counts_lack(self):
        """gcov 7 leaves it out, and later ones report it at zero."""
        for compiler, count in (("gcc-7", None), ("gcc-8", 0), ("gcc-12", 0)):
            shutil.copy(fixture(compiler) / "fixture.gcno", self.here)
            data = (fixture(compiler) / "fixture.gcda").read_bytes()
            before = tracefile.counts(expected(fixture(compiler)), "FNA")
            function, counters = list(gcovfile.counts_records(data))[1:3]
            placeholder = gcovfile.words(gcovfile.FUNCTION, 0)
            (self.here / "fixture.gcda").write_bytes(
                data[:function[1]] + placeholder + data[counters[2]:])
            after = tracefile.counts(self.capture(".").stdout, "FNA")
            self.assertEqual([after.get(key) for key in before if after.get(key) != before[key]],
                             [count], compiler)

    def test_relative_names_are_found_above_notes_that_record_no_directory(self):
        objects = self.here / "project" / "objects" / "deep"
        shutil.copytree(fixture("clang-14"), objects)
        (self.here / "project" / "fixture.cc").touch()
        text = self.capture_plainly("project").stdout
        self.assertIn(f"SF:{self.here}/project/fixture.cc\n", text)

    def test_mcdc_without_conditions_warns(self):
        self.assertIn("-fcondition-coverage", self.capture(*EVERYTHING, fixture("gcc-12")).stderr)


if __name__ == "__main__":
    unittest.main()
