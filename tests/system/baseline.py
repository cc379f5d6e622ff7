"""The comparison with a baseline, line by line. The categories were sorted by hand."""
import json
import unittest

from repository import RepositoryCase
from tracefile import of_lines

CODES = "UNC GNC UIC GIC UBC GBC LBC CBC EUB ECB DUB DCB".split()


def text(*names):
    return "".join(f"{name}();\n" for name in names)


class Baseline(RepositoryCase):
    """Each line is named for its category."""
    OLD = {"DCB": 1, "DUB": 0, "CBC": 1, "LBC": 1, "ECB": 1, "GBC": 0, "UBC": 0, "EUB": 0,
           "GIC": None, "UIC": None}
    NEW = {"CBC": 2, "GNC": 1, "LBC": 0, "ECB": None, "UNC": 0, "GBC": 3, "UBC": 0, "EUB": None,
           "GIC": 1, "UIC": 0}

    def data(self, name, path, counts, other):
        lines = {n: count for n, count in enumerate(counts.values(), 1) if count is not None}
        self.write(name, of_lines({path: lines, path.rsplit("/", 1)[0] + "/other.c": other}))

    def setUp(self):
        super().setUp()
        self.commit({"old.c": text(*self.OLD), "other.c": text(*"abcd")})
        self.git("mv", "old.c", "new.c")
        self.write("new.c", text(*self.NEW))
        self.data("old.info", "/another/checkout/old.c", self.OLD, {1: 1, 2: 1, 4: 1})
        self.data("now.info", f"{self.here}/new.c", self.NEW, {1: 1, 2: 0, 4: 0})

    def gate(self, rules, *arguments, status):
        self.write(".covfold.yaml", f"gate: {{baseline: {{{rules}}}}}")
        return self.run_covfold("gate", "--since=HEAD", "--baseline=old.info", "now.info",
                                *arguments, status=status).stdout

    def test_the_twelve_categories_across_a_rename_and_another_checkout(self):
        report = json.loads(self.gate("max-lost: 3", "--report=json:-", status=0))
        self.assertEqual(report["comparison"]["lines"],
                         {**dict.fromkeys(CODES, 1), "CBC": 2, "LBC": 3})
        self.assertEqual(report["gate"]["lost_lines"], ["new.c:3", "other.c:2-4"])
        self.assertEqual(report["gate"]["gained_lines"], ["new.c:6"])
        self.assertEqual(report["files"][1]["lost_lines"], [[2, 4]])
        self.assertEqual(report["files"][1]["baseline"]["lines"], {"hit": 3, "found": 3})

    def test_a_baseline_from_several_directories(self):
        """Two runners had their own checkouts, and one directory never moves."""
        def tracefile(first, second, count):
            return of_lines({"/usr/include/x.h": {1: 1},
                             **{f"{first}/a/{n}.c": {1: count} for n in range(3)},
                             **{f"{second}/b/{n}.h": {1: count} for n in range(2)}})

        self.write("old.info", tracefile("/one/src", "/two", 1) + of_lines({"/gone.c": {1: 1}}))
        self.write("now.info", tracefile(self.here, self.here, 0))
        report = json.loads(self.gate("max-lost: 5", "--report=json:-", status=0))
        self.assertEqual(report["gate"]["lost_lines"],
                         ["a/0.c:1", "a/1.c:1", "a/2.c:1", "b/0.h:1", "b/1.h:1"])

    def test_unchanged_sources_need_no_diff(self):
        self.write("old.info", of_lines({"other.c": {1: 1, 2: 1}}))
        self.write("now.info", of_lines({"other.c": {1: 1, 2: 0}}))
        self.assertRegex(self.run_covfold("show", "--baseline=old.info", "now.info").stdout,
                         r"other\.c:2: .*lost")

    def test_every_report_names_the_lost_lines(self):
        table = self.gate("max-lost: 2", "--report=markdown:m", "--report=github:g",
                          "--report=junit:j", status=1)
        self.assertIn("other.c: 33.33% (1/3), was 100.00% (3/3); 2 lost", table)
        for report in (table, (self.here / "m").read_text().replace("\\", ""),
                       (self.here / "j").read_text()):
            self.assertIn("other.c:2-4", report)
        self.assertIn("file=other.c,line=2,endLine=4,title=Lost", (self.here / "g").read_text())

    def test_show_needs_no_rule(self):
        self.assertEqual(
            self.run_covfold("show", "--root=.", "--since=HEAD", "--baseline=old.info",
                             "now.info").stdout,
            "new.c:3: line 3 lost coverage: it ran in the baseline\n"
            "new.c:5: line 5 was not run\n"
            "new.c:6: line 6 gained coverage\n"
            "other.c:2: lines 2-4 lost coverage: they ran in the baseline\n")

    def test_branches_and_functions(self):
        def section(calls, taken):
            return (f"SF:other.c\nFN:1,f\nFN:3,g\nFNDA:{calls[0]},f\nFNDA:{calls[1]},g\nDA:2,1\n"
                    + "".join(f"BRDA:2,0,{i},{count}\n" for i, count in enumerate(taken))
                    + "end_of_record\n")
        self.write("old.info", section((1, 0), (1, 1, 0, 0)))
        self.write("now.info", section((0, 1), (1, 0, 1, 0)))
        self.git("reset", "-q", "--hard")
        found = json.loads(self.gate("max-lost: 0", "--report=json:-", status=0))["comparison"]
        none = dict.fromkeys(CODES, 0)
        self.assertEqual(found["functions"], {**none, "LBC": 1, "GBC": 1})
        self.assertEqual(found["branches"], {**none, "CBC": 1, "LBC": 1, "GBC": 1, "UBC": 1})
        self.assertIn("other.c:1: f is no longer called\n",
                      self.run_covfold("show", "--baseline=old.info", "now.info").stdout)

    def test_filters_apply_to_both_sides(self):
        report = json.loads(self.gate("max-lost: 2", "--omit-lines=LBC|DCB", "--report=json:-",
                                      status=0))
        self.assertEqual([report["comparison"]["lines"][code] for code in ("ECB", "DCB")], [1, 0])

    def test_a_baseline_does_not_choose_the_dialect(self):
        self.write("base.info", "TN:\nSF:a.c\nFNL:0,1,2\nFNA:0,1,f\nDA:1,1\nend_of_record\n")
        self.write("in.info", "TN:\nSF:a.c\nFN:1,f\nFNDA:1,f\nDA:1,1\nend_of_record\n")
        self.run_covfold("gate", "--max-drop=0", "--baseline=base.info", "--report=lcov:out.info",
                         "in.info")
        self.assertIn("\nFN:1,f\n", (self.here / "out.info").read_text())

    def test_a_baseline_of_other_sources_is_no_pass(self):
        self.write("old.info", of_lines({"/x/stranger.c": {1: 0}}))
        self.assertIn("none of these sources", self.gate("max-lost: 0", status=1))


if __name__ == "__main__":
    unittest.main()
