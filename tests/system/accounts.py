"""The gate accounts for every added line, on real builds."""
import json
import random
import unittest

from repository import RepositoryCase

MAIN = "int work(int);\nint main(int n, char **v) { return work(n) < 0; }\n"
WORK = "int work(int n)\n{\n\treturn n;\n}\n"
STRICT = "gate: {changed: {lines: 100, max-unmeasured: 0}}\n"
AWKWARD = [
    'const char *s = R"x(\nint TEXT() { return 1; } )" /*\n)x";\nint CODE() { return 1; }\n',
    'auto s = u8R"(\n{ TEXT();\n)", t = L"TEXT{";\nint CODE() { return 1; }\n',
    'const char *s = "a\\\nint TEXT() { f(); }";\nint CODE() { return 1; }\n',
    "// a comment \\\nint TEXT() { return 1; }\nin\\\nt CODE() { return 1'000 >>= 1; }\n",
    "#if 0\nint TEXT() { return 1; }\n#else\nint CODE() { return 1; }\n#endif\n",
    "#if 0 || X\nint CODE() { return 1; }\n#endif\n",
    "#  if X\nint CODE(int n) {\n#else\nint CODE(long n) {\n#endif\n\treturn CODE;\n}\nint TEXT;\n",
    "int f(a, b)\nint a;\nint b;\n{\n\treturn CODE;\n}\nint TEXT;\n",
    "struct S {\npublic:\n\tint TEXT;\n\tS() : a{1}, b{2} {\n\t\tCODE();\n\t}\n\tint TEXT2;\n};\n",
    "int f(int n)\n{\n\tEACH(n, {\n\t\tCODE(1);\n\t\tCODE(2);\n\t});\n\t// TEXT\n}\n",
    "int f(int n)\n{\n\treturn ({\n\t\tCODE(1);\n\t});\n}\nenum e { TEXT };\n",
    "auto f = [](int n) {\n\treturn CODE;\n};\nint TEXT[] = { 1 };\n",
    "template <class T> int f()\n{\n\tif constexpr (T::a)\n\t\treturn CODE;\n\treturn CODE;\n}\n",
    "#ifdef X\nint f()\n{\n\tCODE(); /* the file ends too soon */\n",
]


class Accounts(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"main.cc": MAIN, "work.cc": WORK, ".covfold.yaml": STRICT})

    def measure(self):
        self.build("main.cc", "work.cc")
        self.run_app()
        self.run_covfold("capture", "--project", "-o", "build/now.info", "build")

    def gate(self, *arguments, status):
        result = self.run_covfold("gate", "--since=main", "--report=json:-", "build/now.info",
                                  *arguments, status=status)
        return json.loads(result.stdout)

    def test_each_account(self):
        self.write("work.cc", """// a comment
static int sum(int a, int b) { return a + b; }
template <class T> T never(T x)
{
\treturn x + 1;
}
int work(int n)
{
\tif (n > 5)
\t\tn = 100 +
\t\t    7;
\tif (n > 6)
\t\tn++; // LCOV_EXCL_LINE
#ifdef OTHER_SYSTEM
\tn--;
#endif
\tn = sum(n, 1);
\treturn n;
}
""")
        self.measure()
        report = self.gate(status=1)
        self.assertEqual(report["changed"]["lines"],
                         {"hit": 4, "missed": 2, "excluded": 1, "not_code": 5, "unmeasured": 2,
                          "compiled_out": 1})
        self.assertEqual(report["gate"]["missed_changed_lines"], ["work.cc:10-11"])
        self.assertEqual(report["gate"]["unmeasured_changed_lines"], ["work.cc:3-5"])
        self.assertEqual(report["gate"]["compiled_out_changed_lines"], ["work.cc:15"])
        self.assertEqual(report["gate"]["excluded_changed_lines"], ["work.cc:13"])
        self.assertEqual(report["changed"]["branches"], {"hit": 2, "found": 4})
        self.assertEqual(
            self.run_covfold("show", "--since=main", "build/now.info").stdout,
            "work.cc:3: lines 3-5 are unmeasured: the data has no record of them\n"
            "work.cc:9: branch 0 was never taken\n"
            "work.cc:10: lines 10-11 were not run\n"
            "work.cc:12: branch 0 was never taken\n"
            "work.cc:15: line 15 is compiled out\n")

        for rules, status in [("lines: 60, max-unmeasured: 2", 0), ("max-unmeasured: 1", 1),
                              ("max-excluded: 1", 0), ("max-excluded: 0", 1),
                              ("branches: 50", 0), ("branches: 50.1", 1)]:
            self.write(".covfold.yaml", f"gate: {{changed: {{{rules}}}}}")
            self.gate(status=status)
        for path, status in [("main.cc", 0), ("work.cc", 1)]:
            self.write(".covfold.yaml", "gate: {components: "
                       f"[{{name: c, paths: {path}, changed: {{lines: 100}}}}]}}")
            self.gate(status=status)

    def test_only_what_every_build_has_makes_the_data_stale(self):
        """With no digest, as in a plain capture, only the missing records can show it."""
        self.measure()
        self.run_covfold("capture", "-o", "build/now.info", "build")
        self.write(".covfold.yaml", "gate: {changed: {lines: 100}}")
        body = " more(int n)\n{\n\treturn n + 1;\n}\n"
        for text, status in [
                ("int" + body, 1), ("static int" + body, 0), ("inline int" + body, 0),
                ("template <class T> T" + body, 0), ("int Class::" + body, 0),
                (f"namespace {{\nint{body}}}\n", 0),
                ("__attribute__((no_profile_instrument_function)) int" + body, 0)]:
            with self.subTest(text):
                self.write("work.cc", WORK + text)
                self.assertTrue(self.gate(status=status)["gate"]["unmeasured_changed_lines"])
        self.write("work.cc", WORK + "int" + body)
        self.write(".covfold.yaml", "gate: {changed: {lines: 100, allow-no-data: work.cc}}")
        self.gate(status=0)

    def test_an_erased_function_is_excluded_and_not_stale(self):
        self.write("work.cc", WORK + "struct Log { int dump(int n); };\n"
                   "int Log::dump(int n)\n{\n\treturn n + 1;\n}\n")
        for patterns in "dump", "3Log4dump", "'^Log::dump'\ndemangle-cpp: true":
            self.write(".covfold.yaml", f"{STRICT}erase-functions: {patterns}\n")
            self.measure()
            self.assertNotIn("dump", (self.here / "build/now.info").read_text())
            self.assertGreater(self.gate(status=0)["changed"]["lines"]["excluded"], 0)

    def test_code_is_told_from_what_looks_like_it(self):
        """The texts come after the data was measured. Lines say if they are CODE or only TEXT."""
        self.measure()
        self.write(".covfold.yaml", "gate: {changed: {lines: 100, allow-no-data: work.cc}}")
        for text in AWKWARD:
            with self.subTest(text):
                self.write("work.cc", WORK + text)
                listed = set()
                for item in self.gate(status=0)["gate"]["unmeasured_changed_lines"]:
                    ends = [int(number) for number in item.split(":")[1].split("-")]
                    listed.update(range(ends[0], ends[-1] + 1))
                lines = dict(enumerate(text.splitlines(), WORK.count("\n") + 1))
                self.assertLessEqual({n for n in lines if "CODE" in lines[n]}, listed)
                self.assertFalse({n for n in lines if "TEXT" in lines[n]} & listed)

    def test_a_new_file_without_data_is_shown(self):
        self.measure()
        self.write("new.cc", "// new\nint fresh()\n{\n\treturn 1;\n}\n")
        self.git("add", "new.cc")
        self.assertRegex(self.run_covfold("show", "--since=main", "build/now.info").stdout,
                         r"\Anew\.cc:2: lines 2-4 are unmeasured.*\n\Z")
        self.run_covfold("html", "-o", "build/one.html", "--since=main", "build/now.info")
        self.assertIn("new.cc", (self.here / "build/one.html").read_text())

    def test_tables_and_excluded_code_pass(self):
        self.measure()
        self.write("table.c", "const int primes[] = {\n\t2, 3,\n\t5,\n};\n")
        self.write("debug.c", "// LCOV_EXCL_START\nint dump(void)\n{\n\treturn 1;\n}\n"
                   "// LCOV_EXCL_STOP\n")
        self.git("add", ".")
        self.gate(status=0)

    def test_a_header_behind_a_link_is_the_same_file(self):
        self.commit({"lib/inner.h": "\n", "work.cc": '#include "public/inner.h"\n' + WORK})
        (self.here / "public").symlink_to("lib")
        self.write("lib/inner.h", "int unused(int n)\n{\n\treturn n;\n}\n")
        self.build("main.cc", "work.cc")
        self.run_app()
        self.run_covfold("capture", "-o", "build/now.info", "build")
        self.assertEqual(self.gate(status=1)["gate"]["missed_changed_lines"], ["lib/inner.h:1-3"])

    # Each edit is a top part and the statements that it adds to work(); `#` is its number.
    TESTED = [
        ("", "n += #;"), ("", "if (n > 0)\n\tn += #;"), ("", "n = n +\n\t# +\n\t1;"),
        ("// remark #", "/* one\n * more */"), ("static const int t#[] = {\n1,\n2 };", ""),
        ("", "for (int i = 0; i < 2; i++) {\nn++;\n}"), ("#define M# 3", "n += M#;"),
        ("static int f#(int x)\n{\nreturn x + 1;\n}", "n = f#(n);"), ("", "int v#;\nv# = n;"),
        ("template <class T>\nT f#(T x)\n{\nreturn x;\n}", "n = f#(\nn);"),
        ("struct S# {\nint m;\nint get() const\n{\nreturn m;\n}\n};", "n += S#{ 1 }.get();"),
        ("", "auto l# = [&](int x) {\nreturn x + n;\n};\nn = l#(1);"),
        ("", "if (n < 0) {\nn = 1; // LCOV_EXCL_LINE\n}"), ("", "#ifdef NEVER\nn++;\n#endif"),
    ]
    UNTESTED = [
        ("", "if (n < 0)\n\tn += #;"), ("", "while (n < 0) {\nn++;\n}"),
        ("int f#(int x)\n{\nreturn x + 1;\n}", ""), ("inline int f#(int x)\n{\nreturn x;\n}", ""),
        ("template <class T>\nT f#(T x)\n{\nreturn x;\n}", ""), ("#define M#(x) f(x)", ""),
        ("struct S# {\nint get()\n{\nreturn 1;\n}\n};", ""), ("", "if (0)\n\tn++;"),
        ("", "auto l# = [&](int x) {\nreturn x + n;\n};"),
        ("", "switch (n) {\ncase -#:\nn = 4;\n}"), ("static int f#()\n{\nreturn 2;\n}", ""),
        ("", "try {\nn++;\n} catch (...) {\nn--;\n}"),
    ]

    def test_random_edits(self):
        """No untested statement passes, and no tested change fails."""
        generator = random.Random(16)
        edits = []
        for trial in range(2 * len(self.UNTESTED)):
            added = generator.sample(self.TESTED, 3) + [self.UNTESTED[trial // 2]] * (trial % 2)
            changed = list(edits)
            for number, edit in enumerate(added, 10 * trial + 1):
                changed.insert(generator.randint(0, len(changed)),
                               [part.replace("#", "#" if part.startswith("#if") else str(number))
                                .replace(f"{number}define", "#define") for part in edit])
            tops, statements = ("".join(part + "\n" for part in parts if part)
                                for parts in zip(*changed))
            self.write("work.cc", f"{tops}int work(int n)\n{{\n{statements}\treturn n;\n}}\n")
            self.measure()
            with self.subTest(added):
                self.gate(status=trial % 2)
            if trial % 2 == 0:
                edits = changed
                self.git("commit", "-qam", "tested")


if __name__ == "__main__":
    unittest.main()
