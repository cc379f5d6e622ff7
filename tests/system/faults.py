"""The real program under kills and failing calls, which tests/support/saboteur.c brings about."""
import errno
import gzip
import json
import os
import re
import random
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import tracefile
from gcovfile import listing
from harness import COVFOLD, Case

EVERY_CALL = "open pread pwrite close send recv"
OBJECTS = 12
# Sparse lines fill a table quickly, so the workers spill within this budget.
CAPTURE = ["capture", "--no-markers", "--no-function-coverage", "--memory=32", "data"]
MERGE = ["merge", "--memory=32", "whole.info"]
LINES = range(1, 40 * 6000, 40)


def setUpModule():
    global SABOTEUR
    if not shutil.which("gcc"):
        raise unittest.SkipTest("gcc is not installed")
    if Path(COVFOLD).read_bytes()[4] == 1:
        raise unittest.SkipTest("the saboteur does not know the calls of a 32-bit program")
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    SABOTEUR = Path(scratch.name) / "saboteur.so"
    subprocess.run(["gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", SABOTEUR,
                    Path(__file__).parents[1] / "support/saboteur.c", "-ldl"], check=True)


class Faults(Case):
    def setUp(self):
        super().setUp()
        for name in ("data/deeper", "out", "spill"):
            (self.here / name).mkdir(parents=True)
        for number in range(OBJECTS):
            made = listing(f"/made/{number:02}.c", LINES, number + 1)
            made.save(self.here / ("data/deeper" if number % 2 else "data"), f"{number:02}")
        self.sources = {f"/made/{n:02}.c": dict.fromkeys(LINES, n + 1) for n in range(OBJECTS)}
        self.expected = tracefile.of_lines(self.sources)
        (self.here / "whole.info").write_text(self.expected)

    def run_with(self, command, calls, first=0, last=None, output="out/new.info", jobs=2, **faults):
        """Whatever happens, no process and no temporary file may be left."""
        counter = self.here / "counter"
        counter.write_bytes(bytes(8))
        self.output = self.here / output
        self.output.write_text("old")
        faults.update(calls=calls, first=first, last=last or first, counter=counter)
        crashes = self.here / "crashes"
        crashes.write_text("")
        environment = {
            **os.environ, "LD_PRELOAD": SABOTEUR, "COVFOLD_CRASH_LOG": crashes,
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            **{f"FAULT_{name.upper()}": str(value) for name, value in faults.items()}}
        # The pipes end only when every process that holds them has.
        result = subprocess.run(
            [COVFOLD, *command, f"-j{jobs}", "--tempdir=spill", "-o", output], cwd=self.here,
            env=environment, capture_output=True, text=True, timeout=120)
        for line in crashes.read_text().splitlines():
            self.assertTrue(line.endswith(f"signal {faults.get('signal')}"), line + result.stderr)
        self.calls = int.from_bytes(counter.read_bytes(), "little")
        self.assertGreaterEqual(self.calls, min(first, 1))
        self.assertEqual(os.listdir(self.here / "spill"), [])
        self.assertEqual(os.listdir(self.here / "out"), [self.output.name])
        return result

    def assert_complete(self, result):
        self.assertEqual(result.returncode, 0, result.stderr)
        data = self.output.read_bytes()
        text = gzip.decompress(data) if self.output.suffix == ".gz" else data
        self.assertTrue(text.decode() == self.expected, "the output differs")

    def assert_failed(self, result, status, message):
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertRegex(result.stderr, message)
        self.assertEqual(self.output.read_text(), "old")

    def moments(self, command, calls, count, **faults):
        """Seeded numbers of calls, one from each stretch of an undisturbed run."""
        self.assert_complete(self.run_with(command, calls, **faults))
        generator, total = random.Random(5), self.calls
        return sorted({1 + int((i + generator.random()) * total / count) for i in range(count)})

    def phases_killed_in(self, command, output):
        phases = set()
        # Calls on the output are few beside the others, so they are chosen apart.
        for calls, count, path in [(EVERY_CALL, 24, ""), ("send recv", 12, ""),
                                   ("pwrite", 16, "/spill/"), ("pwrite", 2, "/out/")]:
            faults = dict(output=output, workers=1, path=path)
            for moment in self.moments(command, calls, count, **faults):
                result = self.run_with(command, calls, moment, signal=9, **faults)
                self.assert_complete(result)
                phases.update(line.split()[-1] for line in result.stderr.splitlines()
                              if "was killed by signal 9" in line)
        return phases

    def test_a_worker_of_a_capture_is_killed_at_any_moment(self):
        self.assertGreaterEqual(self.phases_killed_in(CAPTURE, "out/new.info"),
                                {"scanning", "reading", "merging", "writing"})

    def test_a_worker_of_a_merge_is_killed_at_any_moment(self):
        (self.here / "whole.info").write_text(self.expected + "\n" * (1 << 21))  # to be cut up
        self.assertGreaterEqual(self.phases_killed_in(MERGE, "out/new.info.gz"),
                                {"surveying", "reading", "merging", "compressing", "writing"})

    def test_a_crash_is_a_warning(self):
        result = self.run_with(CAPTURE, "open", 1, path="07.gcda", signal=int(signal.SIGABRT))
        self.assert_complete(result)
        self.assertIn("warning: 1 worker died, and its work was done again", result.stderr)

    def test_the_profile_counts_redone_work_once(self):
        command = [*CAPTURE, "--profile=run.json"]
        self.assert_complete(self.run_with(command, "open", 1, path="07.gcda", signal=9))
        run = json.loads((self.here / "run.json").read_text())["run"]
        self.assertEqual((run["units"], run["workers_died"], run["units_unfinished"]),
                         (OBJECTS, 1, 0))
        self.assertGreaterEqual(run["units_redone"], 1)

        self.run_with(command, "open", 1, 99, path="07.gcda", signal=9)
        text = self.run_covfold("profile", "run.json").stdout
        self.assertEqual(len(re.findall(r"Worker \d+ died: .*signal 9", text)), 2)
        self.assertIn("did not finish data/deeper/07.gcno", text)

    def test_a_unit_that_kills_two_workers_is_named(self):
        result = self.run_with(CAPTURE, "open", 1, 99, path="07.gcda", signal=9)
        self.assert_failed(result, 4, "error: two workers died reading data/deeper/07.gcno")
        self.assertEqual(self.calls, 2)

    def test_a_source_that_kills_two_workers_is_named(self):
        command = [word for word in CAPTURE if word != "--no-markers"]
        result = self.run_with(command, "open", 1, 99, path="/made/03.c", signal=9)
        self.assert_failed(result, 4, "error: two workers died merging /made/03.c")

    def test_workers_that_all_die_end_the_run(self):
        result = self.run_with(CAPTURE, "recv", 1, 10**9, workers=1, signal=9)
        self.assert_failed(result, 4, "error: workers keep dying")

    def test_the_coordinator_is_signalled_at_any_moment(self):
        for jobs in (1, 2):
            for moment in self.moments(CAPTURE, "pwrite", 4, jobs=jobs):
                for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
                    result = self.run_with(CAPTURE, "pwrite", moment, jobs=jobs, leader=1,
                                           signal=int(number))
                    if self.calls >= moment:
                        self.assert_failed(result, -number, "^$")

    def test_a_signal_ends_work_that_never_checks_for_it(self):
        """With no O_TMPFILE the new output has a name, which must be removed too."""
        for jobs, call, path in (1, "open", "03.gcno"), (2, "pread", "/spill/covfold"):
            result = self.run_with(CAPTURE, call, 1, path=path, jobs=jobs, leader=1, hang=1,
                                   no_tmpfile=1, signal=int(signal.SIGTERM))
            self.assert_failed(result, -signal.SIGTERM, "^$")

    def test_a_system_without_memfd_create(self):
        self.assert_complete(self.run_with(CAPTURE, "memfd_create", 1, errno=errno.ENOSYS))

    def test_a_full_disk_leaves_the_old_output(self):
        for command in (CAPTURE, MERGE):
            for path, name in [("/spill/", "a temporary file in spill"), ("/out/", "out/new.info")]:
                for moment in self.moments(command, "pwrite", 6, path=path):
                    result = self.run_with(command, "pwrite", moment, path=path, errno=errno.ENOSPC)
                    if self.calls >= moment:
                        self.assert_failed(result, 4, f"error: cannot write {name}: No space")

    def test_a_failing_close_read_or_rename_leaves_the_old_output(self):
        for call, path, message in [("close", "/spill/", "write a temporary file in spill"),
                                    ("pread", "/spill/", "read a temporary file in spill"),
                                    ("close", "/out/", "write out/new.info"),
                                    ("rename", "new.info", "write out/new.info")]:
            for jobs in (1, 2):
                result = self.run_with(CAPTURE, call, 1, path=path, jobs=jobs, errno=errno.EIO)
                self.assert_failed(result, 4, f"error: cannot {message}: (Input/output|I/O) error")

    def test_a_profile_tells_of_a_failed_rename(self):
        self.run_with([*CAPTURE, "--profile=run.json"], "rename", 1, path="new.info",
                      errno=errno.EIO)
        self.assertIn('"outcome":"cannot write out/new.info', (self.here / "run.json").read_text())

    def test_no_read_error_of_an_input_is_dropped(self):
        """The tracefile is cut into parts, whose test names come from the survey."""
        self.expected = self.expected.replace("TN:", "TN:one")
        (self.here / "whole.info").write_text(
            ("TN:one\n" + self.expected.replace("TN:one\n", "")) + "#\n" * (4 << 20))
        for command, path in (MERGE, "whole.info"), ([*CAPTURE, "--test-name=one"], "data/"):
            for moment in self.moments(command, "open read pread", 25, path=path):
                result = self.run_with(command, "open read pread", moment, path=path,
                                       errno=errno.EIO)
                if result.returncode == 0:  # the call was only a hint to the kernel
                    self.assert_complete(result)
                else:
                    self.assert_failed(result, 3, f"{path}.*(Input/output|I/O) error")

    def test_a_failing_fork_leaves_fewer_workers(self):
        for first in (1, 2):
            result = self.run_with(CAPTURE, "fork", first, 10**9, errno=errno.EAGAIN)
            self.assert_complete(result)
            self.assertIn("cannot start a worker: Resource temporarily", result.stderr)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        with subprocess.Popen([COVFOLD, *CAPTURE, "-j2"], cwd=self.here, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            self.assertEqual(process.stdout.read(3), b"TN:")
            process.stdout.close()
            self.assertEqual(process.stderr.read(), b"")
        self.assertEqual(process.returncode, -signal.SIGPIPE)

    def test_an_input_that_vanishes_is_an_error(self):
        for name in ("data/04.gcda", "data/04.gcno"):
            result = self.run_with(CAPTURE, "open", 1, path=name, move=name, onto="gone")
            self.assert_failed(result, 3, f"error: {name}: No such file")
            (self.here / "gone").rename(self.here / name)

    def test_an_object_that_changes_is_an_error(self):
        listing("/made/04.c", LINES, 1000).save(self.here, "newer")
        os.utime(self.here / "newer.gcda", (1, 1))
        result = self.run_with([*CAPTURE, "--keep-going"], "open", 1, path="04.gcno",
                               move="newer.gcda", onto="data/04.gcda")
        self.assertEqual(result.returncode, 3)
        self.assertIn("error: data/04.gcda: the file changed during the run", result.stderr)
        self.assertIn("inputs: 11 paired, 1 changed", result.stderr)
        del self.sources["/made/04.c"]
        self.assertTrue(self.output.read_text() == tracefile.of_lines(self.sources))

    def test_a_tracefile_that_changes_into_another_sound_one_is_an_error(self):
        for jobs in (1, 2):
            (self.here / "whole.info").write_text(self.expected)
            (self.here / "less.info").write_text(tracefile.of_lines({"a.c": {1: 1}}))
            result = self.run_with(MERGE, "open", 1, path="whole.info", jobs=jobs,
                                   move="less.info", onto="whole.info")
            self.assert_failed(result, 3, "error: whole.info: the file changed during the run")


if __name__ == "__main__":
    unittest.main()
