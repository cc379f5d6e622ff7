"""The gate: each rule at its boundary, and each way of passing falsely, in a real repository."""
import os
import pty
import shutil
import subprocess
import unittest

from harness import COVFOLD, Case
from repository import RepositoryCase
from tracefile import of_lines


def hits(hit, found):
    return {line: int(line <= hit) for line in range(1, found + 1)}


def numbered(count, changed=(), name=""):
    return "".join(f"{name} line {n}{' changed' * (n in changed)}\n" for n in range(1, count + 1))


class Gate(Case):
    def gate(self, rules, *arguments, status, **options):
        self.write(".covfold.yaml", f"gate: {rules}\n")
        result = self.run_covfold("gate", self.here / "now.info", *arguments, status=status,
                                  **options)
        return result.stdout + result.stderr


class Limits(Gate):
    def setUp(self):
        super().setUp()
        self.write("now.info", of_lines({"/p/src/core/a.c": hits(2, 3), "/p/ui/b.c": hits(1, 5),
                                         "/p/hardcore/c.c": hits(0, 2)})
                   + "SF:/p/ui/b.c\nFN:1,f\nFNDA:1,f\nFN:2,g\nBRDA:1,0,0,1\nBRDA:1,0,1,-\n"
                   "BRDA:1,0,2,0\nend_of_record\n")

    def test_each_kind_of_the_total_at_its_boundary(self):
        for kind, meets, misses, more in [("lines", "30", "30.000000001", "1 more line"),
                                          ("lines", "0", "75", "5 more lines"),
                                          ("functions", "50%", "50.1", "1 more function"),
                                          ("branches", "33.333333333", "33.333333334", "1 more")]:
            self.gate(f"{{total: {{{kind}: '{meets}'}}}}", status=0)
            self.assertRegex(self.gate(f"{{total: {{{kind}: {misses}}}}}", status=1),
                             rf"total +{kind} .* at least {misses}% +FAIL: needs {more}")
            for command in (["gate"], ["summary"], ["merge", "-o", "out.info"]):
                command += ["--no-config", "now.info", f"--fail-under-{kind}"]
                self.run_covfold(*command, meets)
                self.run_covfold(*command, misses, status=1)
        self.assertTrue((self.here / "out.info").exists())
        self.gate("{total: {lines: 99}}", "--fail-under-lines=30", status=0)

    def test_no_figure_seems_to_meet_a_limit_that_it_missed(self):
        self.write("now.info", of_lines({"a.c": hits(7999, 10000)}))
        formats = "summary", "list", "json", "markdown", "badge", "junit", "github", "html"
        text = self.gate("{total: {lines: 80}}", *(f"--report={name}:{name}" for name in formats),
                         status=1)
        for name in *formats[:-1], "html/index.html":
            text += (self.here / name).read_text()
        for command in ["summary"], ["merge", "-o", "out.info"], ["html", "-o", "out.html"]:
            result = self.run_covfold(*command, "--no-config", "--fail-under-lines=80", "now.info",
                                      status=1)
            text += result.stdout + result.stderr
        self.assertIn("79.9% (7999 of 10000 lines) is below 80%", text)
        self.assertNotRegex(text, r"80\.0+%")

    def test_a_skipped_rule_is_not_counted_as_passed(self):
        text = self.gate("{total: {lines: 1}, changed: {lines: 90}}", "--report=html:pages",
                         "--report=junit:rules.xml", status=0)
        self.assertIn("1 ok, 0 failed, 1 skipped", text)
        self.assertIn('skipped="1"', (self.here / "rules.xml").read_text())
        self.assertIn("Passed</b> 1 rule, and skipped 1",
                      (self.here / "pages/index.html").read_text())

    def test_each_file(self):
        self.gate("{per-file: {lines: 20, branches: 33}}", "--exclude=hardcore", status=0)
        text = self.gate("{per-file: {lines: 20.1}}", status=1)
        self.assertRegex(text, r"2 of 3 below .* needs 2 more lines")
        self.assertIn("  /p/hardcore/c.c: 0.00% (0/2), needs 1 more line\n  /p/ui/b.c: 20", text)

    def test_components_go_by_whole_directories(self):
        for paths in ("core", "core/", "src/core/*", "*/core/*.c", "/p/src", "a.c"):
            rules = f"{{components: [{{name: core, paths: '{paths}', lines: %s}}]}}"
            self.gate(rules % "66.666", status=0)
            self.assertRegex(self.gate(rules % "66.667", status=1),
                             r"component core +lines +66.66% \(2/3\)")

    def test_the_ratchet_at_its_boundary(self):
        # The total falls from 40% to 30%, and the component from 100% to 20%.
        self.write("old.info", of_lines({"/q/ui/b.c": hits(4, 4), "/q/gone.c": hits(0, 6)}))
        against = ("--baseline", "old.info")
        self.gate("{baseline: {max-drop: 10}}", *against, status=0)
        self.assertIn("needs 1 more line", self.gate("{baseline: {max-drop: 9.999}}", *against,
                                                     status=1))
        self.gate("{}", *against, "--max-drop=10", status=0)
        rules = ("{baseline: {max-drop: 10}, components: "
                 "[{name: new, paths: core}, {name: ui, paths: ui, %s}]}")
        self.assertRegex(self.gate(rules % "", *against, status=1),
                         r"component ui against baseline .* FAIL: needs 4 more lines")
        self.gate(rules % "max-drop: 80", *against, status=0)
        self.assertIn("the baseline has no data on branches", self.gate(
            "{baseline: {max-drop: 10, kinds: [lines, branches]}}", *against, status=1))

    def test_the_baseline_may_be_of_another_revision(self):
        self.write("now.info", "SF:a.c\nVER:2\nDA:1,1,new\nend_of_record\n")
        self.write("old.info", "SF:a.c\nVER:1\nDA:1,1,old\nend_of_record\n")
        self.gate("{baseline: {max-drop: 0}}", "--baseline=old.info", status=0)

    def test_nothing_to_go_by_is_no_pass(self):
        for rules, why in [("{total: {conditions: 0}}", "no data on conditions"),
                           ("{per-file: {conditions: 0}}", "no data on conditions"),
                           ("{components: [{name: c, paths: core, branches: 0}]}", "no data on br"),
                           ("{total: {lines: 1}, components: [{name: c, paths: cor}]}", "no file"),
                           ("{}", "no rule applies"),
                           ("{changed: {lines: 1}, baseline: {max-drop: 1}}", "no rule applies")]:
            self.assertIn(why, self.gate(rules, status=1))
        self.assertIn("set max-drop", self.gate("{total: {lines: 1}}", "--baseline=now.info",
                                                status=1))
        self.assertIn("no data on conditions", self.run_covfold(
            "summary", "--fail-under-conditions=0", "now.info", status=1).stderr)

    def test_status_1_means_only_a_failed_gate(self):
        self.gate("{total: {lines: 99}}", "--exclude=/p", status=3)
        self.gate("{total: {lines: 99}}", "--keep-going", "missing.info", status=3)
        self.gate("{total: {lines: 101}}", status=2)
        self.write("now.info", "#covfold-fragment version=1 shard=1/2 dialect=full functions=no\n"
                   + of_lines({"a.c": hits(1, 1)}))
        self.assertIn("missing from a set of 2", self.gate("{total: {lines: 1}}", status=3))

    def test_colour_only_on_a_terminal(self):
        self.assertNotIn("\033", self.gate("{total: {lines: 99}}", status=1))
        for no_colour, expected in [("", True), ("1", False)]:
            reader, writer = pty.openpty()
            subprocess.run([COVFOLD, "gate", "now.info"], cwd=self.here, stdout=writer,
                           env={**os.environ, "TERM": "xterm", "NO_COLOR": no_colour})
            self.assertEqual(b"\033[1;31mFAIL" in os.read(reader, 9999), expected)
            os.close(reader)
            os.close(writer)


class Changes(Gate, RepositoryCase):
    """A branch changes lines 2 to 6 and 9 of src/a.c. Of those, 2 and 3 ran; 4, 6 and 9 did not."""
    COUNTS = {1: 0, 2: 1, 3: 7, 4: 0, 6: 0, 7: 0, 9: 0}
    ODD = 'sr\u00e7/q "x"\t.c'

    def setUp(self):
        super().setUp()
        self.commit({name: numbered(20, name=name)
                     for name in ("src/a.c", "vendor/src/a.c", "a.c", "old.c", "gone.c", self.ODD)})
        self.git("checkout", "-qb", "topic")
        self.commit({"src/a.c": numbered(20, (2, 3, 4, 5, 6, 9), "src/a.c")})
        self.data({"src/a.c": self.COUNTS, "vendor/src/a.c": hits(20, 20)})

    def data(self, sources, prefix=None):
        prefix = f"{self.here}/" if prefix is None else prefix
        self.write("now.info", of_lines({prefix + name: sources[name] for name in sources}))

    def changed(self, rules, *arguments, status, **options):
        return self.gate(f"{{changed: {{{rules}}}}}", *(arguments or ["--since=main"]),
                         status=status, **options)

    def test_each_rule_at_its_boundary(self):
        self.changed("lines: 40", status=0)
        text = self.changed("lines: 40.01", status=1)
        self.assertRegex(text, r"changed +lines +40.00% \(2/5\) .* needs 1 more line")
        self.assertIn("  src/a.c:4-6\n  src/a.c:9\n", text)
        self.changed("lines: 90, min-lines: 6", status=0)
        self.changed("lines: 90, min-lines: 5", status=1)
        self.changed("max-missed: 3", status=0)
        self.changed("max-missed: 2, lines: 90, min-lines: 6", status=1)
        self.changed("", "--since=main", "--fail-under-changed=41", status=1)

    def test_since_goes_by_the_merge_base_from_any_directory(self):
        self.git("checkout", "-q", "main")
        self.commit({"a.c": "changed on main\n"})
        self.git("checkout", "-q", "topic")
        self.git("config", "diff.noprefix", "true")
        self.git("config", "diff.relative", "true")
        self.git("config", "color.ui", "always")
        self.assertIn("(2/5)", self.changed("lines: 40", status=0, cwd="vendor"))
        for revision in ("nowhere", "--all"):
            self.assertIn("no merge base", self.changed("", f"--since={revision}", status=2))

    def test_every_form_of_diff(self):
        self.git("mv", "old.c", "src/new.c")
        self.git("rm", "-q", "gone.c")
        self.commit({"src/new.c": numbered(20, [1], "old.c"), "b/added.c": "++ x\n-- y\n++ z",
                     self.ODD: numbered(20, [7], self.ODD), "picture.bin": "\0\1"})
        self.data({"src/a.c": self.COUNTS, "src/new.c": hits(0, 20), "b/added.c": hits(1, 3),
                   self.ODD: hits(0, 20)})
        for side in ("main", "topic"):
            self.git("worktree", "add", "-q", "--detach", f"trees/{side}", side)
        os.rename(self.here / "trees/main/old.c", self.here / "trees/main/src/new.c")
        plain = self.git("diff", "-M", "main")
        for name, diff in {
            "plain": plain, "CRLF": "\ufeff" + plain.replace("\n", "\r\n"),
            "no prefix": self.git("diff", "-M", "--no-prefix", "main"),
            "no context": self.git("diff", "-M", "-U0", "--binary", "main"),
            "mnemonic": self.git("-c", "diff.mnemonicPrefix=true", "diff", "-M", "main"),
            "mail": self.git("format-patch", "-M", "--stdout", "main"),
            "diff -u": subprocess.run(["diff", "-ruN", "-x.git", "main", "topic"], text=True,
                                      cwd=self.here / "trees", capture_output=True).stdout,
        }.items():
            with self.subTest(name):
                text = self.changed("lines: 30", "--diff=-", stdin=diff, status=0)
                self.assertIn("(3/10)", text)
                self.assertIn('  b/added.c:2-3\n  src/a.c:4-6\n  src/a.c:9\n  src/new.c:1\n'
                              '  sr\u00e7/q "x"?.c:7\n', text)

    def test_a_damaged_diff_is_an_error(self):
        diff = self.git("diff", "main")
        for text, cause in [(diff[:diff.rindex("\n", 0, -1) + 1], r":\d+: the diff ends early"),
                            (diff[:diff.index("@@")], ":4: no hunk follows"),
                            (diff.replace("@@ -", "@@ x"), ":5: the header of the hunk"),
                            (self.git("diff", "--color", "main"), ": not a unified diff"),
                            (self.git("diff", "--stat", "main"), ": not a unified diff")]:
            self.assertRegex(self.changed("lines: 0", "--diff=-", stdin=text, status=3),
                             "standard input" + cause)
        self.changed("lines: 0", "--diff=missing", status=3)

    def test_a_series_is_composed_or_refused(self):
        # Three new lines on top move the first commit's lines down by three.
        self.commit({"src/a.c": "//\n" * 3 + numbered(20, (2, 3, 4, 5, 6, 9), "src/a.c")})
        self.data({"src/a.c": {line + 3: count for line, count in self.COUNTS.items()}})
        text = self.changed("lines: 40", "--diff=-", status=0,
                            stdin=self.git("format-patch", "--stdout", "main"))
        self.assertIn("(2/5)", text)
        self.assertIn("  src/a.c:7-9\n", text)
        self.assertIn("not in the order of their commits", self.changed(
            "lines: 0", "--diff=-", status=3, stdin=self.git("log", "-p", "main..")))

    def test_since_sees_what_git_would_call_binary(self):
        self.commit({".gitattributes": "*.c -diff\n"})
        self.assertIn("(2/5)", self.changed("lines: 41", status=1))
        self.assertIn("binary", self.changed("lines: 0", "--diff=-", status=3,
                                             stdin=self.git("diff", "main")))

    def test_since_looks_into_submodules(self):
        self.write("part/p.c", numbered(3))
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
            self.git(*command, cwd="part")
        self.git("submodule", "-q", "add", "./part", "part")
        self.git("commit", "-qm", "add")
        self.git("config", "diff.ignoreSubmodules", "all")
        self.write("part/p.c", numbered(3, [2]))
        self.git("commit", "-qam", "second", cwd="part")
        self.data({"part/p.c": hits(1, 3)})
        self.assertIn("  part/p.c:2\n", self.changed("lines: 1", "--since=HEAD", status=1))

        shutil.rmtree(self.here / "part/.git")
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "shallow"]):
            self.git(*command, cwd="part")
        self.assertRegex(self.changed("lines: 0", "--since=HEAD", status=3), "part: .*submodule")

    def test_untracked_sources_get_a_note(self):
        self.write("src/forgotten.c", "int f(void) { return 1; }\n")
        self.assertRegex(self.changed("lines: 0", status=0), "src/forgotten.c.* untracked")

    def test_with_lost_data_no_report_says_passed(self):
        self.write("cut.info", "SF:x.c\nDA:1,")
        text = self.changed("lines: 0", "--since=main", "--keep-going", "cut.info",
                            "--report=markdown:m", "--report=json:j", status=3)
        for report in (text, (self.here / "m").read_text()):
            self.assertNotIn("passed", report)
        self.assertIn('"passed": false', (self.here / "j").read_text())

    def test_cobertura_names_the_files_as_the_repository_does(self):
        self.data({"src/a.c": self.COUNTS}, "/another/machine/")
        self.changed("lines: 0", "--since=main", "--report=cobertura-changed:c.xml", status=0)
        self.assertIn('filename="src/a.c"', (self.here / "c.xml").read_text())

    def test_paths_match_with_no_flag(self):
        for prefix in ("", "./", "../", "/another/machine/", "C:\\agent\\"):
            self.data({"src/a.c": self.COUNTS, "vendor/src/a.c": hits(20, 20)}, prefix)
            self.assertIn("(2/5)", self.changed("lines: 40", status=0), prefix)
        self.data({"a.c": self.COUNTS}, "")
        self.assertIn("(2/5)", self.changed("lines: 40", "--since=main", "--root=src", status=0))

    def test_an_ambiguous_match_is_an_error(self):
        self.data({"/one/src/a.c": self.COUNTS, "/two/src/a.c": self.COUNTS}, "")
        self.assertIn("src/a.c: this changed file fits both /one/src/a.c and /two/src/a.c",
                      self.changed("lines: 0", status=3))

    def test_a_namesake_does_not_stand_in_for_a_file_with_no_data(self):
        self.commit({"a.c": numbered(20, [1], "a.c")})
        for prefix in (None, "", "/another/machine/"):
            self.data({"src/a.c": self.COUNTS, "vendor/src/a.c": hits(20, 20)}, prefix)
            self.assertIn("no data:\n  a.c\n", self.changed("lines: 0", status=1))

    def test_a_changed_unit_with_no_data_fails_unless_that_is_allowed(self):
        self.commit({"tools/new.cpp": "int f() { return 1; }\n", "src/new.h": "int y;\n"})
        text = self.changed("lines: 0", status=1)
        self.assertIn("files with no data:\n  tools/new.cpp\n", text)
        self.assertIn("headers with no data:\n  src/new.h\n", text)
        self.gate("{total: {lines: 0}}", "--since=main", status=1)
        self.changed("lines: 0", "--since=main", "--exclude=*/tools/*", status=0)
        self.changed("lines: 0", "--since=main", "--include=*/src/*", status=0)
        self.assertIn("src/new.h", self.changed("lines: 0, allow-no-data: tools", status=0))
        self.changed("lines: 0, allow-no-data: true", status=0)
        self.changed("lines: 0, allow-no-data: [src]", status=1)

    def test_every_extension_of_c_needs_data(self):
        for name, *options in ["n.mm"], ["n.hip"], ["n.ino"], ["n.pc", "--c-extensions=c,pc"]:
            self.write(name, "int next(int n) { return n + 1; }\n")
            self.write("new.diff", f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n"
                       "+int next(int n) { return n + 1; }\n")
            self.assertIn(f"  {name}\n", self.gate("{changed: {lines: 1}}", "--diff=new.diff",
                                                   *options, status=1))

    def test_a_diff_whose_paths_match_nothing_fails(self):
        self.data({"other.c": hits(1, 1)}, "/elsewhere/")
        self.changed("lines: 0", status=1)
        self.changed("lines: 0", "--since=main", "--include=/elsewhere/*", status=1)

    def test_a_change_of_documents_alone_passes(self):
        self.commit({"README": "words\n"})
        self.assertIn("no line of code changed", self.changed("lines: 100", "--since=HEAD^",
                                                              status=0))
        self.changed("lines: 100", "--diff=-", stdin="", status=0)


if __name__ == "__main__":
    unittest.main()
