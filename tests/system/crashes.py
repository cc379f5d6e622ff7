"""The test runner fails a test in which covfold crashed, even if the test itself saw nothing."""
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from gcovfile import listing
from harness import COVFOLD, Case

RUN_TEST = Path(__file__).resolve().parents[1] / "support/run-test"


def careless_test(victim, number):
    """Signals a process of a run that is blocked on its output, and checks nothing."""
    with subprocess.Popen([COVFOLD, "capture", "-q", "-q", "--no-markers", "-j2", "-o-", "."],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.read(1)
        worker = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[0]
        os.kill(int(worker) if victim == "worker" else process.pid, number)
        while victim == "worker" and ") Z" not in Path(f"/proc/{worker}/stat").read_text():
            time.sleep(0.01)
        process.stdout.read()


class Crashes(Case):
    def run_careless_test(self, victim, number):
        listing("/a.c", range(1, 40000), 1).save(self.here, "a")
        result = subprocess.run(
            ["sh", RUN_TEST, sys.executable, "-B", Path(__file__).resolve(), victim, str(number)],
            cwd=self.here, capture_output=True, text=True,
            env={**os.environ, "PYTHONPATH": RUN_TEST.parent})
        self.assertEqual(result.stderr, "")
        return result.returncode, result.stdout

    def test_a_killed_worker_fails_the_test(self):
        self.assertEqual(self.run_careless_test("worker", 9), (
            1, "FAILED: covfold crashed during the test:\na worker was killed by signal 9\n"))

    def test_an_abort_fails_the_test(self):
        for victim in ("worker", "coordinator"):
            status, text = self.run_careless_test(victim, int(signal.SIGABRT))
            self.assertEqual(status, 1)
            self.assertIn("a process crashed with signal 6", text)

    def test_an_interruption_is_no_crash(self):
        self.assertEqual(self.run_careless_test("coordinator", int(signal.SIGTERM)), (0, ""))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        careless_test(sys.argv[1], int(sys.argv[2]))
    else:
        unittest.main()
