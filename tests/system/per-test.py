"""Which test ran what: the sparse capture, and the questions of `covfold tests`."""
import csv
import json
import random
import unittest

import tracefile
from harness import Case
from repository import RepositoryCase

LIBRARY = """#include "calc.h"
static const int bias = 0;
int add(int a, int b)
{
\treturn a + b + bias;
}
int sign(int a)
{
\tif (a < 0)
\t\treturn -1;
\treturn a > 0;
}
int area(int a) { return add(0, twice(a) * a) * SCALE; }
int unused(void)
{
\treturn 7;
}
"""
HEADER = """#define SCALE 1
static inline int twice(int a) { return 2 * a; }
int add(int, int), sign(int), area(int);
"""
MAIN = """#include <stdio.h>
#include "calc.h"
int main(int n, char **v)
{
\tchar c = *v[1];
\tprintf("%d", c == 'a' ? add(1, 2) : c == 'r' ? area(3) : sign(c == 'p' ? 5 : -5));
}
"""
# The argument of each test, and its folder.
TESTS = {"Add.Small": "a", "Area.Square": "r", "Sign.Minus": "m", "Sign_Minus": "m",
         "Sign.Plus/3": "p"}


class Suite(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"calc.c": LIBRARY, "calc.h": HEADER, "main.c": MAIN, "README": "\n"})
        self.build("calc.c", "main.c")
        self.outputs = {name: self.run_app(argument, folder=f"runs/{name.replace('/', '-')}")
                        for name, argument in TESTS.items()}
        self.write("runs/Sign.Plus-3/.test-name", "\ufeffSign.Plus/3\r\n")
        self.write("runs/.gitignore", "*\n")
        self.write("all.info", self.capture_runs("--test-per-directory", "runs"))

    def capture_runs(self, *arguments):
        return self.run_covfold("capture", "--branch-coverage", "--root=.", "-o-",
                                "--build-directory=build", *arguments).stdout

    def ask(self, *arguments, **options):
        return self.run_covfold("tests", "all.info", *arguments, **options).stdout.splitlines()

    def sections(self):
        result = {}
        for section in (self.here / "all.info").read_text().split("TN:")[1:]:
            name, _, records = section.partition("\n")
            if not name.startswith(",covfold-"):
                result[name] = result.get(name, "") + records
        return result

    def test_each_test_has_what_its_folder_alone_ran(self):
        sections = self.sections()
        self.assertEqual(len(sections), len(TESTS) + 1)
        for name, key in [("Add.Small", "Add_x2E_Small"), ("Sign.Plus-3", "Sign_x2E_Plus_x2F_3")]:
            alone = tracefile.counts(self.capture_runs(f"runs/{name}"))
            self.assertEqual(tracefile.counts(sections[key]),
                             {place: count for place, count in alone.items() if count})
        self.assertEqual(tracefile.counts(sections[""]), {("calc.c", 14): 0, ("calc.c", 16): 0})
        self.assertIn("BRDA:9,0,0,0\nBRDA:9,0,1,1\n", sections["Sign_x2E_Plus_x2F_3"])

    def test_the_sum_is_that_of_a_plain_capture(self):
        for options in ([], ["--source-level"], ["--dialect=full"]):
            sparse = self.capture_runs("--test-per-directory", "runs", *options)
            self.assertEqual(
                self.run_covfold("merge", "--forget-test-names", "-o-", "-", stdin=sparse).stdout,
                self.capture_runs("runs", *options))

    def test_shards_give_the_same_bytes(self):
        shards = "".join(self.capture_runs("--test-per-directory", "runs", f"--shard={k}/3")
                         for k in (1, 2, 3))
        self.assertEqual(self.run_covfold("merge", "-o-", "-", stdin=shards).stdout,
                         (self.here / "all.info").read_text())

    def test_the_table(self):
        expected = [["Add.Small", 5, 0, 2], ["Area.Square", 7, 2, 3], ["Sign.Minus", 6, 0, 2],
                    ["Sign.Plus/3", 6, 1, 2], ["Sign_Minus", 6, 0, 2]]
        as_text = [list(map(str, row)) for row in expected]
        self.assertEqual([row.split() for row in self.ask()[1:]], as_text)
        self.assertEqual(list(csv.reader(self.ask("--format=csv")))[1:], as_text)
        self.assertEqual([list(row.values())
                          for row in json.loads("".join(self.ask("--format=json")))["tests"]],
                         expected)

    def test_lines(self):
        self.assertEqual(self.ask("--line=calc.c:5"), ["Add.Small", "Area.Square"])
        self.assertEqual(self.ask(f"--line={self.here}/calc.c:11-13"),
                         ["Area.Square", "Sign.Plus/3"])
        self.assertEqual(self.ask("--line=calc.c:16"), [])
        for place in ("alc.c:5", "calc.c", "calc.c:5-4", "calc.c:0"):
            self.ask("--line", place, status=2)
        self.assertRegex(self.run_covfold("show", "--full", "all.info").stdout,
                         r"return a \+ b \+ bias;  <- Add.Small, Area.Square\n")

    def test_minimal(self):
        """Add.Small has a branch of main() to itself, and one of the twins is enough."""
        self.assertEqual(self.ask("--minimal"),
                         ["Add.Small", "Area.Square", "Sign.Minus", "Sign.Plus/3"])

    def affected(self, name, old, new):
        self.git("checkout", "-q", ".")
        text = (self.here / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new, 1))
        result = self.run_covfold("tests", "all.info", "--affected-since=HEAD")
        self.assertEqual(self.ask("--diff=-", stdin=self.git("diff", "-U0")), result.stdout.split())
        return result.stdout.split(), result.stderr

    def test_a_change_selects_by_function(self):
        for name, old, new, expected in [
                ("calc.c", "a + b", "b + a", ["Add.Small", "Area.Square"]),
                ("calc.c", "\t\treturn -1;\n", "\t\treturn -2;\n\n\n",
                 ["Sign.Minus", "Sign.Plus/3", "Sign_Minus"]),
                ("calc.h", "2 * a", "a + a", ["Area.Square"]),
                ("calc.c", "int area(int a) { return add(0,",
                 "static int zero(void) { return 0; }\nint area(int a) { return add(zero(),",
                 ["Area.Square"]),
                ("calc.c", "int sign(int a)\n", "/* The\n * sign. */\n\nint\nsign(int a)\n", []),
                ("calc.h", "SCALE 1", "SCALE 1 // no more", [])]:
            selected, notes = self.affected(name, old, new)
            self.assertEqual(selected, expected, new + notes)
        self.assertEqual(self.affected("README", "\n", "words\n"), ([], ""))

    def test_what_cannot_be_attributed_selects_all_and_says_why(self):
        for name, old, new, why in [
                ("calc.h", "SCALE 1", "SCALE 2", "calc.h:1: a macro"),
                ("calc.c", "bias = 0", "bias = 1", "calc.c:2: a type, a variable"),
                ("calc.c", "\treturn a >", "#define X\n\treturn a >", "calc.c:11: a macro"),
                ("calc.c", "return 7", "return 8", "calc.c:14: code changed that no test is seen"),
                ("calc.c", "int unused", "int puts(const char *s) { return 0; }\nint unused",
                 "calc.c:14: a function is new")]:
            selected, notes = self.affected(name, old, new)
            self.assertEqual(selected, sorted(TESTS))
            self.assertIn(why, notes)
        diff = self.git("diff")
        self.git("checkout", "-q", ".")
        self.assertEqual(self.ask("--diff=-", stdin=diff), sorted(TESTS))  # it is not applied
        self.write("new.c", "int fresh(void) { return 1; }\n")
        self.git("add", "new.c")
        self.assertEqual(self.ask("--affected-since=HEAD"), sorted(TESTS))

    def test_a_renamed_file_keeps_its_data(self):
        self.git("mv", "calc.c", "math.c")
        self.write("math.c", LIBRARY.replace("a + b", "b + a"))
        self.assertEqual(self.ask("--affected-since=HEAD"), ["Add.Small", "Area.Square"])

    def test_every_test_that_a_seeded_fault_breaks_is_selected(self):
        places = [(name, at) for name, text in [("calc.c", LIBRARY), ("calc.h", HEADER)]
                  for at, c in enumerate(text) if c in "0127+<>"]
        broken_somewhere = 0
        for name, at in random.Random(18).sample(places, 12):
            self.git("checkout", "-q", ".")
            text = (self.here / name).read_text()
            fault = {"+": "-", "<": ">", ">": "<"}.get(text[at], "9")
            self.write(name, text[:at] + fault + text[at + 1:])
            self.build("calc.c", "main.c", into="faulty")
            broken = {test for test, argument in TESTS.items()
                      if self.run_app(argument, build="faulty") != self.outputs[test]}
            self.assertLessEqual(broken, set(self.ask("--affected-since=HEAD")))
            broken_somewhere += bool(broken)
        self.assertGreater(broken_somewhere, 5)


class Evidence(RepositoryCase):
    """Test `a` runs a.cc, and test `b` runs b.cc. Which does an edit of a.cc select?"""
    UNIT = """#define STEP 1
static const int base = 2;
extern const int seen = 3;
static constexpr int size() { return 4; }
static constexpr int shared() { return 5; }
extern const int derived = shared();
static int near(long n) { return n + STEP; }
int a(int n) { return near(n) + base + size(); }
"""
    OTHER = "extern const int seen, derived;\nint b(int n) { return n + seen + derived; }\n"
    MAIN = "int a(int), b(int);\nint main(int n, char **v) { return *v[1] == 'a' ? a(n) : b(n); }\n"

    def setUp(self):
        super().setUp()
        self.commit({"a.cc": self.UNIT, "b.cc": self.OTHER, "main.cc": self.MAIN})
        self.build("a.cc", "b.cc", "main.cc")
        for name in "ab":
            self.run_app(name, folder=f"runs/{name}")

    def select(self, old, new):
        self.write("a.cc", self.UNIT.replace(old, new))
        return "".join(self.run_covfold("tests", "--affected-since=HEAD",
                                        "all.info").stdout.split())

    def capture_runs(self):
        self.run_covfold("capture", "--project", "--test-per-directory", "--build-directory=build",
                         "-o", "all.info", "runs")

    def test_a_change_widens_to_its_unit_only_if_no_other_can_see_it(self):
        self.capture_runs()
        for old, new, expected in [
                ("STEP 1", "STEP 2", "a"), ("base = 2", "base = 3", "a"),
                ("return 4", "return 0", "a"),
                ("int a(", "static int near(int n) { return n; }\nint a(", "a"),
                ("seen = 3", "seen = 4", "ab"), ("return 5", "return 6", "ab"),
                ("int a(", "int open(int n) { return n; }\nint a(", "ab")]:
            self.assertEqual(self.select(old, new), expected, new)

    def test_a_unit_with_no_data_may_hold_a_copy_unless_it_is_harmless(self):
        self.capture_runs()
        self.commit({"all.cc": '#include "a.cc"\n'})
        self.assertEqual(self.select("n + STEP", "STEP + n"), "ab")
        self.write(".covfold.yaml", "harmless: all.cc")
        self.assertEqual(self.select("n + STEP", "STEP + n"), "a")

    def test_a_test_with_no_counts_or_that_failed_runs_for_any_change(self):
        self.write("runs/c/.test-name", "c")
        self.write("runs/b/.test-failed", "")
        self.capture_runs()
        self.assertEqual(self.select("n + STEP", "STEP + n"), "abc")
        self.assertEqual(self.select("STEP 1", "STEP 1 // a comment"), "")


class Tracefiles(Case):
    def write_tests(self, hits, found=None):
        for name, lines in hits.items():
            self.write(f"in/{name}.info", f"TN:{name}\nSF:a.c\nFN:1,f\nFNDA:{len(lines)},f\n"
                       + "".join(f"DA:{n},{int(n in lines)}\n" for n in found or lines)
                       + "end_of_record\n")

    def test_thousands_merge_within_little_memory(self):
        self.write_tests({f"t{n}": {n % 300 + 1} for n in range(3000)}, range(1, 401))
        self.run_covfold("merge", "--memory=24", "-j1", "-o", "all.info", "in")
        self.assertEqual(tracefile.counts((self.here / "all.info").read_text()),
                         {("a.c", n): 10 * (n <= 300) for n in range(1, 401)})
        self.assertEqual((self.here / "all.info").read_text().count("\nDA:"), 3000 + 100)
        self.assertEqual(self.run_covfold("tests", "--line=a.c:8", "all.info").stdout.split(),
                         sorted(f"t{n}" for n in range(7, 3000, 300)))

    def test_a_merge_of_tests_keeps_branches_and_checksums(self):
        for name, taken in ("a", "10--"), ("b", "01--"), ("c", "----"):
            self.write(f"in/{name}.info",
                       f"TN:{name}\nSF:a.c\nDA:1,{int(name != 'c')},sum1\nDA:2,0,sum2\n"
                       + "".join(f"BRDA:{n // 2 + 1},0,{n % 2},{taken[n]}\n" for n in range(4))
                       + "end_of_record\n")
        self.assertEqual(self.run_covfold("tests", "--minimal", "in").stdout.split(), ["a", "b"])
        self.write("in/d.info", "TN:d\nSF:a.c\nDA:1,1,sum1\nDA:2,0,other\nend_of_record\n")
        result = self.run_covfold("tests", "--checksum", "in", status=3)
        self.assertRegex(result.stderr, r"a\.c:2\b")

    def test_many_optimised_tests_keep_a_miss_that_the_baseline_has_too(self):
        section = "SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n"
        self.write("a.c", "f();\ng();\n")
        self.write("base.info", section)
        self.write("in.info", "".join(f"TN:,covfold-optimised=1\nTN:t{n}\n{section}"
                                      for n in range(150)))
        result = self.run_covfold("gate", "--fail-under-lines=90", "--max-drop=0",
                                  "--baseline=base.info", "--report=html:out", "in.info", status=1)
        self.assertIn("50.00% (1/2)", result.stdout.splitlines()[1])

    def test_minimal_reaches_everything_with_no_test_to_spare_in_any_order(self):
        generator = random.Random(18)
        hits = {f"t{n}": set(generator.sample(range(1, 60), 9)) for n in range(40)}
        self.write_tests(hits)
        inputs = [f"in/{name}.info" for name in hits]
        chosen = self.run_covfold("tests", "--minimal", *inputs).stdout.split()
        self.assertEqual(self.run_covfold("tests", "--minimal", *inputs[::-1]).stdout.split(),
                         chosen)
        everything = set().union(*hits.values())
        self.assertEqual(set().union(*map(hits.get, chosen)), everything)
        for spare in chosen:
            self.assertNotEqual(set().union(*(hits[n] for n in chosen if n != spare)), everything)

    def test_odd_names_do_not_fall_together(self):
        names = ["a.b", "a-b", "a_b", "=<b>"]
        self.write("in.info", "".join(f"TN:{n}\nSF:a.c\nDA:1,1\nend_of_record\n" for n in names))
        self.assertEqual(self.run_covfold("tests", "--line=a.c:1", "in.info").stdout.split(),
                         sorted(names))

    def test_data_without_tests_is_an_error(self):
        self.write("in.info", tracefile.of_lines({"a.c": {1: 1}}))
        self.assertIn("--test-per-directory", self.run_covfold("tests", "in.info", status=3).stderr)

    def test_lcovs_questions(self):
        self.write_tests({"z": {1, 2}, "y": {2}, "x": {3}, "w": set()}, range(1, 4))
        inputs = [f"-a=in/{name}.info" for name in "zyxw"]
        self.run_covfold("lcov", *inputs, "--prune-tests", "-o", "useful")
        self.assertEqual((self.here / "useful").read_text(), "in/z.info\nin/x.info\n")
        self.assertEqual(self.run_covfold("lcov", *inputs, "--prune-tests", "--sort-input").stdout,
                         "in/w.info\nin/x.info\nin/y.info\nin/z.info\n")
        self.assertEqual(self.run_covfold("lcov", *inputs, "--map-functions").stdout,
                         "f: a.c:1\n  in/z.info\n  in/y.info\n  in/x.info\n")


if __name__ == "__main__":
    unittest.main()
