"""`covfold run`: a command, a suite test by test, and the reuse of an earlier run."""
import json
import shutil
import signal
import subprocess
import unittest

import tracefile
from harness import COVFOLD
from repository import RepositoryCase

LIBRARY = """int add(int a, int b)
{
\treturn a + b;
}
int sign(int a)
{
\tif (a < 0)
\t\treturn -1;
\treturn a > 0;
}
"""
MAIN = """int add(int, int), sign(int);
int main(int n, char **v)
{
\tif (*v[1] == 'a')
\t\treturn add(1, 2) != 3;
\treturn sign(5) != 1;
}
"""
CMAKE = """cmake_minimum_required(VERSION 3.22)
project(app C)
add_executable(app calc.c main.c)
include(CTest)
add_test(NAME [[Add "1"/2]] COMMAND app a)
add_test(NAME sign COMMAND app s)
"""
MESON = """project('app', 'c')
app = executable('app', 'calc.c', 'main.c')
test('Add "1"/2', app, args: 'a')
test('sign', app, args: 's')
"""
ADD = 'Add "1"/2'


class Project(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.commit({"calc.c": LIBRARY, "main.c": MAIN, ".gitignore": "build*\n*.info\n"})

    def call(self, *words):
        if not shutil.which(words[0]):
            self.skipTest(f"{words[0]} is not installed")
        subprocess.run(words, cwd=self.here, check=True, stdout=subprocess.DEVNULL)

    def counts(self, name):
        return tracefile.counts(
            self.run_covfold("merge", "--forget-test-names", "-o-", name).stdout)


class Command(Project):
    def setUp(self):
        super().setUp()
        self.build("calc.c", "main.c")

    def test_it_starts_from_zero_unless_it_appends(self):
        self.run_app("s")
        self.write("build/notes.txt", "kept")
        result = self.run_covfold("run", "build", "--", "build/app", "a")
        self.assertIn("calc.c:5: sign was never called", result.stdout)
        self.assertEqual((self.here / "build/notes.txt").read_text(), "kept")
        self.run_covfold("run", "--append", "-o", "run.info", "--", "build/app", "a")
        self.assertEqual(self.counts("run.info")["calc.c", 3], 2)
        self.assertEqual((self.here / "run.info").read_text(),
                         self.run_covfold("capture", "--project", "-o-", "build").stdout)

    def test_the_statuses(self):
        result = self.run_covfold("run", "--report=json:r.json", "--fail-under-lines=100", "--",
                                  "sh", "-c", "build/app a; exit 7", status=5)
        self.assertIn("failed with the status 7", result.stderr)
        self.assertTrue((self.here / "r.json").exists())
        self.run_covfold("run", "--fail-under-lines=100", "--", "build/app", "a", status=1)
        self.run_covfold("run", "--", "no-such-program", status=5)
        self.run_covfold("run", "build", status=2)

    def test_bad_settings_are_found_before_anything_is_deleted_or_run(self):
        self.run_app("s")
        self.run_covfold("run", "-o", "no/where.info", "--", "touch", "ran", status=4)
        self.assertFalse((self.here / "ran").exists())
        self.assertTrue(list((self.here / "build").glob("*.gcda")))

    def test_the_command_has_the_input_and_the_signals(self):
        self.assertIn("words", self.run_covfold("run", "--", "cat", stdin="words").stdout)
        script = "trap 'echo > ended; exit' TERM; echo ready; while :; do sleep 0.05; done"
        with subprocess.Popen([COVFOLD, "run", "--", "sh", "-c", script], cwd=self.here,
                              stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertTrue((self.here / "ended").exists())

    def test_the_command_may_make_the_build(self):
        shutil.rmtree(self.here / "build")
        script = "mkdir build && cd build && gcc {} ../calc.c ../main.c && ./a.out a"
        self.assertIn("sign was never called",
                      self.run_covfold("run", "--", "sh", "-c", script.format("--coverage")).stdout)
        shutil.rmtree(self.here / "build")
        self.assertIn("--coverage", self.run_covfold("run", "build", "--", "sh", "-c",
                                                     script.format(""), status=3).stderr)

    def test_one_build_is_found_and_two_are_named(self):
        self.run_app("a")
        for command in ("show", "list", "summary"):
            self.assertEqual(self.run_covfold(command).stdout,
                             self.run_covfold(command, "build").stdout)
        self.build("calc.c", "main.c", into="build2")
        self.assertIn("build, build2", self.run_covfold("show", status=2).stderr)

    def test_programs_of_one_shape_keep_their_profiles_apart(self):
        shutil.rmtree(self.here / "build")
        (self.here / "build").mkdir()
        for name in "ab":
            self.write(f"{name}.c", "int main(int n, char **v)\n{\n\tif (n > 1)\n\t\tn = 0;\n}\n")
            self.call("clang-19", "-fprofile-instr-generate", "-fcoverage-mapping",
                      "-Wl,--build-id", f"{name}.c", "-o", f"build/{name}")
        for _ in range(2):
            self.run_covfold("run", "-o", "run.info", "--", "sh", "-c", "build/a; build/b x")
        counts = self.counts("run.info")
        self.assertEqual((counts["a.c", 4], counts["b.c", 4]), (0, 1))


class Suites:
    def run_suite(self, *arguments, status=0):
        self.make()
        return self.run_covfold("run", "--per-test", "build", *arguments, status=status).stderr

    def reuse(self, text, ran):
        self.write("calc.c", text)
        self.assertRegex(self.run_suite("--reuse=r.info", "-o", "r.info"),
                         f"{ran} tests? ran, and {2 - ran} w")
        self.run_suite("-o", "full.info")
        self.assertEqual(self.counts("r.info"), self.counts("full.info"))
        self.assertRegex((self.here / "r.info").read_text(), r"\nFN:\d+,add\n")  # still portable

    def test_each_test_has_its_own_lines(self):
        self.run_suite("-o", "all.info")
        for line, name in (3, ADD), (9, "sign"):
            self.assertEqual(self.run_covfold("tests", f"--line=calc.c:{line}", "all.info").stdout,
                             name + "\n")

    def test_reuse_equals_a_full_run_time_after_time(self):
        self.reuse(LIBRARY, 2)
        self.reuse(LIBRARY, 0)
        self.reuse(LIBRARY.replace("\treturn a + b", "\ta += b;\n\treturn a"), 1)
        self.git("commit", "-qam", "second")
        self.reuse("\n\n" + LIBRARY.replace("\treturn a + b", "\ta += b;\n\treturn a"), 0)
        self.reuse("#include <stddef.h>\n" + LIBRARY, 2)

    def test_a_test_that_failed_runs_again(self):
        self.write("calc.c", LIBRARY.replace("a + b", "a - b"))
        self.run_suite("-o", "r.info", status=5)
        self.assertIn("1 test ran", self.run_suite("--reuse=r.info", status=5))


class CTest(Suites, Project):
    def setUp(self):
        super().setUp()
        self.commit({"CMakeLists.txt": CMAKE})

    def make(self):
        self.call("cmake", "-B", "build", "-DCMAKE_C_FLAGS=--coverage")
        self.call("cmake", "--build", "build")

    def test_fixtures_and_the_tests_own_environment_hold(self):
        self.commit({"CMakeLists.txt": CMAKE + """
add_test(NAME use COMMAND sh -c "test -f ready -a $MINE = 1 && $<TARGET_FILE:app> a")
add_test(NAME setup COMMAND touch ready)
add_test(NAME clean COMMAND rm ready)
set_tests_properties(use PROPERTIES FIXTURES_REQUIRED f ENVIRONMENT_MODIFICATION MINE=set:1)
set_tests_properties(setup PROPERTIES FIXTURES_SETUP f)
set_tests_properties(clean PROPERTIES FIXTURES_CLEANUP f)
"""})
        self.run_suite("-o", "r.info")
        self.assertEqual(len(self.run_covfold("tests", "r.info").stdout.splitlines()), 6)
        self.write("calc.c", LIBRARY.replace("a + b", "b + a"))
        self.assertIn("4 tests ran, and 1 was", self.run_suite("--reuse=r.info"))

    def test_reuse_with_more_tests_than_are_kept_whole_in_memory(self):
        self.commit({"CMakeLists.txt": CMAKE + """
foreach(n RANGE 1 110)
  add_test(NAME more${n} COMMAND app s)
endforeach()
"""})
        self.run_suite("-o", "r.info")
        self.write("calc.c", LIBRARY.replace("\treturn a + b", "\ta += b;\n\treturn a"))
        self.assertIn("1 test ran, and 111 were", self.run_suite("--reuse=r.info", "-o", "r.info"))
        self.run_suite("-o", "full.info")
        self.assertEqual(self.counts("r.info"), self.counts("full.info"))

    def test_a_multi_config_build(self):
        self.call("ninja", "--version")
        self.call("cmake", "-GNinja Multi-Config", "-Bbuild", "-DCMAKE_C_FLAGS=--coverage")
        self.assertIn("2 tests ran", self.run_suite())

    def test_the_selection_says_all_and_why(self):
        self.commit({"input.dat": "1", "README.md": "1"})
        self.run_suite("-o", "r.info")

        def ask(*more):
            return json.loads(self.run_covfold("tests", "--affected-since=HEAD", "--format=json",
                                               "r.info", *more).stdout)

        self.write("README.md", "2")
        self.assertEqual(ask()["tests"], [])
        self.write("input.dat", "2")
        self.assertTrue(ask()["all"])
        self.assertIn("input.dat", ask()["reasons"][0])
        self.assertEqual(ask("--harmless=*.dat")["tests"], [])


class Meson(Suites, Project):
    def setUp(self):
        super().setUp()
        self.commit({"meson.build": MESON})
        self.call("meson", "setup", "build", "-Db_coverage=true")

    def make(self):
        """Meson builds before it tests."""


if __name__ == "__main__":
    unittest.main()
