"""--memory: the same bytes within any budget that is large enough, and a clear error below."""
import gzip
import os
import re
import resource
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import tracefile
from gcovfile import listing
from harness import COVFOLD, SANITIZED, Case

CAPTURE = ["capture", "--no-markers", "--no-function-coverage"]


def resident_megabytes(pid):
    """Of a process and its children, with the pages that they share counted once."""
    try:
        text = Path(f"/proc/{pid}/smaps_rollup").read_text()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, re.findall(r"^Pss: *(\d+)", text, re.MULTILINE))) / 1024
    return own + sum(map(resident_megabytes, children))


class Memory(Case):
    def covfold(self, *arguments, status=0, **options):
        """Returns what it printed, and leaves the most memory seen in self.peak."""
        self.peak = 0
        with tempfile.TemporaryFile("w+") as messages:
            process = subprocess.Popen([COVFOLD, *arguments], cwd=self.here, stdout=messages,
                                       stderr=messages, **options)
            while process.poll() is None:
                self.peak = max(self.peak, resident_megabytes(process.pid))
                time.sleep(0.001)
            messages.seek(0)
            text = messages.read()
        self.assertEqual(process.returncode, status, text)
        return text

    def check(self, budget, *arguments, expected, output="out.info"):
        for _ in range(3):  # on a busy machine, a short run can end before the first sample
            text = self.covfold(*arguments, f"--memory={budget}", "--tempdir=/var/tmp",
                                "-o", output)
            if self.peak > 0:
                break
        data = (self.here / output).read_bytes()
        self.assertTrue((gzip.decompress(data) if output.endswith(".gz") else data)
                        == expected.encode(), "the output differs")
        self.assertGreater(self.peak, 0, "the memory of the run could not be measured")
        if not SANITIZED:  # whose own memory is beyond any budget
            self.assertLessEqual(self.peak, budget)
        return text

    def needed(self, name, *arguments):
        """The budget that the error asks for, which names `name`."""
        (self.here / "out.info").write_text("old")
        text = self.covfold(*arguments, "--memory=24", "--tempdir=/var/tmp", "-oout.info", status=4)
        self.assertEqual((self.here / "out.info").read_text(), "old")
        match = re.search(rf"error: \w+ {name} needs a memory budget of about (\d+) MB, "
                          "and --memory allows 24 MB", text)
        self.assertTrue(match, text)
        return int(match[1])

    def sparse_objects(self, count):
        """Each takes over 1 MB in a table. Returns their tracefile."""
        lines = range(1, 40 * 4000, 40)
        for number in range(count):
            listing(f"/{number}.c", lines, number).save(self.here, str(number))
        return tracefile.of_lines({f"/{n}.c": dict.fromkeys(lines, n) for n in range(count)})

    def test_a_capture_spills_at_its_share(self):
        expected = self.sparse_objects(100)
        self.check(8, *CAPTURE, "-j1", ".", expected=expected)
        self.assertNotIn("warning", self.check(32, *CAPTURE, "-j2", ".", expected=expected))

    def test_a_merge_spills_within_one_input(self):
        expected = self.sparse_objects(100)
        (self.here / "in.info.gz").write_bytes(gzip.compress(expected.encode(), 1))
        for budget, jobs in [(12, "-j1"), (32, "-j2")]:
            self.check(budget, "merge", jobs, "in.info.gz", expected=expected)

    def test_more_sources_than_a_list_of_them_would_fit(self):
        names = [f"/a/rather/long/way/down/to/source/number/{n}.c" for n in range(150_000)]
        for name in ("first", "second"):
            (self.here / name).write_text(tracefile.of_lines(dict.fromkeys(names, {7: 2})))
        expected = tracefile.of_lines(dict.fromkeys(names, {7: 4}))
        self.check(10, "merge", "-j1", "first", "second", expected=expected)
        self.check(32, "merge", "-j2", "first", "second", expected=expected, output="out.info.gz")
        text = self.covfold("list", "--memory=10", "--tempdir=/var/tmp", "-j1", "first", status=4)
        self.assertRegex(text, r"keeping track of all the files needs a memory budget of about")

    def test_a_small_budget_lowers_the_worker_count(self):
        text = self.check(44, *CAPTURE, "-j56", ".", expected=self.sparse_objects(8))
        self.assertIn("the memory budget of 44 MB (--memory) allows only 3 workers", text)

    def giant_object(self):
        lines = range(1, 400_000)
        expected = self.sparse_objects(6)
        listing("/giant.c", lines, 3).save(self.here, "giant")
        return expected + tracefile.of_lines({"/giant.c": dict.fromkeys(lines, 3)})

    def test_a_unit_larger_than_a_share_runs_with_fewer_others(self):
        # Its file, lines and records take over 30 MB, and each of eight workers gets 11.
        text = self.check(128, *CAPTURE, "-j8", ".", expected=self.giant_object())
        self.assertNotIn("warning", text)

    def test_a_unit_that_cannot_fit_is_named_with_a_budget_that_does(self):
        expected = self.giant_object()
        for jobs in ("-j1", "-j2"):
            budget = self.needed(r"\./giant\.gcno", *CAPTURE, jobs, ".")
            self.check(budget, *CAPTURE, jobs, ".", expected=expected)

    def test_so_is_a_section(self):
        expected = tracefile.of_lines({"/giant.c": dict.fromkeys(range(1, 1_500_000), 1)})
        (self.here / "giant.info").write_text(expected)
        budget = self.needed("giant.info", "merge", "-j2", "giant.info")
        self.check(budget, "merge", "-j4", "giant.info", expected=expected)

    def test_so_is_a_source_that_only_all_its_tests_make_large(self):
        one = tracefile.of_lines({"/shared.h": dict.fromkeys(range(1, 40 * 1500, 40), 1)})
        expected = "".join(one.replace("TN:", f"TN:t{n:03}") for n in range(100))
        (self.here / "tests.info").write_bytes(gzip.compress(expected.encode(), 1))
        budget = self.needed("/shared.h", "merge", "-j1", "tests.info")
        self.check(budget, "merge", "-j8", "tests.info", expected=expected)

    def test_temporary_files_in_memory_count(self):
        if subprocess.getoutput("stat -fc%T /dev/shm") != "tmpfs":
            self.skipTest("/dev/shm is not a tmpfs")
        # 6 MB, and more as spills
        (self.here / "in.info").write_bytes(gzip.compress(self.sparse_objects(100).encode(), 1))
        command = ["merge", "-j1", "--tempdir=/dev/shm", "-oout.info", "in.info"]
        self.assertRegex(self.covfold(*command, "--memory=20", status=4),
                         "/dev/shm is held in memory, .* 10 MB; name a directory on a disk")
        self.covfold(*command, "--memory=64")

    @unittest.skipIf(SANITIZED, "AddressSanitizer cannot run under ulimit -v")
    def test_the_default_keeps_within_ulimit(self):
        expected = self.sparse_objects(100)
        text = self.covfold(
            *CAPTURE, "-vj2", "--tempdir=/var/tmp", "-oout.info", ".",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (48 << 20, 48 << 20)))
        self.assertRegex(text, r"resources: 2 workers, [34]\d MB of memory \(ulimit\)")
        self.assertTrue((self.here / "out.info").read_text() == expected)

    def test_the_default_worker_count_follows_affinity(self):
        self.sparse_objects(1)
        one = {min(os.sched_getaffinity(0))}
        self.assertIn("resources: 1 worker,", self.covfold(
            *CAPTURE, "-v", "-oout.info", ".", preexec_fn=lambda: os.sched_setaffinity(0, one)))

    def test_values_of_the_option(self):
        self.sparse_objects(1)
        for value, shown in [("64", "64 MB"), ("2g", "2048 MB"), ("100MB", "100 MB")]:
            self.assertIn(f"{shown} of memory (--memory)",
                          self.covfold(*CAPTURE, "-v", "-oout.info", "--memory", value, "."))
        for value in ("-1", "1.5G", "much", "", "99999999999999999999"):
            self.assertIn("needs a number of megabytes",
                          self.covfold(*CAPTURE, f"--memory={value}", ".", status=2))
        self.assertIn("--memory 3 is too small",
                      self.covfold(*CAPTURE, "--memory=3", ".", status=2))


if __name__ == "__main__":
    unittest.main()
