"""Builds that are sound though unusual, and what a report must neither lose nor leak."""
import gzip
import os
import re
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

import llvm_tools
import toolchains
import tracefile
from harness import COVFOLD, FIXTURES, Case
from llvm_tools import run
from repository import RepositoryCase

LIBRARY = "int f(int x)\n{\n\treturn x ? 1 : 2;\n}\n"
MAIN = "int f(int);\nint main(void)\n{\n\treturn f(1) - 1;\n}\n"
LONELY = "int g(void)\n{\n\treturn 1;\n}\nint h(void) { return 2; }\n"
MAPPED = ["-fprofile-instr-generate", "-fcoverage-mapping"]
WITH_ID = "-Wl,--build-id"


class Clang(Case):
    def setUp(self):
        super().setUp()
        self.clangs = llvm_tools.clangs()
        if not self.clangs:
            self.skipTest("no clang with its coverage runtime is installed")
        self.clang = self.clangs[-1]
        for name, text in ("lib.c", LIBRARY), ("t.c", MAIN), ("un.c", LONELY):
            self.write(name, text)

    def compile(self, *words):
        run([*self.clang.command, "-w", *words], self.here)

    def execute(self, program, profile="%p-%m.profraw"):
        run([f"./{program}"], self.here, LLVM_PROFILE_FILE=profile, LD_LIBRARY_PATH=".")

    def program(self, *flags):
        self.compile(*MAPPED, "lib.c", "t.c", "-o", "t", *flags)
        self.execute("t")

    def lines(self, *arguments):
        return tracefile.counts(self.capture_plainly("--strict", "--root=.", *arguments).stdout)

    def tool(self, name):
        return shutil.which(f"{name}-{self.clang.major}") or self.skipTest(f"there is no {name}")

    def test_a_member_that_no_program_links_is_missed(self):
        self.compile(*MAPPED, "-c", "lib.c", "un.c")
        for mode in "rc", "rcT":
            run(["ar", mode, "libl.a", "lib.o", "un.o"], self.here)
            self.compile(*MAPPED, WITH_ID, "t.c", "libl.a", "-o", "t")
            self.execute("t", "t.profraw")
            lines = self.lines("--all", ".")
            self.assertEqual((lines["lib.c", 3], lines["un.c", 3], lines["un.c", 5]), (1, 0, 0))
            self.assertNotIn(("un.c", 3), self.lines("."))
            (self.here / "libl.a").unlink()

    def test_an_indexed_profile_serves_a_module_with_no_id(self):
        self.compile(*MAPPED, "-fPIC", "-shared", "lib.c", "-o", "libf.so", "-Wl,--build-id=none")
        self.compile(*MAPPED, WITH_ID, "t.c", "-L.", "-lf", "-o", "t")
        self.execute("t")
        run([self.tool("llvm-profdata"), "merge", "-o", "all.profdata",
             *self.here.glob("*.profraw")], self.here)
        self.assertEqual(self.lines("all.profdata", "t", "libf.so")["lib.c", 3], 1)

    def test_an_indexed_profile_gives_no_program_anothers_counts(self):
        self.write("u.c", MAIN)
        for name in "tu":
            self.compile(*MAPPED, WITH_ID, "lib.c", f"{name}.c", "-o", name)
            self.execute(name)
        run([self.tool("llvm-profdata"), "merge", "-o", "all.profdata",
             *self.here.glob("*.profraw")], self.here)
        result = self.capture_plainly("--root=.", "all.profdata", "t", "u")
        self.assertEqual(tracefile.counts(result.stdout), {("lib.c", n): 2 for n in (2, 3, 4)})
        self.assertIn("cannot tell them apart", result.stderr)

    def test_profiles_of_no_coverage_are_passed_over(self):
        self.write("conftest.c", "int main(void) { return 0; }\n")
        self.compile(*MAPPED, WITH_ID, "conftest.c", "-o", "conftest")
        self.execute("conftest", "default.profraw")
        (self.here / "conftest").unlink()
        self.write("config.log", "")
        self.compile("-fprofile-generate", "lib.c", "t.c", "-o", "trained")
        self.execute("trained", "training.profraw")
        self.compile(*MAPPED, "-fPIC", "-shared", "lib.c", "-o", "libf.so", WITH_ID)
        self.compile("-c", "t.c")
        self.compile(MAPPED[0], WITH_ID, "t.o", "-L.", "-lf", "-o", "driver")
        self.execute("driver", "profiles/%p-%m.profraw")
        self.assertEqual(self.lines(".")["lib.c", 3], 1)
        self.run_covfold("zero", "--data=all", ".")
        self.assertEqual([path.name for path in self.here.rglob("*.profraw")], ["training.profraw"])

    def test_records_that_the_runtime_fills_in_need_no_id(self):
        self.write("t.c", MAIN.replace("f(1)", "({ int (*volatile p)(int) = f; p(1); })"))
        self.program("-Wl,--build-id=none", "-mllvm", "-enable-value-profiling")
        self.assertEqual(self.lines(".")["lib.c", 3], 1)

    def test_32_bit_x86(self):
        self.clang = self.clangs[0]
        if subprocess.run([*self.clang.command, "-m32", *MAPPED, "lib.c", "t.c", "-o", "t"],
                          cwd=self.here, capture_output=True).returncode:
            self.skipTest("clang cannot link for 32-bit x86")
        for flag in WITH_ID, "-Wl,--build-id=none":
            self.run_covfold("zero", "--data=all", ".")
            self.program("-m32", flag)
            self.assertEqual(self.lines(".")["lib.c", 3], 1)

    def test_messages_name_the_cause(self):
        self.compile(*MAPPED, WITH_ID, "lib.c", "t.c", "-o", "t")
        self.assertIn("there are no profiles", self.run_covfold("show", ".").stderr)
        self.execute("t", "t.profraw")
        self.write("other.profraw.gz", "")
        (self.here / "other.profraw.gz").write_bytes(
            gzip.compress((self.here / "t.profraw").read_bytes()))
        self.assertIn("run gunzip", self.capture_plainly(".", status=3).stderr)
        (self.here / "other.profraw.gz").unlink()
        run([self.tool("llvm-objcopy"), "--only-keep-debug", "t", "debug"], self.here)
        run([self.tool("llvm-strip"), "t"], self.here)
        self.assertIn("debugging information", self.capture_plainly(".", status=3).stderr)
        (self.here / "debug").unlink()
        self.assertIn("./t has no coverage mapping: it was stripped",
                      self.capture_plainly(".", status=3).stderr)

    def test_an_unreadable_program_is_an_error(self):
        self.program(WITH_ID)
        shutil.copy(self.here / "t", self.here / "private")
        (self.here / "private").chmod(0o111)
        shutil.copy(COVFOLD, self.here / "covfold")
        self.here.chmod(0o777)
        result = subprocess.run(["./covfold", "capture", "-o-", "."], cwd=self.here, text=True,
                                capture_output=True, user=65534 if os.geteuid() == 0 else None)
        self.assertIn("private: Permission denied", self.expect(result, 3).stderr)

    def test_modules_that_share_a_pool_are_named(self):
        self.write("u.c", MAIN + "\n")
        for name in "tu":
            self.compile(*MAPPED, WITH_ID, "-g", "lib.c", f"{name}.c", "-o", name)
        for name in "tu":
            self.execute(name, "%m.profraw")
        self.assertIn("if it ran, its counts went to", self.capture_plainly(".").stderr)

    def test_objects_beside_the_sources_find_them_unless_they_are_deleted(self):
        self.write("code/app/main.c", "int main(void)\n{\n\treturn 0;\n}\n")
        (self.here / "out").mkdir()
        run([*self.clang.command, "--coverage", "-c", "app/main.c", "-o", "../out/main.o"],
            self.here / "code")
        self.assertIn(("code/app/main.c", 3), self.lines("--all", "out"))
        self.write("app/other.c", LONELY)
        self.assertNotIn("code/app", self.run_covfold("capture", "--root=.", "--all", "-o-", "out",
                                                      "--ignore-errors=empty").stdout)


class Gcc(Case):
    def test_a_stream_adds_up_like_its_files(self):
        fixture = next(path for path in FIXTURES if path.match("gcc-14/O0"))
        counts = (fixture / "fixture.gcda").read_bytes()
        name = b"/target/fixture.gcda\0"
        stream = b"nfcg" + counts[4:8] + struct.pack("<I", len(name)) + name + counts
        (self.here / "serial.bin").write_bytes(stream * 2)
        once = tracefile.counts(self.capture(str(fixture)).stdout)
        arguments = f"--build-directory={fixture}", "serial.bin"
        self.assertEqual(tracefile.counts(self.capture(*arguments).stdout),
                         {place: 2 * count for place, count in once.items()})
        for damaged, cause in [(stream + stream[:-6], "ends early"),
                               (stream + b"noise" * 9, "name")]:
            (self.here / "serial.bin").write_bytes(damaged)
            result = self.capture("--keep-going", *arguments, status=3)
            self.assertRegex(result.stderr, f"serial.bin: .*(byte {len(stream)}.*{cause}|"
                                            f"{cause}.*byte {len(stream)})")
            self.assertEqual(tracefile.counts(result.stdout), once)

    def test_conditions_without_arcs(self):
        compilers = [each for each in toolchains.find(os.environ.get("GCCS"))
                     if each.has_conditions]
        if not compilers:
            self.skipTest("there is no GCC 14 or later; GCCS may name a directory of them")
        self.write("m.c", "int main(int n, char **v)\n{\n\tif (n > 1 && v)\n\t\treturn 1;\n}\n")
        run([compilers[0].cc, "-ftest-coverage", "-fcondition-coverage", "m.c", "-lgcov"],
            self.here)
        run(["./a.out"], self.here)
        text = self.capture("--strict", "--mcdc-coverage", ".").stdout
        self.assertIn("MCF:4\nMCH:1\n", text)
        self.assertNotIn("\nDA:", text)


class Safety(Case):
    def setUp(self):
        super().setUp()
        self.write("a.c", "PRIVATE();\n" * 3)
        self.write("a.info", tracefile.of_lines({"a.c": {1: 1, 2: 0}}))

    def holds(self, directory, word):
        return any(word in path.read_text() for path in (self.here / directory).rglob("*.html"))

    def test_only_a_reports_files_are_replaced(self):
        for text, status in ("mine", 2), ("<head>\n<title>LCOV - a.info</title>", 0):
            self.write("site/index.html", text)
            self.run_covfold("html", "-o", "site", "a.info", status=status)
            self.assertEqual((self.here / "site/index.html").read_text() == text, status == 2)
        (self.here / "site/.covfold-files").unlink()
        self.run_covfold("html", "-o", "site", "a.info")
        self.write("site/index.html", "mine again")
        self.run_covfold("html", "-o", "site", "a.info", status=2)

    def test_no_pages_means_no_text(self):
        self.write("old.info", tracefile.of_lines({"a.c": {1: 1, 2: 1}}))
        for pages in "all", "none":
            self.run_covfold("html", "-o", pages, "--pages", pages, "--baseline=old.info", "a.info")
            self.assertEqual(self.holds(pages, "PRIVATE"), pages == "all")

    def test_a_file_that_is_no_source_is_shown_only_if_allowed(self):
        self.write("secrets", "TOKEN\n")
        (self.here / "link.h").symlink_to("secrets")
        for name in "secrets", "link.h":
            self.write("s.info", tracefile.of_lines({name: {1: 0}}))
            for flags in [], ["--show-text=*/secrets"]:
                self.run_covfold("html", "-o", "site", "s.info", *flags)
                self.assertEqual(self.holds("site", "TOKEN"), bool(flags))
                shown = self.run_covfold("show", "--full", "s.info", *flags).stdout
                self.assertEqual(("TOKEN" in shown, "--show-text" in shown),
                                 (bool(flags), not flags))

    def test_genhtml_shows_other_languages_and_what_its_key_allows(self):
        for name, flags in ("a.dart", []), ("a.odd", ["--rc", "covfold_show_text=*.odd"]):
            self.write(name, "WORDS\n")
            self.write("s.info", tracefile.of_lines({name: {1: 0}}))
            self.run_covfold("genhtml", "-o", "site", "s.info", *flags)
            self.assertTrue(self.holds("site", "WORDS"))

    def test_a_configs_follow_deletes_through_no_link(self):
        self.write("other/a.gcda", "")
        self.write(".covfold.yaml", "follow: true")
        (self.here / "build").mkdir()
        (self.here / "build/link").symlink_to("../other")
        self.run_covfold("zero", "build")
        self.assertTrue((self.here / "other/a.gcda").exists())


class Others(Case):
    def test_patterns_of_lcov_1x_and_from_the_root_match_whole_paths(self):
        self.write("a.info", tracefile.of_lines({name: {1: 1} for name in
                                                 ["a.c", "a.cpp", "d/a.c"]}))
        result = subprocess.run([COVFOLD, "lcov", "-e", "a.info", "*.c"], cwd=self.here, text=True,
                                capture_output=True,
                                env={**os.environ, "COVFOLD_LCOV_VERSION": "1.16"})
        self.assertEqual(re.findall("SF:(.*)", result.stdout), ["a.c", "d/a.c"])
        result = self.run_covfold("merge", "-o-", "--exclude=./a.c", "a.info")
        self.assertEqual(re.findall("SF:(.*)", result.stdout), ["a.cpp", "d/a.c"])

    def test_genhtml_2_5s_flags(self):
        self.write("a.info", tracefile.of_lines({"a.c": {1: 1}}))
        self.run_covfold("genhtml", "-o", "site", "--comment", "words", "--toolname", "x",
                         "--num-spaces", "0", "--demangle-cpp", "llvm-cxxfilt-19", "--scheduler",
                         "a.info")
        self.assertTrue((self.here / "site/a.c.gcov.html").exists())

    def test_sonar_gets_no_line_beyond_the_end(self):
        self.write("a.c", "f();\ng();\n")
        self.write("a.info", tracefile.of_lines({"a.c": {2: 1, 900: 1}}))
        report = self.run_covfold("merge", "a.info", "--report=sonar:-").stdout
        self.assertEqual(re.findall(r'lineNumber="(\d+)"', report), ["2"])

    def test_bazels_files_are_found(self):
        self.write("bazel-testlogs/t/coverage.dat", tracefile.of_lines({"a.c": {1: 1, 2: 0}}))
        self.write("bazel-testlogs/t/baseline_coverage.dat", "SF:a.c\nend_of_record\n")
        self.write("bazel-testlogs/u/coverage.dat", "")
        self.assertIn("1 of 2 lines", self.run_covfold("summary", "--strict").stdout)

    def test_the_budget_that_a_refusal_names_is_enough(self):
        self.write("a.info", tracefile.of_lines({f"d/f{n}.c": {1: 0} for n in range(60000)}))
        arguments = "html", "-qq", "-j1", "-o", "r.html", "a.info", "--memory"
        refusal = self.run_covfold(*arguments, "16", status=4).stderr
        self.run_covfold(*arguments, re.search(r"about (\d+) MB", refusal)[1])

    def test_a_character_set(self):
        (self.here / "a.c").write_bytes("f(); // é\n".encode("latin-1"))
        self.write("a.info", tracefile.of_lines({"a.c": {1: 1}}))
        self.run_covfold("html", "-o", "site", "--charset=ISO-8859-1", "a.info")
        self.assertIn("// é", (self.here / "site/a.c.gcov.html").read_text())
        self.run_covfold("html", "-o", "site", "--charset=none", "a.info", status=2)

    def test_the_profile_tells_of_a_missed_limit(self):
        self.write("a.info", tracefile.of_lines({"a.c": {1: 1, 2: 0}}))
        self.run_covfold("summary", "a.info", "--fail-under-lines=90", "--profile=p.json", status=1)
        self.assertIn("50.00% (1/2), against a limit of at least 90%",
                      self.run_covfold("profile", "p.json").stdout)


class ChangesView(RepositoryCase):
    def front_page(self, *arguments, status=0):
        self.run_covfold("html", "-o", "site", *arguments, status=status)
        return (self.here / "site/index.html").read_text()

    def test_a_deletion_a_rename_and_a_header_with_no_data(self):
        self.commit({"old.c": LIBRARY, "gone.c": LONELY, "t.c": MAIN})
        self.build("old.c", "gone.c", "t.c")
        self.run_app()
        self.run_covfold("capture", "--project", "-o", "base.info", "build")
        self.git("rm", "-q", "gone.c")
        self.git("mv", "old.c", "new.c")
        self.write("new.hpp", "template <class T> T twice(T t)\n{\n\treturn t + t;\n}\n")
        self.git("add", "new.hpp")
        self.build("new.c", "t.c")
        self.run_app()
        page = self.front_page("--since=HEAD", "--baseline=base.info", "build")
        self.assertRegex(page, r"gone\.c <small>0\.0% → deleted")
        self.assertRegex(page, r"new\.c</a> <small>was old\.c")
        self.assertIn("t + t;", page)
        link = re.search(r'href="(new-[^"#]*)"', page)[1]
        self.assertIn("<li id=L3 class=u>", Path(self.here, "site", link).read_text())

    def test_an_excerpt_has_the_lost_line_whatever_comes_before_it(self):
        old = "int f(void)\n{\n\treturn LOST;\n}\n"
        self.commit({"a.c": old})
        self.write("a.c", "void g(void)\n{\n" + f"\th({'1, ' * 400}0);\n" * 97 + "}\n" + old)
        self.write("old.info", tracefile.of_lines({"a.c": {3: 1}}))
        self.write("a.info", tracefile.of_lines({"a.c": dict.fromkeys([*range(3, 100), 103], 0)}))
        self.assertIn("LOST", self.front_page("--since=HEAD", "--baseline=old.info", "a.info"))

    def test_lost_data_is_said_and_a_test_links_to_its_own_lines(self):
        self.write("a.c", "f();\ng();\n")
        self.write("a.info", "TN:one\nSF:a.c\nDA:1,1\nend_of_record\n"
                             "TN:two\nSF:a.c\nDA:1,1\nDA:2,1\nend_of_record\n")
        self.write("cut.info", "SF:b.c\nDA:1,1\n")
        self.assertNotIn("data was lost", self.front_page("a.info"))
        page = (self.here / "site/tests.html").read_text()
        self.assertEqual(re.findall(r"gcov\.html#(L\d+)", page), ["L2"])
        self.assertIn("data was lost",
                      self.front_page("--keep-going", "a.info", "cut.info", status=3))


if __name__ == "__main__":
    unittest.main()
