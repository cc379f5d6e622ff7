"""The HTML report, read back from its files."""
import re
import resource
import signal
import subprocess
import unittest

from harness import COVFOLD, Case
from pages import read_report
from repository import RepositoryCase
from tracefile import of_lines

PROGRAM = """template <class T> T twice(T x) { return x + x; }
int never() { return 1; }
int main(int n, char **)
{
\tif (n > 5)
\t\tn = never(); /* <b>&amp; */
\tif (n > 6) n++; // LCOV_EXCL_LINE
\treturn twice(n) + twice(1L) == 0;
}
"""


def files_of(directory):
    return {str(path.relative_to(directory)): path.read_bytes()
            for path in directory.rglob("*") if path.is_file()}


class Build(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"src/app.cc": PROGRAM, "lib/idle.cc": "int idle()\n{\n\treturn 0;\n}\n"})
        self.build("src/app.cc", "lib/idle.cc")
        self.run_app()

    def report(self, *arguments, status=0):
        self.run_covfold("html", "-o", "out", *arguments, status=status)
        return read_report(self.here / "out")

    def test_the_totals_are_those_of_summary(self):
        pages = self.report("build")
        self.assertEqual(set(pages), {"index.html", "src/index.html", "src/app.cc.gcov.html",
                                      "lib/index.html", "lib/idle.cc.gcov.html"})
        printed = self.run_covfold("summary", "build").stdout
        summary = re.findall(r"\((\d+) of (\d+) (\w+)\)", printed)
        self.assertEqual(pages["index.html"].totals(),
                         {kind.title(): (int(hit), int(found)) for hit, found, kind in summary})
        self.assertEqual(pages["index.html"].totals()["Lines"], (4, 8))
        self.assertEqual(pages["lib/index.html"].totals()["Lines"], (0, 2))
        self.assertIn("src/app.cc.gcov.html#L2", pages["index.html"].links)

    def test_a_source_page(self):
        page = self.report("build")["src/app.cc.gcov.html"]
        lines = page.lines()
        self.assertEqual([text for _, _, text in lines.values()], PROGRAM.splitlines())
        self.assertEqual([kind + count for kind, count, _ in lines.values()],
                         ["h2", "m", "h1", "", "p1", "m", "x", "h1", ""])
        self.assertIn("`n > 5` was never true, so line 6 was not run", page.text)
        self.run_covfold("capture", "-o", "app.info", "build")
        self.assertIn("twice 2 of 2 instances called",
                      self.report("app.info")["src/app.cc.gcov.html"].text)

    def test_two_functions_on_one_line_are_not_instances_of_one(self):
        self.write("field.c", "FIELD(size)\n")
        self.write("field.info", "SF:field.c\nFN:1,get_size\nFN:1,set_size\nFNDA:1,get_size\n"
                   "DA:1,1\nend_of_record\n")
        self.run_covfold("html", "-o", "field", "field.info")
        text = read_report(self.here / "field")["field.c.gcov.html"].text
        self.assertIn("set_size", text)
        self.assertNotIn("instance", text)

    def test_components_and_the_verdict(self):
        self.write(".covfold.yaml", "gate: {components: [{name: <core>, paths: src, lines: 90}]}")
        pages = self.report("build")
        self.assertIn("Failed 1 of 1 rule", pages["index.html"].text)
        component, = (page for name, page in pages.items() if name.endswith(".component.html"))
        self.assertEqual(component.totals()["Lines"], (4, 6))
        self.assertIn("<core>", component.text)
        self.assertNotIn("idle", component.text)

    def test_the_changes_come_first(self):
        self.run_covfold("capture", "--project", "-o", "old.info", "build")
        self.write("src/app.cc", PROGRAM.replace("n > 5", "n > 0").replace(
            "\treturn twice(n)", "\tif (n == 9)\n\t\treturn 3;\n\treturn twice(n)"))
        self.build("src/app.cc", "lib/idle.cc")
        self.run_app()
        pages = self.report("--since=HEAD", "--baseline=old.info", "--pages=changed", "build")
        self.assertEqual([name for name in pages if "gcov" in name], ["src/app.cc.gcov.html"])
        front = pages["index.html"]
        self.assertEqual(list(front.totals().items())[0], ("Changed lines", (2, 3)))
        self.assertRegex(front.text, "1 changed line missed.*2 lines gained coverage")
        self.assertIn("return 3;", front.text)
        self.assertRegex(pages["src/app.cc.gcov.html"].markup, "id=L6 .*gained coverage")

    def test_which_sources_get_a_page(self):
        self.write("in.info", of_lines({"src/app.cc": {1: 1}, "lib/idle.cc": {1: 0}}))
        for choice, count in [("all", 2), ("missed", 1), ("none", 0)]:
            self.assertEqual(sum("gcov" in name for name in self.report(
                "--pages", choice, "in.info")), count)
        self.run_covfold("html", "-o", "out", "--pages=changed", "in.info", status=2)

    def test_the_same_data_gives_the_same_bytes(self):
        self.run_covfold("html", "-j1", "-o", "one", "build")
        self.run_covfold("capture", "--project", "-j3", "--report=html:two", "build")
        self.assertEqual(files_of(self.here / "one"), files_of(self.here / "two"))


class Safety(Case):
    def report(self, sources, *arguments):
        self.write("in.info", of_lines(sources))
        self.run_covfold("html", "-o", "site/out", "in.info", *arguments)
        return read_report(self.here / "site/out")

    def test_no_page_lands_outside_or_on_another(self):
        names = ["../../up.c", "/abs/a.c", "abs/a.c", "abs/A.c", "index.html/x.c", "covfold.js/y.c",
                 "<script>x</script>.c", "q#?%41.c", "n" * 300 + ".c", "\udce9.c", "a\\b:c.c"]
        pages = self.report({name: {1: 1} for name in names}, "--no-prefix", "--title=<i>")
        self.assertEqual(len({name.lower() for name in pages if ".gcov." in name}), len(names))
        self.assertEqual([path.name for path in (self.here / "site").iterdir()], ["out"])
        self.assertEqual(sorted(path.name for path in self.here.iterdir()), ["in.info", "site"])
        for page in pages.values():
            self.assertEqual(page.markup.count("<script"), 1)
            self.assertNotIn("i", page.tags)

    def test_an_odd_source_is_a_banner(self):
        texts = {"binary.c": "\0\1\2\n\n", "latin.c": "// caf\udce9\nf();\n", "short.c": "f();\n",
                 "marked.c": "\ufefff();\r\ng();\r\n", "returns.c": "f();\rg();\r"}
        for name, text in texts.items():
            (self.here / name).write_bytes(text.encode(errors="surrogateescape"))
        pages = self.report({name: {2: 1} for name in [*texts, "missing.c"]})
        for name, words in [("binary", "binary"), ("latin", "not UTF-8"), ("short", "has changed"),
                            ("missing", "cannot be read")]:
            self.assertRegex(pages[name + ".c.gcov.html"].markup, f"class=banner>[^<]*{words}")
            self.assertEqual(pages[name + ".c.gcov.html"].lines()[2][:2], ("h", "1"))
        for name in ("marked", "returns"):
            self.assertEqual(pages[name + ".c.gcov.html"].lines(),
                             {1: ("", "", "f();"), 2: ("h", "1", "g();")})

    def test_writing_again_removes_only_our_own_pages(self):
        self.report({"old/a.c": {1: 1}, "gone/b.c": {1: 1}})
        self.write("site/out/old/mine.gcov.html", "mine")
        self.assertEqual(set(self.report({"c.c": {1: 1}})),
                         {"index.html", "c.c.gcov.html", "old/mine.gcov.html"})
        self.assertFalse((self.here / "site/out/gone").exists())

    def test_a_failure_leaves_the_old_report(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

        self.report({"a.c": {1: 1}})
        before = files_of(self.here / "site")
        self.write("cut.info", "SF:b.c\nDA:1,")
        self.run_covfold("html", "-o", "site/out", "in.info", "cut.info", status=3)
        self.write("a.c", "f();\n" * 30000)
        self.assertEqual(subprocess.run([COVFOLD, "html", "-o", "site/out", "in.info"],
                                        cwd=self.here, preexec_fn=limit_file_size).returncode, 4)
        self.assertEqual(files_of(self.here / "site"), before)

    def test_a_long_list_of_changes_gets_its_own_page(self):
        self.write("old.info", of_lines({f"{n}.c": {1: 1} for n in range(20)}))
        pages = self.report({f"{n}.c": {1: 0} for n in range(20)}, "--baseline=old.info")
        self.assertEqual(pages["changes.html"].text.count("1 line lost coverage"), 20)

    def test_each_set_of_tests_is_stored_once(self):
        self.write("a.c", "f();\n" * 50)
        self.write("tests.info", "".join(
            f"TN:{name}\nSF:a.c\n" + "".join(f"DA:{n},1\n" for n in range(1, last + 1))
            + "end_of_record\n" for name, last in [("first", 50), ("second", 20)]))
        pages = self.report({}, "tests.info", "--ignore-errors=empty")
        self.assertEqual([pages["a.c.gcov.html"].markup.count(f"<li>{name}")
                          for name in ("first", "second")], [2, 1])
        self.assertIn("<tr><td>first<td>50<td>30<td>1", pages["tests.html"].markup)


class Genhtml(Case):
    def setUp(self):
        super().setUp()
        self.write("p/src/a.c", "f();\n\tg();\nh();\n")
        self.write("in.info", f"TN:unit\nSF:{self.here}/p/src/a.c\nFN:1,f\nFNDA:1,f\nBRDA:1,0,0,1\n"
                   "BRDA:1,0,1,0\nDA:1,1\nDA:2,1\nDA:3,0\nend_of_record\n")
        self.write("rc", "")

    def genhtml(self, *arguments, status=0):
        return self.run_covfold("genhtml", "--config-file=rc", *arguments, status=status)

    def test_the_closing_lines_and_the_names(self):
        self.assertIn("Overall coverage rate:\n  source files: 1\n"
                      "  lines.......: 66.7% (2 of 3 lines)\n"
                      "  functions...: 100.0% (1 of 1 function)\n"
                      "  branches....: 50.0% (1 of 2 branches)\n",
                      self.genhtml("--branch-coverage", "-o", "out.html", "in.info").stdout)
        self.assertIn("src/a.c.gcov.html", read_report(self.here / "out.html"))
        self.assertIn("rate:\n  lines......: 66.7%", self.genhtml(
            "--rc=covfold_lcov_version=1.16", "--no-html", "in.info").stdout)
        self.assertFalse((self.here / "index.html").exists())
        self.genhtml("in.info", "--fail-under-lines=70", status=1)
        self.assertTrue((self.here / "index.html").exists())

    def test_the_command_lines_of_real_builds(self):
        self.write("tests.desc", "TN: unit\nTD: the <small> ones\n")
        self.write("my.css", "/* mine */")
        self.genhtml("--demangle-cpp", "in.info", "--output", "out", "-t", "Shop", "--legend", "-s",
                     "--highlight", "--sort", "--frames", "--synthesize-missing", "--num-spaces=4",
                     "--ignore-errors", "source,source", "-p", self.here, "--precision", "2", "-j",
                     "--rc", "genhtml_branch_coverage=1", "--rc", "genhtml_line_hi_limit=60",
                     "-d", "tests.desc", "-c", "my.css", "--footer", "Foot", "--dark-mode")
        pages = read_report(self.here / "out")
        self.assertIn("p/src/a.c.gcov.html", pages)
        self.assertIn("the <small> ones", pages["tests.html"].text)
        for part in ("<h1>Shop", "class=hi><dt>Lines<dd><b>66.67%", "Branches", "Foot", "=dark"):
            self.assertIn(part, pages["index.html"].markup)
        self.assertRegex((self.here / "out/covfold.css").read_text(), r"tab-size: 4; }\n/\* mine")

    def test_what_would_change_the_result_is_named(self):
        self.assertIn("--annotate-script", self.genhtml("--annotate-script=x", "in.info",
                                                        status=2).stderr)
        self.assertIn("--html-prolog has no effect",
                      self.genhtml("--html-prolog=x", "--no-source", "in.info").stderr)
        self.assertFalse((self.here / "src/a.c.gcov.html").exists())


if __name__ == "__main__":
    unittest.main()
