"""From nothing to a gated request: `init`, the history, teams, and the request's comment."""
import json
import shutil
import subprocess
import unittest
from pathlib import Path

import tracefile
from harness import COVFOLD, Case
from repository import RepositoryCase

RELEASED = Path(__file__).resolve().parent.parent / "data/released"
LIBRARY = "int f(int a)\n{\n\tif (a > 1)\n\t\treturn 2;\n\treturn 0;\n}\n"
MAIN = "int f(int);\nint main(int n, char **v)\n{\n\treturn f(n) > 2;\n}\n"


def function(name):
    return f"int {name}(void)\n{{\n\treturn 1;\n}}\n"


class Init(RepositoryCase):
    def test_it_leaves_out_what_is_not_the_product_and_its_limits_are_met(self):
        others = {"Tests/main.c": MAIN, "third_party/z/z.c": function("z"),
                  "src/f_test.c": function("t"), "src/test_g.c": function("u"),
                  "examples/e.c": function("e"), "module/m.c": function("m"),
                  "xmltest.c": "/* main() */\n" + function("x"),
                  "src/table.c": "/* Generated. DO NOT EDIT. */\n" + function("g")}
        own = {"src/f.c": LIBRARY, "latest/tests.d/a.c": function("a"),
               "src/table.cpp.c": function("b"), "src/contest.c": function("c")}
        self.commit({**others, **own, "port/win.c": function("w")})
        self.write("module/.git", "gitdir: elsewhere\n")
        self.build(*others, *own)
        self.assertIn("run the tests first", self.run_covfold("init", status=3).stderr)
        self.run_app()
        said = self.run_covfold("init", cwd="build").stdout
        self.assertEqual(said, (self.here / ".covfold.yaml").read_text())
        self.assertIn('"./third_party/*"  # vendored: 1 file, 2 lines', said)
        self.assertIn("lines: 30  # 3 of 10", said)
        report = self.run_covfold("gate", "--strict", "--report=json:-").stdout
        self.assertEqual({file["path"] for file in json.loads(report)["files"]}, set(own))
        self.write("port/win.c", function("w") + function("w2"))
        self.run_covfold("gate", "--since=HEAD")
        self.write(".covfold.yaml", "# mine\n")
        self.run_covfold("init", status=2)
        self.assertEqual((self.here / ".covfold.yaml").read_text(), "# mine\n")


class History(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"f.c": LIBRARY, "main.c": MAIN, ".covfold.yaml":
                     "gate: {baseline: {max-lost: 0}, components: [{name: lib, paths: f.c}]}"})
        self.build("f.c", "main.c")
        self.run_app()

    def advance(self):
        self.git("commit", "--allow-empty", "-qm", "more")

    def record(self, *more, status=0):
        result = self.run_covfold("gate", "--history=h/i", "--record", "build", *more,
                                  status=status)
        return self.git("rev-parse", "HEAD").strip(), result

    def files(self, suffix):
        return {path.name.split(".")[0] for path in (self.here / "h/i").glob("*" + suffix)}

    def test_a_request_gets_the_nearest_ancestors_baseline(self):
        self.assertIn("skip: the history has no earlier commit", self.record()[1].stdout)
        self.advance()
        self.run_app("both")
        nearest = self.record()[0]
        self.advance()
        self.git("branch", "request")
        self.advance()
        self.record()
        self.git("checkout", "-q", "request")
        self.commit({"main.c": MAIN.replace("f(n)", "f(0)")})
        result = self.run_covfold("run", "--history=h/i", "--since=main", "build", "--", "sh", "-c",
                                  "cd build && gcc --coverage -o app ../f.c ../main.c && ./app",
                                  status=1)
        self.assertIn(f"commit {nearest[:12]}", result.stderr)
        self.assertIn("f.c:4: line 4 lost coverage", result.stdout)

    def test_totals_stay_and_captures_are_bounded(self):
        commits = []
        for _ in range(4):
            commits.append(self.record("--keep-captures=2")[0])
            self.advance()
        self.assertEqual(self.files(".totals"), set(commits))
        self.assertEqual(self.files(".info.gz"), set(commits[2:]))
        self.run_app("both")
        self.record("--report=markdown:m.md", "--report=html:site")
        self.assertIn("over 5 commits: 83.3% ▁▁▁▁█ 100.0%", (self.here / "m.md").read_text())
        self.assertEqual((self.here / "site/index.html").read_text().count("<circle"), 5)
        self.assertIn("75.0% → 100.0%", (self.here / "site/lib.component.html").read_text())

    def test_damage_costs_only_its_entry(self):
        commits = []
        for _ in range(3):
            commits.append(self.record()[0])
            self.advance()
        for commit, suffix in (commits[2], ".totals"), (commits[1], ".info.gz"):
            path = self.here / "h/i" / (commit + suffix)
            path.write_bytes(path.read_bytes()[:-5])
        notes = self.record()[1].stderr
        self.assertEqual(notes.count("it is damaged"), 2)
        self.assertIn(f"commit {commits[0][:12]}", notes)

    def test_runs_at_once_leave_a_sound_entry(self):
        runs = [subprocess.Popen([COVFOLD, "gate", "--history=h/i", "--record", "build", *more],
                                 cwd=self.here, stdout=subprocess.DEVNULL)
                for more in [[], ["--no-branch-coverage"]] * 3]
        self.assertEqual([run.wait() for run in runs], [0] * 6)
        self.advance()
        self.assertIn("the baseline is", self.record()[1].stderr)

    def test_what_is_not_whole_is_not_recorded(self):
        self.record("--component=lib", status=2)
        self.run_covfold("run", "--history=h/i", "--record", "build", "--", "false", status=5)
        self.write("f.c", LIBRARY + "\n")
        self.assertIn("f.c differs from HEAD", self.record(status=2)[1].stderr)
        self.assertEqual(self.files(""), set())

    def test_version_1_opens(self):
        (self.here / "h/i").mkdir(parents=True)
        shutil.copy(RELEASED / "history-1.totals",
                    self.here / f"h/i/{self.git('rev-parse', 'HEAD').strip()}.totals")
        self.advance()
        self.record("--report=markdown:m.md")
        self.assertIn("over 2 commits: 50.0%", (self.here / "m.md").read_text())


class Teams(Case):
    PATHS = ["a.c", "x.js", "docs/b.c", "docs/deep/c.c", "src/docs/d.c", "apps/e.c",
             "lib/apps/github/f.c", "apps/github/g.c", "build/logs/h.c", "with space/i.c",
             "[x]/j.c"]

    def owned(self, text, place=".github/CODEOWNERS"):
        self.write(place, text)
        self.write(".covfold.yaml", "gate: {components: codeowners}")
        self.write("t.info", tracefile.of_lines({path: {1: 1} for path in self.PATHS}))
        report = json.loads(self.run_covfold("merge", "t.info", "--report=json:-").stdout)
        return {team["name"]: self.stems_of(team["name"]) for team in report["components"]}

    def stems_of(self, team):
        report = self.run_covfold("show", "t.info", "--component", team, "--report=json:-").stdout
        return "".join(sorted(Path(file["path"]).stem for file in json.loads(report)["files"]))

    def test_githubs_rules(self):
        for pattern, expected in [
                ("*.js", "x"), ("docs/*", "b"), ("/docs/", "bc"), ("docs/", "bcd"),
                ("apps/github", "g"), ("**/logs", "h"), ("apps", "efg"), ("/a.c", "a"),
                ("docs/**/c.c", "c"), ("with\\ space/", "i"), ("[x]/", "j"), ("?.js", "x")]:
            self.assertEqual(self.owned(f"{pattern} @t # @not\n"), {"@t": expected}, pattern)
        self.assertEqual(
            self.owned("\ufeff* @all\r\n/apps/ @Org/x me@example.invalid\r\n/apps/github\r\n"
                       "!a.c @no\r\n*.js @org/X\r\n*.md @manual\r\nA.C @no"),
            {"@all": "abcdfhij", "@Org/x": "ex", "me@example.invalid": "e"})

    def test_gitlabs_rules(self):
        self.assertEqual(
            self.owned("* @all\n!docs/\n[Apps][2] @apps\napps/github/\n/a.c @a\n^[Other]\n"
                       "/docs @no\ndocs/*.c @docs\n[APPS]\ng.c @g\n", "CODEOWNERS"),
            {"@all": "aefghijx", "@apps": "f", "@a": "a", "@docs": "bd", "@g": "g"})

    def test_each_team_is_in_the_table_and_may_have_limits(self):
        self.owned("*.c @c\n*.js @js\n*.md @manual\n")
        self.write(".covfold.yaml", "gate: {components: [codeowners, {name: '@js', lines: 90}]}")
        table = self.run_covfold("gate", "t.info").stdout
        self.assertRegex(table, r"@js +lines +100.00% \(1/1\) +at least 90% +ok")
        self.assertRegex(table, r"@c +lines +100.00% \(10/10\) +- +skip")
        self.assertNotIn("@manual", table)
        self.assertIn("did you mean '@js'",
                      self.run_covfold("list", "t.info", "--component=@jss", status=2).stderr)

    def test_a_components_pages_stay_within_it_at_any_size(self):
        self.write(".covfold.yaml", "gate: {components: [{name: c, paths: '*.c'}]}")
        for count in 3, 1200:
            self.write("t.info", tracefile.of_lines(
                {f"d{n % 3}/f{n}.{kind}": {1: 1} for n in range(count) for kind in "ch"}))
            self.run_covfold("html", "-qq", "-o", "site", "t.info")
            pages = [self.here / "site/c.component.html", *self.here.glob("site/c.component/*/*")]
            text = "".join(page.read_text() for page in pages)
            self.assertEqual(text.count(".c.gcov.html"), count)
            self.assertNotIn(".h.gcov.html", text)
            self.assertNotRegex(text, r'href="(\.\./\.\./)?d\d/index')


class Comment(RepositoryCase):
    def test_it_has_the_verdict_the_changed_files_and_each_miss(self):
        self.commit({"f (1).c": LIBRARY, "main.c": MAIN, "other.c": function("other")})
        self.write("f (1).c", LIBRARY.replace("\treturn 0", "\tif (a == '<')\n\t\ta++; //```\n"
                                              "\treturn 0"))
        self.build("f (1).c", "main.c", "other.c")
        self.run_app()
        text = self.run_covfold("gate", "--since=HEAD", "--fail-under-changed=90", "build",
                                "--forge-url=https://forge.invalid/r/blob/1", "--report=markdown:-",
                                status=1).stdout
        self.assertRegex(text, r"\A## Coverage: the gate failed\n\nThe tests ran 1 of 2 changed")
        self.assertIn("[f (1).c:5](https://forge.invalid/r/blob/1/f%20%281%29.c#L5): "
                      "<code>a == '&lt;'</code> was never true, so line 6 was not run\n", text)
        self.assertRegex(text, r"\n- +6 \| +a\+\+; //```\n")
        self.assertNotIn("other.c", text)


if __name__ == "__main__":
    unittest.main()
