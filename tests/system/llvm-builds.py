"""LLVM's source-based coverage, on builds that are made for the test. Counts are by hand."""
import shutil
import unittest

import llvm_tools
import tracefile
from harness import Case
from llvm_tools import run

FUNCTIONS, PER_FILE = 12000, 200


def setUpModule():
    global CLANG
    CLANG = next(reversed(llvm_tools.clangs()), None)
    if not CLANG:
        raise unittest.SkipTest("no clang with its coverage runtime is installed")


class Builds(Case):
    def build(self, name, text, *flags):
        self.write(f"{name}.c", text)
        CLANG.build(self.here, name, f"{name}.c", *flags)

    def execute(self, name, *arguments):
        run([f"./{name}", *arguments], self.here, LLVM_PROFILE_FILE="%p.profraw")

    def lines(self, *arguments):
        return tracefile.counts(self.capture_plainly("--root=.", *arguments, ".").stdout)

    def test_a_main_that_never_ran_gets_no_counts_of_another(self):
        for name in "ran", "idle":
            self.build(name, "int main(void) { return 0; }\n", "-Wl,--build-id")
        self.execute("ran")
        self.assertEqual(self.lines("--all"), {("ran.c", 1): 1, ("idle.c", 1): 0})

    def test_without_build_ids_two_programs_can_fit(self):
        for name in "one", "two":
            self.build(name, "int main(void) { return 0; }\n", "-Wl,--build-id=none")
        self.execute("one")
        self.assertIn("fits both ./one and ./two; link with -Wl,--build-id",
                      self.capture_plainly(".", status=3).stderr)

    def test_each_variant_of_a_function_counts_on_its_own_lines(self):
        self.build("a", "int main(int n, char **words) {\n#ifdef A\n  n++;\n#else\n  n--;\n#endif\n"
                        "  return 0;\n}\n", "-DA", "-Wl,--build-id")
        CLANG.build(self.here, "b", "a.c", "-Wl,--build-id")
        for runs_of_b in 0, 1:
            self.execute("a")
            lines = self.lines("--all")
            self.assertEqual([lines["a.c", line] for line in (3, 5, 7)],
                             [1 + runs_of_b, runs_of_b, 1 + 2 * runs_of_b])
            self.execute("b")

    def test_a_negative_count_is_reported_and_taken_as_0(self):
        self.build("jump", "#include <setjmp.h>\njmp_buf place;\nint main(void) {\n"
                           "  volatile int n = 0;\n  setjmp(place);\n  if (n++ < 3)\n"
                           "    longjmp(place, 1);\n  return 0;\n}\n")
        self.execute("jump")
        self.assertIn("negative", self.capture_plainly(".").stderr)
        self.assertEqual((self.lines()["jump.c", 7], self.lines()["jump.c", 8]), (3, 0))

    def test_debug_info_correlation_is_refused(self):
        flag = "-profile-correlate=debug-info" if CLANG.major >= 18 else "-debug-info-correlate"
        self.build("program", "int main(void) {}\n", "-g", "-Wl,--build-id", "-mllvm", flag)
        self.execute("program")
        self.assertIn("debug-info correlation", self.capture_plainly(".", status=3).stderr)

    def test_a_moved_cmake_project_needs_no_flag(self):
        if not shutil.which("cmake"):
            self.skipTest("cmake is not installed")
        self.write("old/CMakeLists.txt", "project(p C)\nadd_executable(app src/app.c)\n")
        self.write("old/src/app.c",
                   "int main(int n, char **words)\n{\n  if (n > 1)\n    return 1;\n}\n")
        run(["cmake", "-S", "old", "-B", "old/build", f"-DCMAKE_C_COMPILER={CLANG.command[0]}",
             f"-DCMAKE_C_FLAGS={' '.join(llvm_tools.COVERAGE)}"], self.here)
        run(["cmake", "--build", "old/build"], self.here)
        run(["./app"], self.here / "old/build")
        (self.here / "old").rename(self.here / "new")
        self.assertEqual(self.run_covfold("show", "build", cwd="new").stdout,
                         "src/app.c:3: `n > 1` was never true, so line 4 was not run\n")

    def test_one_large_program_is_cut_for_workers_and_for_memory(self):
        places = [(f"{i // PER_FILE}.h", i % PER_FILE + 1) for i in range(FUNCTIONS)]
        for first in range(0, FUNCTIONS, PER_FILE):
            self.write(places[first][0], "".join(
                f"int f{i}(int a) {{ return a && a > 1 ? a || 2 : !a; }}\n"
                for i in range(first, first + PER_FILE)))
        calls = "".join(f"f{i}(1);" for i in range(0, FUNCTIONS, 3))
        self.build("large", "".join(f'#include "{name}"\n' for name, line in places if line == 1)
                   + f"int main(void) {{ {calls} }}\n")
        for runs in 1, 120:  # with many, the profiles are shared out, and not the functions
            while len(list(self.here.glob("*.profraw"))) < runs:
                self.execute("large")
            self.assertEqual(self.lines("-j1", "--exclude=large.c"),
                             {place: runs * (i % 3 == 0) for i, place in enumerate(places)})
            whole = self.capture_plainly("--branch-coverage", "-j1", ".").stdout
            for flags in ["-j4"], ["-j1", "--memory=20"]:
                result = self.capture_plainly("--branch-coverage", "--stats", *flags, ".")
                self.assertTrue(result.stdout == whole, flags)
                self.assertNotRegex(result.stderr, r"Objects or parts +1\n")


if __name__ == "__main__":
    unittest.main()
