"""Each report, read back as its consumer would, against totals that were counted by hand."""
import csv
import gzip
import html
import json
import re
import unittest
from xml.etree import ElementTree

from harness import Case
from tracefile import of_lines

ODD = '=<a href="x">&|*_`[x],%:\'\udcff\x01.c'
SHOWN = ODD.replace("\udcff", "\\xff")
DATA = f"""TN:one
SF:{{here}}/src/a.c
FN:1,operator<
FNDA:5000000000,operator<
FN:3,g
BRDA:2,0,0,1
BRDA:2,0,1,0
BRDA:2,eU0,2,0
DA:1,5000000000
DA:2,0
DA:3,0
end_of_record
TN:two
SF:{{here}}/src/a.c
DA:2,4
end_of_record
SF:{ODD}
BRDA:7,0,0,-
DA:7,0
end_of_record
"""
TOTALS = {"lines": (2, 4), "functions": (1, 2), "branches": (1, 3)}
DIFF = f"--- a/{ODD}\n+++ b/{ODD}\n@@ -0,0 +7 @@\n+x\n"

# What coverage-04.dtd and sonar-generic-coverage.xsd ask of each element: the attributes that it
# must have, those that it may have, and its children.
RATES = "line-rate branch-rate complexity"
COBERTURA = {
    "coverage": (f"{RATES} lines-covered lines-valid branches-covered branches-valid version "
                 "timestamp", "", "(sources )?packages "),
    "sources": ("", "", "(source )*"), "source": ("", "", ""),
    "packages": ("", "", "(package )*"), "package": (f"name {RATES}", "", "classes "),
    "classes": ("", "", "(class )*"), "class": (f"name filename {RATES}", "", "methods lines "),
    "methods": ("", "", "(method )*"), "method": (f"name signature {RATES}", "", "lines "),
    "lines": ("", "", "(line )*"), "line": ("number hits", "branch condition-coverage", ""),
}
SONAR = {
    "coverage": ("version", "", "(file )*"), "file": ("path", "", "(lineToCover )*"),
    "lineToCover": ("lineNumber covered", "branchesToCover coveredBranches", ""),
}


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.write("in.info", DATA.replace("{here}", str(self.here)))
        self.write("change.diff", DIFF)
        self.write(".covfold.yaml", "gate:\n  total: {lines: 50}\n  changed: {lines: 1}\n"
                   "  baseline: {max-drop: 1}\n"
                   "  components: [{name: 'a|<b>', paths: src, lines: 70}]\n")

    def report(self, name):
        self.run_covfold("gate", "in.info", "--diff=change.diff", f"--report={name}:out", status=1)
        return (self.here / "out").read_text()

    def xml(self, name, grammar):
        root = ElementTree.fromstring(self.report(name))
        for element in root.iter():
            required, optional, children = grammar[element.tag]
            self.assertEqual(set(element.attrib) - set(optional.split()), set(required.split()))
            self.assertRegex("".join(child.tag + " " for child in element), f"^{children}$")
        return root

    def test_cobertura(self):
        root = self.xml("cobertura", COBERTURA)
        for kind in ("lines", "branches"):
            self.assertEqual((int(root.get(kind + "-covered")), int(root.get(kind + "-valid"))),
                             TOTALS[kind])
        self.assertEqual(float(root.get("line-rate")), 0.5)
        self.assertEqual(root.find("sources/source").text, str(self.here))
        first, second = root.iter("class")
        self.assertEqual((first.get("filename"), second.get("filename")),
                         ("src/a.c", SHOWN.replace("\x01", "\\x01")))
        self.assertEqual([(line.get("hits"), line.get("condition-coverage"))
                          for line in first.findall("lines/line")],
                         [("2147483647", None), ("4", "50% (1/2)"), ("0", None)])
        self.assertEqual([(each.get("name"), float(each.get("line-rate")),
                           float(each.get("branch-rate")), len(each.findall("lines/line")))
                          for each in root.iter("method")],
                         [("operator<", 1, 0.5, 2), ("g", 0, 0, 1)])

    def test_cobertura_has_a_package_for_each_directory(self):
        self.write("in.info", of_lines({"a/b.c": {1: 1}, "a/c/d.c": {1: 0}, "a/e$.c": {1: 0}}))
        self.assertEqual([(package.get("name"), float(package.get("line-rate")),
                           [each.get("name") for each in package.iter("class")])
                          for package in self.xml("cobertura", COBERTURA).iter("package")],
                         [("a", 0.5, ["a.b.c", "a.e_.c"]), ("a/c", 0, ["a.c.d.c"])])

    def test_badge(self):
        picture = ElementTree.fromstring(self.report("badge"))
        self.assertEqual([each.text for each in picture.iter("{http://www.w3.org/2000/svg}text")],
                         ["coverage", "50.0%"])

    def test_cobertura_of_the_changed_files(self):
        root = self.xml("cobertura-changed", COBERTURA)
        self.assertEqual((root.get("lines-valid"), len(list(root.iter("class")))), ("1", 1))

    def test_sonar(self):
        root = self.xml("sonar", SONAR)
        self.assertEqual(root[0].get("path"), f"{self.here}/src/a.c")
        self.assertEqual([list(line.attrib.values()) for line in root.iter("lineToCover")],
                         [["1", "true"], ["2", "true", "2", "1"], ["3", "false"],
                          ["7", "false", "1", "0"]])

    def test_json(self):
        report = json.loads(self.report("json"))
        self.assertEqual(report["version"], 1)
        for kind, (hit, found) in TOTALS.items():
            self.assertEqual(report["totals"][kind], {"hit": hit, "found": found})
            self.assertEqual(sum(file[kind]["found"] for file in report["files"]), found)
        self.assertEqual(report["files"][1]["path"], SHOWN)
        self.assertEqual([(each["name"], each["lines"]) for each in report["components"]],
                         [("a|<b>", {"hit": 2, "found": 3})])
        self.assertEqual([(rule["outcome"], rule["shortfall"]) for rule in report["gate"]["rules"]],
                         [("passed", 0), ("skipped", 0), ("failed", 1), ("failed", 1)])

    def test_csv(self):
        rows = list(csv.DictReader(self.report("csv").splitlines()))
        self.assertEqual(rows[1]["path"], "'" + SHOWN.replace("\x01", "\\x01"))
        for kind, figures in TOTALS.items():
            self.assertEqual(tuple(sum(int(row[f"{kind}_{part}"]) for row in rows)
                                   for part in ("hit", "found")), figures)

    def overview(self):
        """The Markdown without a diff."""
        return self.run_covfold("merge", "in.info", "--report=markdown:-").stdout

    def test_markdown(self):
        self.assertNotIn("<", self.report("markdown"))
        text = self.overview()
        self.assertIn("| Total | 50.0% (2/4) | 50.0% (1/2) | 33.3% (1/3) |", text)
        self.assertNotIn("<", text)
        worst, better = text.splitlines()[-2:]
        name = re.split(r"(?<!\\)\|", worst)[1].strip()
        self.assertNotRegex(name, r"(?<!\\)[*_`\[]")
        self.assertEqual(html.unescape(re.sub(r"\\(.)", r"\1", name)),
                         SHOWN.replace("\x01", "\\x01"))
        self.assertTrue(better.startswith("| src/a.c | 66.7% (2/3) |"))

    def test_markdown_keeps_to_its_limit_with_the_worst_first(self):
        sources = {f"{'long_' * 30}{n}.c": {1: 1, 2: int(n != 4321)} for n in range(5000)}
        self.write("in.info", of_lines(sources))
        self.write("change.diff", "".join(f"--- a/{n}.cc\n+++ b/{n}.cc\n@@ -0,0 +1 @@\n+x\n"
                                          for n in range(9000)))
        self.assertTrue(40000 < len(self.report("markdown")) <= 65000)
        text = self.overview()
        self.assertTrue(60000 < len(text) <= 65000, len(text))
        self.assertRegex(text, r"\| File .*\n.*\n.*_4321\.c \| 50")
        self.assertRegex(text, r"and 4\d{3} more, none of them worse\n$")

    def test_junit(self):
        suite = ElementTree.fromstring(self.report("junit")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")],
                         ["4", "2", "1"])
        self.assertEqual([(case.get("name"), case[0].tag) for case in suite],
                         [("total, lines", "system-out"),
                          ("total against baseline, lines", "skipped"),
                          ("component a|<b>, lines", "failure"), ("changed, lines", "failure")])

    def test_github(self):
        lines = self.report("github").splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["::error", "::error", "::warning"])
        name = SHOWN.replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
        self.assertEqual(lines[2], "::warning file=" + name.replace("\x01", "\\x01")
                         + ",line=7,endLine=7,title=Not covered::No test ran this line")

    def test_several_come_from_one_pass_whatever_the_command_and_the_workers(self):
        names = ("cobertura", "sonar", "csv")
        expected = [self.report(name) for name in names]
        asked = [f"--report={name}:{name}.gz" for name in names]
        for more in (["-j1"], ["-j3", "--memory=64", "-o", "out.info"]):
            self.assertIn("Summary", self.run_covfold("merge", "in.info", *asked, *more).stdout)
            self.assertEqual([gzip.decompress((self.here / f"{name}.gz").read_bytes()).decode()
                              for name in names], expected)
        self.assertEqual(self.run_covfold("merge", "in.info", "--report=csv:-").stdout, expected[2])

    def test_bad_requests_write_nothing(self):
        for words, status, message in [
                (["--report=jsno:x"], 2, "did you mean 'json'"),
                (["--report=json"], 2, "needs FORMAT:FILE"),
                (["--report=junit:x"], 2, "only from 'covfold gate'"),
                (["--report=json:x", "-o./x"], 2, "two outputs"),
                (["--report=json:x", "--report=csv:no/y"], 4, "cannot write no/y"),
                (["--report=json:x", "--report=csv:/dev/full"], 4, "No space")]:
            result = self.run_covfold("merge", "in.info", *words, status=status)
            self.assertIn(message, result.stderr)
            self.assertFalse((self.here / "x").exists())


if __name__ == "__main__":
    unittest.main()
