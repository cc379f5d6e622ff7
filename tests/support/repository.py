"""Tests in a real git repository, with programs that gcc builds there."""
import os
import shutil
import subprocess
import unittest

from harness import Case


@unittest.skipUnless(shutil.which("git") and shutil.which("g++"), "git or g++ is not installed")
class RepositoryCase(Case):
    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        self.git("checkout", "-qb", "main")

    def git(self, *arguments, cwd="."):
        return subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid",
             "-c", "protocol.file.allow=always", *arguments],
            cwd=self.here / cwd, check=True, text=True, stdout=subprocess.PIPE,
            env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}).stdout

    def commit(self, files):
        for name, text in files.items():
            self.write(name, text)
        self.git("add", "-A", *files)
        self.git("commit", "-qm", "--- a message\n\n@@ like a hunk")

    def build(self, *sources, into="build"):
        """Makes the program `into`/app, in a new directory that git ignores."""
        shutil.rmtree(self.here / into, ignore_errors=True)
        self.write(f"{into}/.gitignore", "*\n")
        compiler = "g++" if any(".cc" in source for source in sources) else "gcc"
        subprocess.run([compiler, "--coverage", "-w", "-o", "app",
                        *(self.here / source for source in sources)],
                       cwd=self.here / into, check=True)

    def run_app(self, *arguments, folder=None, build="build"):
        """Returns its output. With `folder`, the counts go there."""
        prefix = {"GCOV_PREFIX": str(self.here / folder)} if folder else {}
        return subprocess.run([self.here / build / "app", *arguments], text=True,
                              stdout=subprocess.PIPE, env={**os.environ, **prefix}).stdout
