"""Every command and report tells the same of one build, and of that build's --project capture."""
import csv
import io
import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import toolchains
from harness import Case
from pages import Page, read_report

KINDS = "lines", "functions", "branches"
RULES = """\
gate:
  total: {lines: 1, functions: 1, branches: 1}
  components: [{name: all, paths: "*", lines: 1}]
"""
FILTERS = "erase-functions: ['^Other::']\ndemangle-cpp: true\nomit-lines: ['return 0']\n"
SOURCE_BASED = ["-fprofile-instr-generate", "-fcoverage-mapping"]

# These two say more of a branch if they have the build.
FORMATS_WITH_TARGETS = "show", "html"
FORMATS = ("lcov summary list cobertura sonar json csv markdown badge verdict junit "
           "github").split()


def ratios(pattern, text):
    """{kind: (hit, found)}, from a pattern with those three as groups."""
    return {match["kind"].lower(): (int(match["hit"]), int(match["found"]))
            for match in re.finditer(pattern, text) if match["kind"].lower() in KINDS}


def in_words(text):
    return ratios(r"(?P<hit>\d+) of (?P<found>\d+) (?P<kind>\w+)", text)


def in_rules(text):
    return ratios(r"total[ ,|]+(?P<kind>\w+)\D.*?\((?P<hit>\d+)/(?P<found>\d+)\)", text)


def in_json(figures):
    return {kind: (figures[kind]["hit"], figures[kind]["found"]) for kind in KINDS}


def in_tracefile(text):
    patterns = r"^DA:\d+,(\d+)", r"^(?:FNDA:|FNA:\d+,)(\d+)", r"^BRDA:.*,(\d+|-)$"
    counts = (re.findall(pattern, text, re.MULTILINE) for pattern in patterns)
    return {kind: (sum(count not in ("0", "-") for count in found), len(found))
            for kind, found in zip(KINDS, counts)}


def missed_lines(tracefile):
    sections = re.findall(r"SF:(.*)\n((?s:.*?))end_of_record", tracefile)
    return {(name, int(line)) for name, records in sections
            for line in re.findall(r"^DA:(\d+),0$", records, re.MULTILINE)}


class Agreement(Case):
    def build(self, compiler, flags, *programs):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        shutil.copytree(toolchains.PROGRAMS, self.here / "src")
        (self.here / "build").mkdir()
        for program in programs:
            if subprocess.run([compiler, *flags, "-w", f"../src/{program}", "-o", program + ".run"],
                              cwd=self.here / "build").returncode:
                self.skipTest(f"{compiler} cannot link with {flags[0]}")
            subprocess.run(["env", f"LLVM_PROFILE_FILE={program}.profraw", f"./{program}.run"],
                           cwd=self.here / "build", check=True)

    def reports(self, source, *formats):
        directory = self.here / "reports"
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir()
        self.run_covfold("gate", *(f"--report={name}:reports/{name}" for name in formats), source)
        return {str(path.relative_to(directory)): path.read_text()
                for path in directory.rglob("*") if path.is_file()}

    def check_figures(self, source, totals, missed):
        reports = self.reports(source, *FORMATS, *FORMATS_WITH_TARGETS)
        report = json.loads(reports["json"])
        rows = list(csv.DictReader(io.StringIO(reports["csv"])))
        cobertura = ElementTree.fromstring(reports["cobertura"])
        sonar = ElementTree.fromstring(reports["sonar"])
        show = self.run_covfold("show", source)
        front = Page(self.here / "reports/html/index.html").totals()

        for name, found in {
            "show": in_words(show.stderr),
            "summary": in_words(reports["summary"]),
            "lcov": in_tracefile(reports["lcov"]),
            "html": {kind: front[kind.title()] for kind in KINDS},
            "json": in_json(report["totals"]),
            "component": in_json(report["components"][0]),
            "csv": {kind: tuple(sum(int(row[f"{kind}_{part}"]) for row in rows)
                                for part in ("hit", "found")) for kind in KINDS},
            **{name: in_rules(reports[name]) for name in ("verdict", "markdown", "junit")},
        }.items():
            self.assertEqual(found, totals, name)
        for kind in "lines", "branches":
            self.assertEqual((int(cobertura.get(f"{kind}-covered")),
                              int(cobertura.get(f"{kind}-valid"))), totals[kind])
        self.assertEqual(in_words(reports["badge"]), {"lines": totals["lines"]})
        self.assertEqual(re.findall(r"([\d.]+)% +(\d+)", reports["list"].splitlines()[-1]),
                         re.findall(r"([\d.]+)% \(\d+ of (\d+)", reports["summary"]))

        self.assertEqual({(file.get("path"), int(line.get("lineNumber"))) for file in sonar
                          for line in file if line.get("covered") == "false"}, missed)
        self.assertEqual({(file.get("filename"), int(line.get("number")))
                          for file in cobertura.iter("class") for line in file.find("lines")
                          if line.get("hits") == "0"}, missed)
        self.assertEqual(sorted(number for page in read_report(self.here / "reports/html").values()
                                for number, (kind, _, _) in page.lines().items() if kind == "m"),
                         sorted(line for _, line in missed))

        self.assertEqual(show.stdout, reports["show"])
        for command, name in ("summary", "summary"), ("list", "list"), ("gate", "verdict"):
            self.assertEqual(self.run_covfold(command, source).stdout, reports[name])
        return reports

    def check(self, config=""):
        self.write(".covfold.yaml", RULES + config)
        self.run_covfold("capture", "--project", "-o", "all.info", "build")
        tracefile = (self.here / "all.info").read_text()
        totals, missed = in_tracefile(tracefile), missed_lines(tracefile)
        self.assertTrue(missed and all(0 < hit < found for hit, found in totals.values()), totals)

        direct = self.check_figures("build", totals, missed)

        # Cobertura's methods need the end lines of functions, which the portable dialect lacks.
        self.run_covfold("capture", "--project", "--dialect=full", "-o", "full.info", "build")
        for source, other in ("all.info", {"lcov", "cobertura"}), ("full.info", {"lcov"}):
            captured = self.check_figures(source, totals, missed)
            for name in set(FORMATS) - other:
                self.assertEqual(direct[name], captured[name], name)

            # Only a build joins a branch with the lines that it kept from running.
            apart = re.sub(r"(?m)^([^:]+:)(.*) lines? (\d+)\S* (was|were|which was) not run",
                           r"\1\2\n\1\3: ", direct["show"])
            self.assertEqual(*({line.split(" ")[0] for line in text.splitlines()}
                               for text in (apart, captured["show"])))

        for name in *FORMATS, *FORMATS_WITH_TARGETS:
            for path, text in self.reports("build", name).items():
                self.assertEqual(text, direct[path], f"{path} depends on the other reports")

    def test_c(self):
        self.build("gcc", ["--coverage"], "conditions.c", "loops.c", "goto.c", "line.c", "fork.c")
        self.write("src/idle.c", "int idle(int n)\n{\n\treturn n ? 1 : 2;\n}\n")
        subprocess.run(["gcc", "--coverage", "-c", "../src/idle.c"], cwd=self.here / "build",
                       check=True)
        self.check()

    def test_cxx(self):
        self.build("g++", ["--coverage"], "templates.cc", "lambdas.cc", "exceptions.cc")
        self.check()

    def test_cxx_with_filters_in_the_config(self):
        self.build("g++", ["--coverage"], "templates.cc", "source-level.cc")
        self.check(FILTERS)
        self.assertNotIn("Other::", (self.here / "all.info").read_text())

    def test_optimized(self):
        self.build("g++", ["--coverage", "-O2"], "templates.cc", "lambdas.cc")
        self.check()

    def test_clang(self):
        self.build("clang++-14", ["--coverage"], "templates.cc", "exceptions.cc")
        self.check()

    def test_source_based(self):
        self.build("clang++-14", SOURCE_BASED, "templates.cc", "lambdas.cc")
        self.check()


if __name__ == "__main__":
    unittest.main()
