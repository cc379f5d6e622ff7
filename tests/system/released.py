"""What a release wrote or read still opens, whole. The samples in tests/data/released were made by
that release; tests/system/profiles.py reads its profile."""
import json
import shutil
import unittest
from pathlib import Path

from harness import Case

RELEASED = Path(__file__).parents[1] / "data/released"


class Released(Case):
    def assert_holds(self, now, then):
        """A later report may have more keys, and must have the same values for the old ones."""
        if isinstance(then, dict):
            for key in then:
                self.assert_holds(now[key], then[key])
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then))
            for pair in zip(now, then):
                self.assert_holds(*pair)
        else:
            self.assertEqual(now, then)

    def test_fragments_of_version_1(self):
        first, second = sorted(RELEASED.glob("fragment-1-[12].info"))
        self.run_covfold("merge", "-o", "half.info", second)
        for inputs in [first, second], ["half.info", first]:
            self.assertEqual(self.run_covfold("merge", "--strict", "-o-", *inputs).stdout,
                             (RELEASED / "fragment-1-sum.info").read_text())

    def test_fragments_of_version_2_and_of_mixed_compilers(self):
        for name in "fragment-2", "fragment-mixed":
            parts = sorted(RELEASED.glob(f"{name}-[0-9].info"))
            self.assertGreater(len(parts), 1)
            self.assertEqual(self.run_covfold("merge", "--strict", "-o-", *parts).stdout,
                             (RELEASED / f"{name}-sum.info").read_text())

    def test_a_per_test_tracefile_gives_the_table_of_version_1(self):
        tracefile = RELEASED / "per-test.info"
        table = self.run_covfold("tests", "--strict", "--format=json", tracefile).stdout
        self.assert_holds(json.loads(table), json.loads((RELEASED / "tests-1.json").read_text()))
        self.assertEqual(self.run_covfold("merge", "-o-", tracefile).stdout, tracefile.read_text())

    def test_the_pages_in_an_old_list_are_removed(self):
        listed = (RELEASED / "pages-1.list").read_text()
        self.write("site/.covfold-files", listed)
        for size, name in map(str.split, [*listed.splitlines(), "1 mine.html"]):
            self.write(f"site/{name}", "x" * int(size))
        self.run_covfold("html", "-o", "site", RELEASED / "fragment-1-sum.info")
        self.assertFalse((self.here / "site/src/old.c.gcov.html").exists())
        self.assertTrue((self.here / "site/mine.html").exists())

    def test_the_first_config_file_gives_the_report_of_version_1(self):
        shutil.copy(RELEASED / "config-1.yaml", self.here / ".covfold.yaml")
        tracefile = RELEASED / "fragment-1-sum.info"
        report = self.run_covfold("gate", "--baseline", tracefile, "--report=json:-", tracefile)
        then = json.loads((RELEASED / "report-1.json").read_text())
        now = json.loads(report.stdout)
        for rules in then["gate"]["rules"], now["gate"]["rules"]:
            for rule in rules:
                del rule["limit"], rule["remark"]  # these are sentences for people
        self.assert_holds(now, then)


if __name__ == "__main__":
    unittest.main()
