"""A diff is whole, or it is an error: no damage hides a missed line."""
import unittest

from repository import RepositoryCase
from tracefile import of_lines

HEADER = "diff --git a/a.c b/a.c\nindex 1..2 100644\n--- a/a.c\n+++ b/a.c\n"
HUNK = "@@ -1 +1,2 @@\n one();\n+two();\n"
LONG = "x" * 3_000_000


class Diffs(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"a.c": "one();\n", ".covfold.yaml": "gate: {changed: {lines: 100}}"})
        self.write("a.c", "one();\ntwo();\n")
        self.write("a.info", of_lines({f"{self.here}/a.c": {1: 1, 2: 0}}))

    def gate(self, diff, status):
        self.write("a.diff", diff)
        return self.run_covfold("gate", "--diff=a.diff", "a.info", status=status)

    def test_whole_diffs_show_the_missed_line(self):
        for name, diff in {
                "plain": HEADER + HUNK,
                "without its last newline": HEADER + HUNK[:-1],
                "with a long removed line": f"{HEADER}@@ -1,2 +1,2 @@\n one();\n-{LONG}\n+two();\n",
                "in a mail": f"From 1 Mon\nSubject: x\n\n---\n{HEADER}{HUNK}-- \n2.39\n"}.items():
            with self.subTest(name):
                self.assertIn("a.c:2", self.gate(diff, 1).stdout)

    def test_damage_is_named(self):
        for cause, diffs in {
                "inside a header": [HEADER + HUNK + tail for tail in
                                    ("diff", "--", "@", "diff -u a b\n", "--- a/b.c\n")],
                "inside a hunk": [HEADER + HUNK[:-8]],
                "no hunk follows": [HEADER],
                "a combined diff": [HEADER + "@@@ -1 -1 +1,2 @@@\n"],
                "malformed": [HEADER + "@@ -1 +x @@\n"],
                "blank": [(HEADER + HUNK).replace("\n", " \n"), f"--- a/a.c\n+++ b/a.c \n{HUNK}"],
                "end in CR": [(HEADER + HUNK).replace("\n", "\r")],
                "UTF-16": ["\0".join(HEADER + HUNK)],
                "diff -N": ["Only in b: new.c\n" + HEADER + HUNK],
                "too long": [LONG + "\n" + HEADER + HUNK]}.items():
            for diff in diffs:
                with self.subTest(diff[-60:]):
                    self.assertRegex(self.gate(diff, 3).stderr, rf"a\.diff:\d+: .*{cause}")

    def test_only_since_looks_into_a_submodule(self):
        self.write("a.c", "one();\n")
        self.git("init", "-q", "lib")
        for lines in "one();\n", "one();\ntwo();\n":
            self.write("lib/b.c", lines)
            self.git("add", "b.c", cwd="lib")
            self.git("commit", "-qm", "more", cwd="lib")
            self.git("add", "--no-warn-embedded-repo", "lib")
            self.git("commit", "-qm", "more")
        self.write("a.info", of_lines({f"{self.here}/lib/b.c": {1: 1, 2: 0}}))
        self.assertIn("lib/b.c:2",
                      self.run_covfold("gate", "--since=@~", "a.info", status=1).stdout)
        for form in "short", "log", "diff":
            result = self.gate(self.git("diff", f"--submodule={form}", "@~"), 3)
            self.assertRegex(result.stderr, "submodule")


if __name__ == "__main__":
    unittest.main()
