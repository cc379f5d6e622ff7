"""Data, diffs and sources that are not of one text, on real builds."""
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import time
import unittest

from repository import RepositoryCase

WORK = """int total;
int first(int x)
{
\ttotal += x;
\treturn total;
}
int second(int x)
{
\ttotal -= x;
\treturn total;
}
int last(int x)
{
\ttotal += x;

\ttotal += 2;
\treturn total;
}
"""
MAIN = ("int first(int), second(int), last(int);\n"
        "int main(void)\n{\n\treturn first(1) + second(1) + last(1) < 0;\n}\n")
SWAPPED = re.sub("first|second", lambda name: {"first": "second"}.get(name[0], "first"), WORK)
LONGER = WORK.replace("\ttotal += 2;\n", "\ttotal += 2;\n\tif (x < 0)\n\t\ttotal = 0;\n")
CLANG = next(filter(shutil.which, ["clang-19", "clang-14", "clang"]), None)
SOURCE_BASED = [CLANG, "-fprofile-instr-generate", "-fcoverage-mapping", "-Wl,--build-id"]


class Project(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"work.c": WORK, "main.c": MAIN, ".gitignore": "*.info*\n"})
        self.measure()

    def measure(self, *sources):
        self.build(*(sources or ["work.c", "main.c"]))
        self.run_app()
        self.run_covfold("capture", "--project", "-oall.info", "build")

    def shell(self, *words, cwd="build"):
        subprocess.run(words, cwd=self.here / cwd, check=True)

    def edit(self, name, text):
        time.sleep(0.02)  # past the tick of the clock in which the objects were made
        self.write(name, text)

    def check_out_afresh(self):
        time.sleep(0.02)
        for path in self.here.glob("*.[ch]"):
            path.touch()

    def is_stale(self, data="build"):
        result = self.run_covfold("show", data)
        self.assertEqual("stale" in result.stdout, "stale" in result.stderr)
        return "stale" in result.stdout


class Stamps(Project):
    def stamp(self, name="all.info"):
        return re.findall(r"^TN:,covfold-text=1:(.*)\nTN:\nSF:work.c$",
                          (self.here / name).read_text(), re.MULTILINE)

    def test_only_a_project_capture_has_them(self):
        self.assertRegex(self.stamp()[0], "^[0-9a-f]{16}:" + self.git("rev-parse", "HEAD").strip())
        self.assertNotIn("covfold", self.run_covfold("capture", "--root=.", "build").stdout)

    def test_they_survive_merges_shards_and_gzip(self):
        whole = (self.here / "all.info").read_text()
        for shard in "123":
            self.run_covfold("capture", "--project", f"--shard={shard}/3", f"-o{shard}.info.gz",
                             "build")
        self.assertEqual(self.run_covfold("merge", "1.info.gz", "2.info.gz", "3.info.gz").stdout,
                         whole)
        self.run_covfold("merge", "-otwice.info.gz", "all.info", "all.info")
        self.assertIn(self.stamp()[0], gzip.open(self.here / "twice.info.gz", "rt").read())

    def test_a_merge_of_two_texts_is_refused(self):
        shutil.copy(self.here / "all.info", self.here / "old.info")
        self.commit({"README": "another commit, with the same sources"})
        self.measure()
        self.run_covfold("merge", "old.info", "all.info")
        self.write("work.c", WORK.replace("2", "3"))
        self.measure()
        self.assertIn("work.c: old.info and all.info were captured from different texts",
                      self.run_covfold("merge", "old.info", "all.info", status=3).stderr)

    def test_line_endings_are_no_difference(self):
        (self.here / "work.c").write_bytes(WORK.replace("\n", "\r\n").encode())
        self.assertFalse(self.is_stale("all.info"))

    def test_a_damaged_stamp_is_an_error(self):
        text = (self.here / "all.info").read_text()
        self.write("bad.info", re.sub(":[0-9a-f]{40}", ":--output=x", text))
        self.assertIn("bad.info:1: the digest",
                      self.run_covfold("summary", "bad.info", status=3).stderr)

    @unittest.skipUnless(shutil.which("lcov"), "lcov is not installed")
    def test_lcov_reads_them_as_if_they_were_not_there(self):
        self.write("bare.info", re.sub("TN:,.*\n", "", (self.here / "all.info").read_text()))
        self.assertEqual(*(sorted(subprocess.run(["lcov", "-q", "-a", name], cwd=self.here,
                                                 check=True, capture_output=True).stdout.split())
                           for name in ("all.info", "bare.info")))


class Edits(Project):
    def test_no_edit_passes_without_a_rebuild(self):
        generator = random.Random(1)
        lines = WORK.splitlines(keepends=True)
        for _ in range(8):
            at = generator.randrange(len(lines))
            new = generator.choice([[], ["/* a remark */\n"], [lines[at][:-1] + " total++;\n"]])
            self.edit("work.c", "".join(lines[:at] + new + lines[at + (len(new) != 1 or at % 2):]))
            self.run_covfold("capture", "--project", "-olate.info", "build")
            for data in "build", "all.info", "late.info":
                for rule in ["--since=HEAD", "--fail-under-changed=1"], ["--fail-under-lines=1"]:
                    self.assertIn("1 source is stale; rebuild and rerun",
                                  self.run_covfold("gate", *rule, data, status=1).stdout)
        self.assertIn("stale", self.run_covfold("summary", "--fail-under-lines=1", "all.info",
                                                status=1).stderr)

    def test_a_stale_source_fails_only_the_rules_that_it_matters_to(self):
        self.edit("work.c", WORK)
        self.write(".covfold.yaml", "gate: {components: [{name: a, paths: main.c, lines: 1},"
                   " {name: b, paths: work.c, lines: 1}], changed: {lines: 1}}")
        gate = json.loads(self.run_covfold("gate", "--since=HEAD", "--report=json:-", "build",
                                           status=1).stdout)["gate"]
        self.assertEqual([rule["outcome"] for rule in gate["rules"]],
                         ["passed", "failed", "passed"])
        self.assertEqual(gate["stale_sources"], ["work.c"])

    def test_no_count_stands_beside_another_text(self):
        self.edit("work.c", WORK.replace("total += 2", "total += 12345"))
        for data in "build", "all.info":
            shown = self.run_covfold("show", "--full", data).stdout
            self.assertRegex(shown, r"work\.c:1: this source is stale.* rebuild and rerun")
            self.run_covfold("html", "-o", "build/pages", data)
            pages = [path.read_text() for path in self.here.glob("build/pages/**/*.html")]
            self.assertEqual(sum("rebuild and rerun" in page for page in pages), 2)
            self.assertNotIn("12345", shown + "".join(pages))

    def test_a_header_that_only_some_objects_have_seen(self):
        self.commit({"one.h": "static inline int one(void) { return 1; }\n", **{
            f"{name}.c": '#include "one.h"\n'
                         f'__attribute__((constructor)) void {name}() {{ one(); }}'
            for name in "ab"}})
        self.shell("gcc", "--coverage", "-c", "../a.c", "../b.c")
        self.edit("one.h", "static inline int one(void) { return 2; }\n")
        self.shell("gcc", "--coverage", "-c", "../a.c")
        self.assertIn("left over", self.run_covfold("show", "build").stderr)  # b.o never ran
        self.assertFalse(self.is_stale())
        self.shell("gcc", "--coverage", "-oboth", "a.o", "b.o", "../work.c", "../main.c")
        self.shell("./both")
        self.assertTrue(self.is_stale())

    def test_after_a_fresh_checkout_the_text_decides(self):
        clangs = [[CLANG, "--coverage"], SOURCE_BASED] * bool(CLANG)
        for compiler in ["gcc", "--coverage"], *clangs:
            self.write("work.c", WORK)
            shutil.rmtree(self.here / "build")
            self.write("build/generated.c", "int generated;\n")
            self.shell(*compiler, "../work.c", "../main.c", "generated.c")
            self.shell("./a.out")
            for text in WORK, WORK + "/* the end */\n", SWAPPED, LONGER, "\n" + WORK, \
                    WORK.replace("\n\n", "\n\n\n"):
                with self.subTest(compiler=compiler, text=text):
                    self.write("work.c", text)
                    self.check_out_afresh()
                    self.assertEqual(self.is_stale(), not text.startswith(WORK))

    def test_odd_functions_are_not_taken_for_moved_ones(self):
        self.write("work.cc", "#define renamed other\n#define MAKE(n) int n() { return 1; }\n"
                   "int renamed()\n{\n\treturn 1;\n}\nMAKE(made)\n"
                   "int tries() try\n{\n\treturn made();\n  }\ncatch (...) {\n\treturn 1;\n  }\n"
                   "int two()\n#if 0 || X\n{ return 1; }\n#else\n{ return 2; }\n#endif\n"
                   "int main()\n{\n}\n")
        self.measure("work.cc")
        time.sleep(0.02)
        for path in self.here.glob("*.c*"):
            path.touch()
        self.assertFalse(self.is_stale())

    def test_a_copy_in_any_order_is_not_stale(self):
        for name in "main.c", "build/app-work.gcda", "build/app-work.gcno", "work.c":
            time.sleep(0.02)
            (self.here / name).touch()
        self.assertFalse(self.is_stale())

    def test_nor_is_a_source_from_the_future(self):
        os.utime(self.here / "work.c", (time.time() + 3600,) * 2)
        self.measure()
        self.assertFalse(self.is_stale())

    def test_a_diff_that_is_not_applied_is_refused(self):
        for context in "-U0", "-U3":
            self.write("work.c", LONGER)
            self.write("change.info", self.git("diff", context))
            for text, status in (LONGER, 1), ("\n" + LONGER, 3), (LONGER.replace("= 0", "= 1"), 3):
                self.write("work.c", text)
                self.measure()
                result = self.run_covfold("gate", "--diff=change.info", "--fail-under-changed=100",
                                          "build", status=status)
                self.assertEqual("work.c: the diff is not applied" in result.stderr, status == 3)


class Leftovers(Project):
    def listed(self):
        result = self.run_covfold("merge", "--report=csv:-", "all.info")
        return [row.split(",")[0] for row in result.stdout.splitlines()[1:]]

    def capture_project(self):
        return self.run_covfold("capture", "--project", "--strict", "-oall.info", "build").stderr

    def test_sources_that_have_gone(self):
        self.commit({"old.h": "static int old(void) { return 0; }\n",
                     "old.c": '#include "old.h"\n'
                              '__attribute__((constructor)) void f() { old(); }\n',
                     "piped.c": '#line 1 "<stdin>"\nint piped(void) { return 0; }\n'})
        self.measure("work.c", "main.c", "old.c", "piped.c")
        self.git("rm", "-q", "old.c")
        self.assertEqual(self.capture_project().count("note:"), 1)
        self.assertEqual(self.listed(), ["main.c", "work.c"])

    def test_a_unity_file_may_go_while_its_parts_stay(self):
        self.write("unity.c", '#include "work.c"\n#include "main.c"\nint unity() { return 0; }\n')
        self.measure("unity.c")
        (self.here / "unity.c").unlink()
        self.capture_project()
        self.assertEqual(self.listed(), ["main.c", "work.c"])

    def test_a_build_without_its_sources_keeps_its_counts(self):
        self.git("rm", "-q", "work.c", "main.c")
        self.run_covfold("capture", "--project", "-oall.info", "build")
        self.assertEqual(self.listed(), ["main.c", "work.c"])

    @unittest.skipUnless(CLANG, "clang is not installed")
    def test_programs_from_an_older_text(self):
        for it_ran in True, False:
            shutil.rmtree(self.here / "build")
            self.write("build/.gitignore", "*\n")
            self.write("work.c", "\n\n\n" + LONGER)
            self.shell(*SOURCE_BASED, "-oold", "../work.c", "../main.c")
            if it_ran:
                self.shell("env", "LLVM_PROFILE_FILE=old.profraw", "./old")
            self.edit("work.c", WORK)
            self.shell(*SOURCE_BASED, "-onew", "../work.c", "../main.c")
            self.shell("./new")
            if not it_ran:
                (self.here / "build/old").touch()
            self.assertIn("left over", self.capture_project())
            text = (self.here / "all.info").read_text()
            self.assertEqual(set(re.findall(r"DA:\d+,(\d+)\n", text)),
                             {"1"})

    @unittest.skipUnless(CLANG, "clang is not installed")
    def test_both_kinds_of_data_for_one_unit_are_refused(self):
        self.shell(*SOURCE_BASED, "../work.c", "../main.c")
        self.shell("./a.out")
        self.assertIn("--data gcov", self.run_covfold("summary", "build", status=3).stderr)
        self.run_covfold("summary", "--data=llvm", "build")


class Baselines(Project):
    """The request is the branch `topic`, and main moves on."""

    def setUp(self):
        super().setUp()
        self.commit({".covfold.yaml": "gate: {baseline: {max-lost: 0, max-drop: 0}}\n"})

    def keep_baseline(self):
        self.measure()
        os.replace(self.here / "all.info", self.here / "base.info")

    def lost(self, *arguments, status):
        self.measure()
        self.result = self.run_covfold("gate", "--baseline=base.info", "--report=json:-",
                                       *arguments, "build", status=status)
        return json.loads(self.result.stdout)["gate"]["lost_lines"]

    def request(self, files, start="main"):
        self.git("checkout", "-qB", "topic", start)
        self.commit(files)

    def test_from_a_later_commit(self):
        self.commit({"work.c": "int more(void) { return 1; }\n" + WORK,
                     "main.c": "int more(void);\n" + MAIN.replace("< 0", "< -more()")})
        self.keep_baseline()
        self.request({"work.c": WORK.replace("2", "3")}, "main~")
        self.assertEqual(self.lost("--since=main", status=0), [])
        self.commit({"main.c": MAIN.replace("second(1) + ", "")})
        self.assertEqual(self.lost("--since=main", status=1), ["work.c:7-10"])
        self.assertEqual(self.lost(status=1), ["work.c:7-10"])

    def test_the_target_branch_s_losses_are_not_the_request_s(self):
        self.keep_baseline()
        self.commit({"main.c": MAIN.replace("second(1) + ", ""),
                     "work.c": "int untested(void) { return 1; }\n" + WORK})
        self.request({"work.c": "int untested(void) { return 1; }\n" + WORK.replace("2", "3")})
        self.assertEqual(self.lost("--since=main", status=0), [])
        self.request({"README": "only words"})
        self.assertEqual(self.lost("--since=main", status=0), [])

    def test_a_loss_that_either_may_have_made_is_refused(self):
        self.keep_baseline()
        self.commit({"run-tests": "a script"})
        self.request({"main.c": MAIN.replace("second(1) + ", "")})
        self.assertEqual(self.lost("--since=main", status=3), [])
        self.assertEqual(json.loads(self.result.stdout)["gate"]["undecided_lines"],
                         ["work.c:7-10"])

    def test_comments_on_the_target_branch_explain_nothing(self):
        self.keep_baseline()
        self.commit({"work.c": "/* a remark */\n" + WORK, "README.md": "words"})
        self.request({"main.c": MAIN.replace("second(1) + ", "")})
        self.assertEqual(self.lost("--since=main", status=1), ["work.c:8-11"])

    def test_a_capture_made_just_before_the_commit_is_exact(self):
        self.write("main.c", MAIN.replace("second(1)", "second(2)"))
        self.keep_baseline()
        self.git("commit", "-qam", "captured")
        self.request({"main.c": MAIN.replace("second(1) + ", "")})
        self.assertEqual(self.lost("--since=main", status=1), ["work.c:7-10"])

    def test_a_text_that_cannot_be_had_is_refused(self):
        self.write("work.c", "\n" + WORK)
        self.keep_baseline()
        self.write("work.c", WORK)
        self.assertEqual(self.lost(status=3), [])
        self.assertIn("work.c: the baseline was captured from a text that was not committed",
                      self.result.stderr)
        text = (self.here / "base.info").read_text()
        self.write("base.info", re.sub(":[0-9a-f]{40}", ":" + "5" * 40, text))
        self.lost(status=3)
        self.assertIn("commit 555555555555 is not in this repository", self.result.stderr)

    def test_so_is_an_older_baseline_that_does_not_fit(self):
        self.keep_baseline()
        stamped = (self.here / "base.info").read_text()
        for dropped in "TN:,", "TN:,|FN":
            self.write("base.info", re.sub(f"(?m)^({dropped}).*\n", "", stamped))
            for text, status in (WORK, 0), ("\n" + WORK, 3):
                self.write("work.c", text)
                self.assertEqual(self.lost(status=status), [])
            self.write("work.c", "\n" + WORK)
            self.lost("--since=HEAD", status=0)


if __name__ == "__main__":
    unittest.main()
