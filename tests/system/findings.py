"""What `show` says of small programs. In each text, `//>` begins the findings of its line,
which were worked out by hand."""
import html
import json
import re
import shutil
import subprocess
import unittest

from repository import RepositoryCase

CLANG = next(filter(shutil.which, ["clang++-19", "clang++-14", "clang++"]), None)
SOURCE_BASED = "-fprofile-instr-generate -fcoverage-mapping"

CAUSES = """
int g, list[2] = { 1, 2 };
int guard(int depth, int limit)
{
    if (depth > limit) { //> `depth > limit` was never true, so lines 6-7 were not run
        g++;
        return -1;
    }
    if (depth == 1 || /* or */ limit   ==  77) //> `limit == 77` was never true
        g++;
    if (depth > 50 && //> `depth > 50` was never true, so lines 12-13 were not run
        guard(0, 0))
        g--;
    if (!(depth < 9 && limit < 9)) \
//> `depth < 9` was never false|\
`limit < 9` was never false, so line 15 was not run
        g--;
    if (limit) //> `limit` was never false, so line 19 was not run
        g++;
    else
        g--;
    return 0;
}
int pick(int k)
{
    switch (k) { //> no value missed every case of `switch (k)`
    case 1:
        g++;
        break;
    case 2: //> `case 2` was never chosen, so line 29 was not run
        return 7;
    case 3:
        g--;
    }
    return k > 5 ? pick(1) : 4; //> `k > 5` was never true
}
int loops(int count)
{
    for (int n : list) //> the loop over `list` never ran to its end, so line 40 was not run
        if (n == 2)
            return n;
    return count;
}
int main()
{
    guard(1, 5), guard(2, 5), pick(1), pick(3), loops(0);
    return 0;
}
"""
GROUPS = """
#define CHECK(x) do { if (!(x)) return -1; } while (0)
#define TRACE(x)
int g;
int work(int k)
{
    switch (k) {
    case 1: //> none of `case 1`, `case 2` was chosen, so line 10 was not run
    case 2:
        return 1;
    case 3: TRACE(k);
    case 4:
        g++;
        break;
    default:
        g--;
    }
    switch (k) { case 4: g++; break; case 6: g--; break; default: g *= 2; } \
//> `case 6` was never chosen
    CHECK(k > 0); //> a branch in `CHECK(k > 0)` was never taken
    g = k > 9 ? g : k + 3; //> `k > 9` always had the same value
    g = (k > 9 ? g + 1 : 3) + (k > 1 ? g + 2 : 4); \
//> a branch in `g = (k > 9 ? g + 1 : 3) + (k > 1 ? g + 2 : 4)` was never taken
    return 0;
}
int main(void)
{
    work(4), work(5);
    return 0;
}
"""
IGNORED = """
#include <assert.h>
#define LOG_IF(x) do { if (x) g++; } while (0)
int g;
int work(int k)
{
    assert(k > 0 &&
           k < 9);
    if (k > 1) assert(k < 8);
    if (k > 0) LOG_IF(k > 7); //> `k > 0` was never false
    LOG_IF(k > 7);
    if (k > 100)
        __builtin_unreachable();
    switch (k) {
    case 1:
        return 1;
    case 2:
        return 2;
    default:
        __builtin_unreachable();
    }
}
int spare(int k) // GCOVR_EXCL_FUNCTION
{
    return k ? 1 : work(k);
}
int main()
{
    auto idle = [](int k) { // GCOVR_EXCL_FUNCTION
        return k + 1;
    };
    if (g == 0) g = 1; // GCOVR_EXCL_BR_WITHOUT_HIT: 1/2
    if (g == 1) g = 2; /* GCOVR_EXCL_BR_WITHOUT_HIT: 2/2 */ //> `g == 1` was never false
    return work(1) + work(2) - 3;
}
"""
HEADER = """
namespace box {
template <class T> struct Ring {
    T first() const { return item; }
    void resize(int n) //> box::Ring::resize is unused, so nothing measures it (3 lines)
    {
        item = n;
        item++;
    }
    bool operator==(Ring o) const { return item == o.item; } \
//> box::Ring::operator== is unused, so nothing measures it (1 line)
    T item;
};
constexpr int twice(int n) { return 2 * n; }
static_assert(twice(1) == 2, "");
#ifdef _WIN32
inline int windows() { return 1; }
#endif
inline int marked() { return 1; } // LCOV_EXCL_LINE
inline void empty() {}
}
"""
INSTANCES = """
template <class T> T biggest(T a, T b)
{
    return a + b;
}
template <class T> T smallest(T a) //> smallest was never called (2 lines)
{
    return a;
}
int apply(int (*a)(int), int (*b)(int)) { return a(1) + a(7) + b(1); }
int main(int count, char **)
{
    if (count > 9) //> `count > 9` was never true, so line 14 was not run
        biggest('a', 'b'), smallest(1), smallest(1L);
    apply([](int k) { if (k > 5) k++; return k; }, [](int k) { if (k > 6) k++; return k; }); \
//> never took the branch that stays on this line (branch 0)
    return biggest(1, -1);
}
"""


class Findings(RepositoryCase):
    def make(self, name, text, compiler="g++", flags="--coverage"):
        self.write(name, text)
        shutil.rmtree(self.here / "build", ignore_errors=True)
        self.write("build/.gitignore", "*\n")
        subprocess.run(f"{compiler} -w {flags} ../{name} && ./a.out", shell=True, check=True,
                       cwd=self.here / "build")

    def show(self, *options, cwd="."):
        return self.run_covfold("show", *options, self.here / "build", cwd=cwd).stdout.splitlines()

    def check(self, name, text, *options):
        self.assertEqual(self.show(*options), [
            f"{name}:{number}: {words}" for number, line in enumerate(text.splitlines(), 1)
            if "//> " in line for words in line.split("//> ")[1].split("|")])

    def page(self, name):
        self.run_covfold("html", "-o", "build/pages", "--no-prefix", "build")
        return (self.here / f"build/pages/{name}.gcov.html").read_text()

    def test_one_finding_for_each_cause(self):
        self.make("a.cc", CAUSES)
        self.check("a.cc", CAUSES)

    @unittest.skipUnless(CLANG, "clang++ is not installed")
    def test_source_based_data_gives_the_same_words(self):
        self.make("a.cc", CAUSES, CLANG, SOURCE_BASED)
        self.check("a.cc", CAUSES.replace("lines 6-7", "lines 6-8")
                   .replace("lines 12-13 were", "line 13 was")
                   .replace("line 19 was", "lines 18-19 were"))

    def test_what_is_not_certain_is_not_said(self):
        self.make("a.c", GROUPS, "gcc")
        self.check("a.c", GROUPS)

    def test_an_object_too_small_to_show_its_optimisation(self):
        text = ("int sign(int c)\n{\n"
                "\tif (c > 5) //> `c > 5` was never true, so line 4 was not run\n"
                "\t\treturn 1;\n\tif (c > 3) return 2; //> `c > 3` always had the same value\n"
                "\treturn 0;\n}\n")
        self.write("main.c", "int sign(int);\nint main(void) { return sign(0); }\n")
        self.make("a.c", text, "gcc", "--coverage ../main.c")
        self.check("a.c", text)

    def test_a_pragma_that_optimises(self):
        self.make("a.cc", CAUSES + '#pragma GCC optimize("O2")\n')
        findings = self.show()
        self.assertNotIn("`", "".join(findings))
        self.assertIn("a.cc:5: never went to line 6, so lines 6-7 were not run", findings)
        self.assertIn("a.cc:16: never went to line 19, which was not run", findings)

    def test_with_a_diff_either_part_brings_the_finding(self):
        self.make("a.cc", CAUSES)
        for number in 5, 7:
            self.write("build/one.diff", "--- a/a.cc\n+++ b/a.cc\n"
                       f"@@ -{number - 1},0 +{number} @@\n"
                       f"+{CAUSES.splitlines()[number - 1]}\n")
            self.assertEqual(self.show("--diff=build/one.diff"),
                             ["a.cc:5: `depth > limit` was never true, so lines 6-7 were not run"])

    def test_assertions_macros_and_markers(self):
        for compiler, flags in [("g++", "--coverage")] + [(CLANG, SOURCE_BASED)] * bool(CLANG):
            with self.subTest(compiler):
                self.make("a.cc", IGNORED, compiler, flags)
                self.check("a.cc", IGNORED, "--ignore-macro=LOG_*")
                self.assertIn("`LOG_IF(k > 7)`", "".join(self.show()))
                self.assertIn("says 2/2, but 1 of 2", self.run_covfold("list", "build").stderr)

    def test_unused_code(self):
        self.commit({"ring.h": HEADER, "idle.c": "int idle(void)\n{\n\treturn 1;\n}\n",
                     "types.h": "struct a { int b; };\n",
                     ".covfold.yaml": "gate: {total: {max-unused: 3}}"})
        self.make("a.cc", '#include "ring.h"\nint main() { return box::Ring<int>().first(); }\n')
        self.check("ring.h", HEADER)
        self.assertEqual(self.show("--unused")[2:], [
            "idle.c:1: no build compiled the code of this source, so nothing measures it"])
        self.run_covfold("capture", "--project", "-o", "build/a.info", "build")
        for data in "build", "build/a.info":
            report = json.loads(self.run_covfold("gate", "--report=json:-", data, status=1).stdout)
            self.assertEqual(report["totals"]["unused"], {"functions": 2, "lines": 4})
            self.assertEqual(report["gate"]["rules"][0]["shortfall"], 1)
            self.assertIn("4 lines in 2 functions", self.run_covfold("summary", data).stdout)
            self.assertRegex(self.run_covfold("list", data).stdout, r"Unused(.|\n)*ring.h.*\| +4\n")
        self.assertEqual(re.findall(r"id=L(\d+) class=n", self.page("ring.h")),
                         ["5", "7", "8", "10"])

    def test_instances(self):
        self.make("a.cc", INSTANCES)
        self.check("a.cc", INSTANCES)
        page = html.unescape(self.page("a.cc"))
        self.assertIn("biggest <small>1 of 2 instances called", page)
        self.assertIn("<p class=m><b>0</b> char biggest<char>(char, char)", page)

    def test_the_mark_and_the_columns(self):
        self.make("ä+b.c", "int idle(void) { return 0; } int main(int n) {\n"
                  '\tif (/* größe */ n > 0 && n <\n\t    5)\n\t\tn = 0;\n\treturn n;\n}\n', "gcc")
        page = self.page("ä+b.c")
        self.assertEqual([re.sub("<.*?>", "", html.unescape(part).replace("n <", "n less"))
                          for part in re.findall("<span class=w>(.*?)</span>", page)],
                         ["n > 0", "n less", "5"])
        self.assertRegex(page, "id=L1 class=p.*<small>idle was never called")
        [run] = json.loads(self.run_covfold("show", "--report=sarif:-", "build").stdout)["runs"]
        self.assertEqual([result["message"]["text"] for result in run["results"]],
                         [line.split(": ", 1)[1] for line in self.show()])
        self.assertEqual(run["results"][2]["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "%C3%A4%2Bb.c", "uriBaseId": "SRCROOT"},
            "region": {"startLine": 2, "endLine": 3, "startColumn": 27, "endColumn": 7}})
        self.assertEqual([run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"]
                          for result in run["results"]], ["never-called", "branch", "branch"])
        self.assertTrue(self.show(cwd="build")[0].startswith("../ä+b.c:1: "))

    def test_inlined_copies_add_up(self):
        self.write("lift.h", "__attribute__((always_inline)) inline void lift(int &v)\n{\n"
                   "\tif (v < 0 && v > -9)\n\t\tv = 0;\n}\n")
        self.make("a.cc", '#include "lift.h"\nint main()\n{\n\tint a = -1, b = 1;\n\tlift(a);\n'
                  "\tlift(b);\n\treturn 0;\n}\nint one() { return 1; } int g = one();\n")
        self.assertEqual(self.show(), ["lift.h:3: `v > -9` was never false"])

    @unittest.skipUnless(shutil.which("clang++-19"), "clang 19 is not installed")
    def test_mcdc_speaks_only_where_it_says_more(self):
        text = ("int f(int a, int b, int c)\n{\n"
                "\tif (a && b) //> `b` was never false\n\t\tc++;\n"
                "\treturn (a || b) && c > 1; //> `b` was never decisive\n}\n"
                "int main()\n{\n\tf(1, 1, 5), f(1, 1, 0), f(0, 1, 0), f(0, 0, 0);\n}\n")
        self.make("a.cc", text, "clang++-19", SOURCE_BASED + " -fcoverage-mcdc")
        self.check("a.cc", text)


if __name__ == "__main__":
    unittest.main()
