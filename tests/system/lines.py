"""What each line is, when a source is presented as new.

In the texts, a line ends in the letter of its account: H for hit, M for missed, U for unmeasured, O
for compiled out and N for not code. The letters were worked out by hand, and clang's source-based
coverage is the judge of which lines ran."""
import json
import re
import shutil
import subprocess
import unittest
import unittest.mock
from pathlib import Path

import tracefile
from repository import RepositoryCase

CLANG = next(filter(shutil.which, ["clang++-19", "clang++-14", "clang++"]), None)
PROGRAMS = Path(__file__).parents[1] / "data/programs"

OUTSIDE_FUNCTIONS = r"""
#define LIMIT (2 * sizeof(int)) //N
#define FLAG BIT(3) //N
#define UNUSED(x) ((void)(x)) //N
#define NOTHING(x) do { } while (0) //N
#define TEXT(x) #x //N
#define PACKED __attribute__((packed)) //N
#define BIT(n) (1 << (n)) //U
#define NEXT state->next //U
#define QUIET (verbose && !piped) //U
#define CHECK(x) do { /*U*/ \
    if (!(x)) /*U*/ \
        return -1; /*U*/ \
} while (0) //N
#define GETTER(name) inline int name() { return 1; } //U
#define BEGIN(name) inline void name(int n) { //U
#define END } //N
#define LIBRARY //N
#define WITH(code) inline void with(int n) { code } //U
int limit(); //N
struct Box { //N
    Box(int); //N
    int size = 4; //N
    int room = limit(); //U
    void grow(int by = 1); //N
    void fill(int to = limit()); //U
    int (*hook)(int); //N
}; //N
constexpr int twice(int n) { return 2 * n; } //U
constexpr int four = twice(2); //N
static const int table[] = { //N
    BIT(1), FLAG, sizeof(limit()), //N
}; //N
GETTER(getter) //U
BEGIN(opened) //U
    n += 2; //U
    limit(); //U
    return; //U
END //N
WITH(n++;) //U
LIBRARY //N
template <class T, class U = T> U half(T x) { return x / 2; } //U
#ifdef __cplusplus //N
extern "C" { //N
#else //N
static inline int third(int x) { return x / 3; } //U
#endif //N
#ifdef __cplusplus //N
} //N
#endif //N
int main() { return 0; } //H
"""
FLOW = r"""
#define UNUSED(x) ((void)(x))
#define NOTHING(x)
#define ON_ERROR(rc, ...) do { if (rc) { __VA_ARGS__ } } while (0)
int g;
struct Lock { int held; };
int add(int a, int b) { return a + b; }
[[noreturn]] void stop() { throw 1; }
template <bool B> void chosen()
{
    if constexpr (B) { //H
        Lock guard{g}; //U
        return; //U
    } //N
    g++; //H
}
void never(int a,
           int b) //M
{
    UNUSED(a); //M
    static const int table[] = { 1, 2 }; //N
    g = b; //M
}
int work(int k, int spare)
{
    UNUSED(spare); //H
    switch (k) {
    case 0: //H
    case 1: //H
        g++;
        [[fallthrough]]; //H
    case 2:
        break;
    case 3: //M
    case 4: //M
        NOTHING(g); //M
        return 1;
    default:
        NOTHING(k); //U
    }
    ON_ERROR(k > 5,
        g = 100 / g; //U
    );
    g = add(g,
            1); //H
    if (g > 100) {
        NOTHING(g); //U
    }
    for (int i = 0; i < 1; i++) {
        NOTHING(i); //H
        g++;
    }
    try {
        stop();
        return 5; //U
    } catch (int) {
    }
    try {
        g++;
    } catch (...) { //U
        g--; //U
    }
    return k == 0 ? 1
         : k == 1 ? 2 //M
         : 3;
}
int both(int k)
{
    return k == 0
        ? 5 //H
        : 7; //H
}
int main()
{
    chosen<false>();
    work(0, 0);
    return both(0) + both(1) - 12;
}
"""
SECTIONS = r"""
#ifndef GUARD
#define GUARD
inline int idle() { return 1; } //U
#ifdef _WIN32
int windows() { return 1; } //O
#endif
#ifdef _WIN32
static int helper() { return 1; } //O
#endif
#ifdef __cplusplus
static int used() { return 0; } //H
#else
static int used() { return 1; } //O
#endif
#if GUARD + 0 == 0
inline int perhaps() { return 1; } //U
#endif
#if 0
int gone() { return 1; } //O
#endif
int main()
{
    static const int table[] = {
#if 1
        1, //N
#endif
    };
#ifdef TRACE
    trace(1); //O
    return 1; //O
#endif
    (void)table; //H
    return used();
}
#endif
"""


class Lines(RepositoryCase):
    def gate(self, *arguments, status=0):
        result = self.run_covfold("gate", "--since=HEAD", "--fail-under-changed=0",
                                  "--report=json:-", *arguments, "build", status=status)
        return json.loads(result.stdout)

    def accounts(self, name, numbers):
        """Each line is presented by itself, as the lists of a verdict join their lines."""
        lines = (self.here / name).read_text().splitlines(keepends=True)
        for number in numbers:
            self.write("build/one.diff",
                       f"--- a/{name}\n+++ b/{name}\n@@ -{number - 1},0 +{number} @@\n"
                       f"+{lines[number - 1]}")
            report = self.run_covfold("gate", "--diff=build/one.diff", "--fail-under-changed=0",
                                      "--report=json:-", "-j1", "build").stdout
            [account] = [key for key, count in json.loads(report)["changed"]["lines"].items()
                         if count]
            yield number, "O" if account == "compiled_out" else account[0].upper()

    def check(self, text):
        self.commit({"app.cc": text})
        self.build("app.cc")
        self.run_app()
        expected = {number: mark[1] for number, line in enumerate(text.splitlines(), 1)
                    if (mark := re.search(r"/[/*]([HMUON])\b", line))}
        self.assertEqual(
            [f"{number}: {letter}" for number, letter in self.accounts("app.cc", expected)
             if letter != expected[number]], [])

    def test_outside_functions(self):
        self.check(OUTSIDE_FUNCTIONS)

    def test_the_flow_around_a_line(self):
        self.check(FLOW)

    def test_compiled_out(self):
        self.check(SECTIONS)

    @unittest.skipUnless(CLANG, "clang++ is not installed")
    def test_against_source_based_coverage(self):
        """No statement that never ran passes, and nearly all that ran do."""
        text = (PROGRAMS / "source-level.cc").read_text().replace("main(", "first(") + FLOW
        self.commit({"app.cc": text})
        self.write("oracle/.gitignore", "*\n")
        subprocess.run(f"{CLANG} -std=c++17 -w -fprofile-instr-generate -fcoverage-mapping "
                       "../app.cc && ./a.out", shell=True, check=True, cwd=self.here / "oracle")
        oracle = tracefile.counts(self.run_covfold("capture", "oracle").stdout)
        lines = text.splitlines()
        ran = {number: count > 0 for (_, number), count in oracle.items()
               if re.search(r"\w.*[;:]", lines[number - 1])
               and not re.search(r"#define|static|\?|ON_ERROR|100 / g", lines[number - 1])}
        self.assertGreater(min(list(ran.values()).count(value) for value in (False, True)), 15)
        for compiler in "g++", CLANG:
            shutil.rmtree(self.here / "build", ignore_errors=True)
            self.write("build/.gitignore", "*\n")
            subprocess.run(f"{compiler} -std=c++17 -w --coverage ../app.cc && ./a.out",
                           shell=True, check=True, cwd=self.here / "build")
            passes = {number: letter in "HN" for number, letter in self.accounts("app.cc", ran)}
            own = {n for _, n in tracefile.counts(self.run_covfold("capture", "build").stdout)}
            self.assertEqual([lines[n - 1] for n in set(ran) - own if passes[n] and not ran[n]], [])
            self.assertLessEqual(sum(ran[n] and not passes[n] for n in ran), 3)

    def start(self, **files):
        self.commit({"main.c": "int main(void) { return 0; }\n",
                     **{name.replace("_", "."): text for name, text in files.items()}})
        self.build("main.c")
        self.run_app()

    def test_a_unit_with_no_data_fails_exactly_when_it_gains_code(self):
        old = "/* teh half */\nAPI int half(int x)\n{\n\treturn x / 2;\n}\n"
        self.start(windows_c=old)
        for text, status in [(old.replace("teh", "the"), 0), (old + "int limit = 4;\n", 0),
                             (old.replace("2", "3"), 1), (old + "static int f() { g(); }\n", 1)]:
            self.write("windows.c", text)
            remarks = " ".join(rule["remark"] for rule in self.gate(status=status)["gate"]["rules"])
            self.assertEqual(bool(re.search("no build compiled.*allow-no-data", remarks)), status)

    def test_included_fragments_of_any_extension(self):
        self.start(user_c='#include "sub/body.tpl"\n', body_tpl="", script_js="")
        for name in "body.tpl", "script.js":
            self.write(name, "/* a remark */\ntotal += 1;\n")
        self.assertEqual(self.gate()["gate"]["unmeasured_changed_lines"], ["body.tpl:2"])

    @unittest.skipUnless(shutil.which("gfortran"), "gfortran is not installed")
    def test_another_language(self):
        text = "subroutine spare(x)\n  ! a remark\n  x = 1 + &\n    2 * x\nend\nprogram p\nend\n"
        self.commit({"calc.f90": text, "more.f90": "", "tool.py": "", "build/.gitignore": ""})
        subprocess.run("gfortran --coverage ../calc.f90 && ./a.out", shell=True, check=True,
                       cwd=self.here / "build")
        self.assertEqual(dict(self.accounts("calc.f90", [2, 3, 4])), {2: "N", 3: "M", 4: "M"})
        for name, text, status in [("tool.py", "x = 1\n", 0), ("more.f90", "! words\n", 0),
                                   ("more.f90", "call go\n", 1)]:
            self.write(name, text)
            self.gate(status=status)

    def test_exclusions_are_in_every_form_of_the_verdict(self):
        self.commit({"main.c": "int main(void) { return 0; }\n", ".covfold.yaml": ""})
        self.write("main.c",
                   "int main(void) { return 0; }\nint f() { return 1; } // LCOV_EXCL_LINE\n")
        self.write("vendor.c", "/* theirs */\nint g() { return 1; }\n")
        self.write(".covfold.yaml", "exclude: vendor.c\n")
        self.git("add", "vendor.c")
        self.build("main.c", "vendor.c")
        self.run_app()
        forms = ["verdict", "markdown", "junit", "github", "html"]
        report = self.gate(*(f"--report={form}:build/{form}" for form in forms))
        self.assertEqual(report["gate"]["excluded_changed_lines"], ["main.c:2", "vendor.c:2"])
        for form in *forms[:-1], "html/index.html":
            text = (self.here / "build" / form).read_text().replace("\\", "")
            for word in "xclude", "main.c", "vendor.c", ".covfold.yaml":
                self.assertIn(word, text, form)

    def test_records_that_vanish_are_lost(self):
        self.commit({"half.h": "template <class T> T half(T x)\n{\n\treturn x / 2;\n}\n",
                     "test.cc": '#include "half.h"\nint main()\n{\n\thalf(2);\n}\n',
                     ".covfold.yaml": "gate: {baseline: {max-lost: 0}}"})
        self.build("test.cc")
        self.run_app()
        self.run_covfold("capture", "--project", "-oold.info", "build")
        self.write("test.cc", '#include "half.h"\nint main()\n{\n}\n')
        self.build("test.cc")
        self.run_app()
        self.assertEqual(self.gate("--baseline=old.info", status=1)["gate"]["lost_lines"],
                         ["half.h:1-3"])
        self.assertIn("half.h:1: lines 1-3 lost coverage",
                      self.run_covfold("show", "--baseline=old.info", "build").stdout)

    def test_git_s_variables_and_its_reasons(self):
        self.start()
        self.write("main.c", "int main(void) { return 0; }\nint f(void) { return 1; }\n")
        self.build("main.c")
        with unittest.mock.patch.dict("os.environ", GIT_DIR=str(self.here / ".git")):
            self.run_covfold("gate", "--since=HEAD", "--fail-under-changed=1", ".", cwd="build",
                             status=1)
        message = self.run_covfold("show", "--since=nowhere", "build", status=2).stderr
        self.assertRegex(message, "git says: .*nowhere")
        self.assertNotIn("shallow", message)


if __name__ == "__main__":
    unittest.main()
