"""What the tests written in Python share."""
import itertools
import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

COVFOLD = os.environ["COVFOLD"]
FIXTURES = sorted(Path(os.environ["FIXTURES"]).glob("*/O?"))
# AddressSanitizer maps terabytes, so it cannot run under a limit on address space.
SANITIZED = b"__asan_init" in Path(COVFOLD).read_bytes()

# A shell ignores SIGINT in what it starts in the background, and covfold would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def limit_resources():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))


def new_directory():
    """Its name has no random letters, which a pattern could match."""
    for number in itertools.count(os.getpid()):
        path = Path(tempfile.gettempdir()).resolve() / f"covfold-{number}"
        try:
            path.mkdir(0o700)
        except FileExistsError:
            continue
        return path


class Case(unittest.TestCase):
    def setUp(self):
        self.here = new_directory()
        self.addCleanup(shutil.rmtree, self.here)

    def run_covfold(self, *arguments, status=0, stdin=None, cwd="."):
        result = subprocess.run([COVFOLD, *arguments], cwd=self.here / cwd, capture_output=True,
                                input=stdin, text=True, errors="surrogateescape")
        return self.expect(result, status)

    def expect(self, result, status):
        if lacking := re.search(r"this covfold was built without .*", result.stderr):
            self.skipTest(lacking[0])
        self.assertEqual(result.returncode, status, result.stdout[:2000] + result.stderr)
        return result

    def write(self, name, text):
        (self.here / name).parent.mkdir(parents=True, exist_ok=True)
        (self.here / name).write_text(text, errors="surrogateescape")

    def capture(self, *arguments, status=0):
        """In the full dialect, with the names and end lines in the notes as they are."""
        return self.capture_plainly("--no-markers", "--dialect=full", "-b.", "--root=.",
                                    "--derive-end-lines=never", *arguments, status=status)

    def capture_plainly(self, *arguments, status=0):
        """Runs in the test's directory, with little memory and a small stack."""
        result = subprocess.run([COVFOLD, "capture", *arguments], cwd=self.here, text=True,
                                capture_output=True, preexec_fn=limit_resources)
        return self.expect(result, status)
