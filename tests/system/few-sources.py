"""Questions about a few sources, and the index that spares them the other objects."""
import os
import subprocess
import time
import unittest
from unittest import mock

from harness import COVFOLD
from repository import RepositoryCase

SOURCES = {
    "lib/shared.h": "static inline int pick(int x)\n{\n\tif (x)\n\t\treturn 1;\n\treturn 2;\n}\n",
    "lib/one.c": '#include "shared.h"\nint one(void) { return pick(1); }\n',
    "lib/two.c": "int two(void) { return 2; }\nint idle(void) { return 0; }\n",
    "main.c": "int one(void), two(void);\nint main(void) { return one() + two() - 3; }\n"
              "int spare(void) { return 0; }\n",
}
SHARED = "lib/shared.h:5: line 5 was not run"


class FewSources(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.cache = self.here / ".git/cache/covfold"
        patch = mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.cache.parent))
        patch.start()
        self.addCleanup(patch.stop)
        self.commit(SOURCES)
        self.write("build/.gitignore", "*\n")
        self.make("lib/one.c", "lib/two.c", "main.c")

    def make(self, *sources):
        """Compiles those, and runs the program from zero."""
        subprocess.run(f"gcc --coverage -c {' '.join(f'../{name}' for name in sources)} && "
                       "rm -f *.gcda && gcc --coverage -o app *.o && ./app",
                       shell=True, check=True, cwd=self.here / "build")
        time.sleep(0.05)  # the index passes over a file that may still change within its time stamp

    def lines(self, *arguments):
        """The lines that `show` prints, but for branches; they must not depend on the index."""
        outputs = [self.run_covfold("show", "--no-branch-coverage", *more, "build", *arguments)
                   for more in ([], [], ["--no-cache"])]
        self.assertEqual(len({(each.stdout, each.stderr) for each in outputs}), 1)
        return outputs[0].stdout.splitlines()

    def objects_read(self, *arguments):
        self.run_covfold(*arguments)
        self.run_covfold(*arguments, "--profile=.git/run.json")
        self.run_covfold("profile", "-o.git/run.csv", ".git/run.json")
        rows = (self.here / ".git/run.csv").read_text()
        return [name for name in ("main", "one", "two") if f"/{name}.gcno" in rows]

    def test_files_and_directories(self):
        everything = self.lines()
        self.assertEqual(len(everything), 3)
        self.assertEqual(self.lines("lib/shared.h"), [SHARED])
        self.assertEqual(self.lines("lib"), everything[:2])
        self.assertEqual(self.lines(str(self.here / "main.c"), "./lib/../lib/two.c"),
                         [everything[1], everything[2]])
        self.run_covfold("capture", "--project", "-oall.info", "build")
        self.assertIn("3 of 4 lines",
                      self.run_covfold("summary", "all.info", "lib/shared.h").stdout)

    def test_a_source_with_no_data_is_named(self):
        self.write("lib/unbuilt.c", "int x;\n")
        self.assertIn("none of the sources that were named",
                      self.run_covfold("show", "build", "lib/unbuilt.c", status=3).stderr)
        self.assertIn("lib/unbuilt.c",
                      self.run_covfold("show", "build", "lib/unbuilt.c", "main.c").stderr)

    def test_only_the_objects_that_name_it_are_read(self):
        self.assertEqual(self.objects_read("show", "build", "lib/shared.h"), ["one"])
        self.assertEqual(self.objects_read("show", "--no-cache", "build", "lib/shared.h"),
                         ["main", "one", "two"])

    def test_so_it_is_with_a_diff_unless_a_rule_needs_all(self):
        self.write("lib/two.c", SOURCES["lib/two.c"] + "int more(void) { return 0; }\n")
        self.make("lib/two.c")
        self.assertEqual(self.lines("--since=HEAD"),
                         ["lib/two.c:3: more was never called (1 line)"])
        self.assertEqual(self.objects_read("show", "--since=HEAD", "build"), ["two"])
        gate = ["gate", "--since=HEAD", "--fail-under-changed=0", "build"]
        self.assertEqual(self.objects_read(*gate), ["two"])
        self.assertEqual(self.objects_read(*gate, "--fail-under-lines=1"), ["main", "one", "two"])

    def test_rebuilt_added_and_removed_objects(self):
        user = ('#include "shared.h"\n'
                '__attribute__((constructor)) static void f(void) { pick(0); }\n')
        self.assertEqual(self.lines("lib/shared.h"), [SHARED])
        self.write("lib/two.c", SOURCES["lib/two.c"] + user)
        self.make("lib/two.c")
        self.assertEqual(self.lines("lib/shared.h"), [])
        self.write("lib/two.c", SOURCES["lib/two.c"])
        self.make("lib/two.c")
        self.assertEqual(self.lines("lib/shared.h"), [SHARED])
        self.write("lib/three.c", user)
        self.make("lib/three.c")
        self.assertEqual(self.lines("lib/shared.h"), [])
        for path in self.here.glob("build/three.*"):
            path.unlink()
        self.assertEqual(self.lines("lib/shared.h"), [SHARED])

    def test_a_damaged_or_foreign_index(self):
        self.lines("lib/shared.h")
        [index] = self.cache.iterdir()
        sound = index.read_bytes()
        damaged = [b"", b"no index at all", sound[:len(sound) // 2], sound + b"more",
                   sound.replace(b"shared.h", b"shaded.h")]
        damaged += [sound[:at] + b"\xff" + sound[at + 1:] for at in range(0, len(sound), 23)]
        for data in damaged:
            index.write_bytes(data)
            self.assertEqual(self.run_covfold("show", "--no-branch-coverage", "build",
                                              "lib/shared.h").stdout, SHARED + "\n")

    def test_no_writable_cache(self):
        self.write(".git/cache", "a file where the directory would be")
        self.assertEqual(self.lines("lib/shared.h"), [SHARED])

    def test_runs_at_once(self):
        runs = [subprocess.Popen([COVFOLD, "show", "-q", "--no-branch-coverage", "build",
                                  "lib/shared.h"], cwd=self.here, stdout=subprocess.PIPE, text=True)
                for _ in range(8)]
        self.assertEqual({run.communicate()[0] for run in runs}, {SHARED + "\n"})
        self.assertEqual(len(list(self.cache.iterdir())), 1)

    def test_the_cache_is_bounded(self):
        self.cache.mkdir(parents=True)
        (self.cache / "not ours").touch()
        for number in range(100):
            (self.cache / f"names-{number:016x}").touch()
            os.utime(self.cache / f"names-{number:016x}", (number, number))
        self.lines("lib/shared.h")
        names = {path.name for path in self.cache.iterdir()}
        self.assertEqual(len(names), 1 + 64)
        self.assertLessEqual({"not ours", f"names-{99:016x}"}, names)


if __name__ == "__main__":
    unittest.main()
