"""Conditions, cases and loops are named in the source's words, and never wrongly.

For the true counts of random conditions, the program is built once more with a counter around each.
SEEDS, SAMPLE_CC and SAMPLE_CXX in the environment widen the comparison."""
import collections
import html
import os
import random
import re
import shutil
import subprocess
import unittest

from harness import Case

CLANG = next(filter(shutil.which, ["clang-19", "clang-14", "clang"]), None)
PRELUDE = r"""
#include <stdio.h>
#ifdef COUNTED
static long counts[4000][2];
static int count(int n, int value) { counts[n][!value]++; return value; }
#endif
#define BOTH(x, y) ((x) > 1 && (y) < 6)
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define CHECK(x) do { if ((x) > 6) sink++; } while (0)
#define TRACE(x)
int sink, v[4];
int call(int x) { return x % 5; }
#ifdef __cplusplus
struct Temp { int n; Temp(int n) : n(n) {} ~Temp() { sink++; } };
int held(const Temp &t) { return t.n % 3; }
#else
#define Temp(n) (n)
int held(int n) { return n % 3; }
#endif
"""
LEAVES = ["a + # > b + # + 1", "!(v[1] & 2 + 0 * #)", "call(c + #)", "!call(a + #)", "b != # % 8",
          "BOTH(a, c + # % 2)", "MAX(a, # % 5) > b", "v[2] < # % 7", "held(Temp(c + #))",
          "(a > # % 6) & (c > 2)", "c == # % 8"]
STATEMENTS = [
    "if (@)\n\tsink++;", "if (@) sink++; else sink--;",
    "if (@) {\n\tsink++;\n} else if (@) {\nsink--;\n}",
    "if (@) CHECK(a);", "if (@) TRACE(a);", "if (@) call(a);", "CHECK(b); if (@) sink++;",
    "sink += @ ? call(a) : 7;", "sink += @ ? 5 : call(b);", "sink = @ ? v[1] : b;",
    "call(@ ? a : b);",
    "sink = @ ? 1 : 0;", "sink = @ ? a : @ ? b : 9;", "sink = @ && @;", "call(@ || @);",
    "for (i = 0; & && @; i++)\n\tsink++;", "for (i = 0; &; i++) if (@) sink++;",
    "i = 0;\nwhile (& && @) i++;", "i = 0;\ndo {\n\ti++;\n} while (& && @);",
    "if (@) { if (@) sink++; }", "if (@ &&\n    @)\n\tsink++;",
]


class Program:
    """In the counted form, `\1N,` and `\2` stand around condition N."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.texts = []
        body = "".join(self.function(n) for n in range(30))
        self.text = PRELUDE + body + """int main(void) {
    unsigned seed = 1;
    for (int n = 0; n < 60; n++) {
        seed = seed * 1103515245 + 12345;
        v[1] = seed >> 25 & 7, v[2] = seed >> 28 & 7;
""" + "".join(f"f{n}(seed >> 16 & 7, seed >> 19 & 7, seed >> 22 & 7);\n" for n in range(30)) + """
    }
#ifdef COUNTED
    for (int n = 0; n < 4000; n++) printf("%ld %ld\\n", counts[n][0], counts[n][1]);
#endif
    return 0;
}
"""

    def leaf(self, pattern=None):
        pattern = pattern or self.random.choice(LEAVES)
        self.texts.append(pattern.replace("#", str(len(self.texts))))
        return f"\1{len(self.texts) - 1},{self.texts[-1]}\2"

    def tree(self, depth):
        if depth == 0 or self.random.random() < 0.5:
            return self.leaf()
        parts = [self.tree(depth - 1) for _ in range(2)]
        return (self.random.choice(["(", "(", "!("])
                + self.random.choice([" && ", " || "]).join(parts) + ")")

    def function(self, number):
        def fill(match):
            return self.tree(2) if match[0] == "@" else self.leaf("i < (c + #) % 3")
        body = "\n".join(re.sub("@|(?<!&)&(?!&)", fill, self.random.choice(STATEMENTS))
                         for _ in range(5))
        return f"int f{number}(int a, int b, int c)\n{{\nint i;\n{body}\nreturn sink;\n}}\n"

    def plain(self):
        return re.sub(r"\x01\d+,|\x02", "", self.text)

    def counted(self):
        return re.sub(r"\x01(\d+),", r"count(\1, !!(", self.text).replace("\2", "))")


class Conditions(Case):
    def build(self, compiler, name, flags="--coverage"):
        shutil.rmtree(self.here / "b", ignore_errors=True)
        (self.here / "b").mkdir()
        return subprocess.run(f"{compiler} -w {flags} ../{name} && ./a.out", shell=True, check=True,
                              cwd=self.here / "b", stdout=subprocess.PIPE, text=True).stdout

    def named(self, name):
        self.run_covfold("html", "-q", "--root=.", "--no-prefix", "-o", "pages", "b")
        page = html.unescape((self.here / f"pages/{name}.gcov.html").read_text())
        counts = collections.defaultdict(lambda: [0, 0])
        for text, sense, count in re.findall(
                r"<p(?: class=m)?>`([^`]*)` was (?:never )?(true|false)(?: ×([\d,]+))?", page):
            counts[text][sense == "false"] += int(count.replace(",", "") or 0)
        return counts

    def compare(self, compiler, name, least, flags="--coverage"):
        ran = right = 0
        for seed in range(int(os.environ.get("SEEDS", "2"))):
            program = Program(seed)
            self.write(name, program.counted())
            truth = self.build(compiler, name, "-DCOUNTED").splitlines()
            self.write(name, program.plain())
            self.build(compiler, name, flags)
            named = self.named(name)
            for text, line in zip(program.texts, truth):
                counts = [int(word) for word in line.split()]
                if text in named:
                    [place] = [row for row in program.plain().splitlines() if text in row][:1]
                    self.assertEqual(named[text], counts, f"{text} in {place}, seed {seed}")
                if sum(counts) > 0 and not re.search("BOTH|MAX", text):
                    ran += 1
                    right += text in named
        print(f"{compiler} {flags}: {right} of {ran}")
        self.assertGreaterEqual(right, least * ran)
        return right

    def test_random_conditions_in_c(self):
        self.compare(os.environ.get("SAMPLE_CC", "gcc"), "a.c", 0.8)

    def test_random_conditions_in_cxx(self):
        self.compare(os.environ.get("SAMPLE_CXX", "g++"), "a.cc", 0.8)

    def test_an_optimised_build_says_less(self):
        self.assertEqual(self.compare("gcc", "a.c", 0, "--coverage -O1"), 0)

    @unittest.skipUnless(CLANG, "clang is not installed")
    def test_random_conditions_with_clang(self):
        self.compare(CLANG, "a.c", 0.98, "-fprofile-instr-generate -fcoverage-mapping")
        self.compare(CLANG, "a.c", 0.05)


if __name__ == "__main__":
    unittest.main()
