"""--profile, --stats and `covfold profile`."""
import copy
import csv
import gzip
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
import unittest
import zipfile
from collections import Counter
from pathlib import Path

import tracefile
from gcovfile import listing
from harness import COVFOLD, SANITIZED, Case

sys.path.append("/usr/lib/python3/dist-packages")  # Debian's, whichever Python this is
try:
    import openpyxl
except ImportError:
    openpyxl = None

RELEASED = Path(__file__).parents[1] / "data/released/profile-1.json"
CAPTURE = ["capture", "--no-markers", "--profile=run.json"]
UNIT_STEPS = ("read", "parse", "solve", "fold")
AWKWARD = ["=SUM(1,2)", "@x", "<b>&amp;\"'", "</script><!--", "<r><t>rich</t></r>", "a;b,c",
           "caf\u00e9 \U0001f600"]


def spans(profile, step=None):
    return [event for event in profile["traceEvents"]
            if event["ph"] == "X" and step in (None, event["cat"])]


class ProfileCase(Case):
    def objects(self, count, lines=range(1, 11)):
        (self.here / "data").mkdir(exist_ok=True)
        for number in range(count):
            listing(f"/made/{number}.c", lines, number).save(self.here / "data", str(number))

    def load(self):
        return json.loads((self.here / "run.json").read_text())

    def record(self, *arguments, output="out.info", status=0):
        self.run_covfold(*CAPTURE, *arguments, "-o", output, "data", status=status)
        return self.load()

    def view(self, *arguments):
        result = subprocess.run([COVFOLD, "profile", *arguments], cwd=self.here,
                                capture_output=True, text=True)
        if "was built without it" in result.stderr:
            self.skipTest(result.stderr)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout


class Recording(ProfileCase):
    def check_times(self, profile):
        """Spans nest, and each step's total is that of its spans without those within them."""
        own = Counter()
        for lane in range(profile["run"]["workers"] + 1):
            around = []
            for span in sorted((span for span in spans(profile) if span["tid"] == lane),
                               key=lambda span: (span["ts"], span["args"]["depth"])):
                span["end"] = span["ts"] + span["dur"]
                self.assertLessEqual(span["tdur"], span["dur"])
                self.assertLessEqual(span["end"], profile["run"]["wall_us"] + 0.01)
                while len(around) > span["args"]["depth"]:
                    self.assertLessEqual(around.pop()["end"], span["ts"] + 0.01)
                self.assertEqual(len(around), span["args"]["depth"])
                own[span["cat"]] += span["dur"]
                if around:
                    self.assertLessEqual(span["end"], around[-1]["end"] + 0.01)
                    own[around[-1]["cat"]] -= span["dur"]
                around.append(span)
        for step, total in profile["run"]["steps"].items():
            self.assertAlmostEqual(total["wall_us"], own[step], delta=1, msg=step)
        self.assertAlmostEqual(sum(profile["run"]["phases"].values()), own["phase"] + own["serial"]
                               + sum(s["dur"] for s in spans(profile, "write") if s["tid"] == 0),
                               delta=1)
        for unit in spans(profile, "unit"):
            self.assertLessEqual(sum(unit["args"][step] for step in (*UNIT_STEPS, "shared")),
                                 unit["dur"] * 1.0001)

    def test_capture(self):
        self.objects(20)
        sizes = {f"{self.here}/data/{n}.gcno": sum(
            path.stat().st_size for path in (self.here / "data").glob(f"{n}.*")) for n in range(20)}
        for jobs in (1, 3):
            profile = self.record(f"-j{jobs}", output="out.info.gz")
            run, units = profile["run"], spans(profile, "unit")
            self.check_times(profile)
            self.assertEqual((profile["format"], profile["version"]), ("covfold-profile", 1))
            self.assertEqual({str(self.here / unit["name"]): unit["args"]["bytes"]
                              for unit in units}, sizes)
            self.assertEqual([(u["args"]["functions"], u["args"]["lines"]) for u in units],
                             [(1, 10)] * 20)
            self.assertEqual(
                [run[key] for key in ("outcome", "workers", "units", "sources", "functions",
                                      "bytes_read", "errors", "compilers", "host")],
                ["done", jobs, 20, 20, 20, sum(sizes.values()), 0, {"GCC 12": 20}, os.uname()[1]])
            self.assertIn(f"capture --no-markers --profile=run.json -j{jobs}", run["command"])
            self.assertIn(["/made/0.c", 0, 10, 0, 1, 0, 0, 0, 0], profile["sources"])
            self.assertIn(["/made/7.c", 10, 10, 1, 1, 0, 0, 0, 0], profile["sources"])
            self.assertLessEqual({"serial", "scan", *UNIT_STEPS, "locate", "spill", "reduce",
                                  "filter", "compress", "write"},
                                 {span["cat"] for span in spans(profile)})
            self.assertEqual([event["args"]["name"] for event in profile["traceEvents"]
                              if event["name"] == "thread_name"],
                             ["coordinator", "worker 1", "worker 2", "worker 3"][:jobs + 1])
            left = [event["args"]["units"] for event in profile["traceEvents"]
                    if event["name"] == "units left"]
            self.assertEqual((max(left), left[-1]), (20, 0))
            self.assertGreater(run["peak_memory_bytes"], 1 << 20)
            self.assertGreater(sum(run["write_sizes"].values()), 0)

            self.run_covfold("capture", "--no-markers", "-o", "plain.info", "data")
            self.assertEqual(gzip.decompress((self.here / "out.info.gz").read_bytes()),
                             (self.here / "plain.info").read_bytes())

    def test_merge(self):
        text = tracefile.of_lines({"/a.c": {1: 1, 2: 0, 3: 4}})
        self.write("a.info", text)
        self.run_covfold("merge", "--profile=run.json", "-o", "-", "a.info", "a.info")
        profile = self.load()
        self.check_times(profile)
        self.assertEqual([(u["name"], u["args"]["bytes"], u["args"]["lines"])
                          for u in spans(profile, "unit")], [("a.info", len(text), 3)] * 2)

    def test_more_events_than_a_buffer_holds(self):
        self.objects(1500)
        profile = self.record("-j1")
        units = spans(profile, "unit")
        self.assertEqual(len({unit["name"] for unit in units}), 1500)
        self.assertEqual(profile["run"]["lost_events"], 0)
        self.assertLess(len(spans(profile, "fold")), 1500)
        self.assertAlmostEqual(sum(unit["args"]["fold"] for unit in units),
                               profile["run"]["steps"]["fold"]["wall_us"], delta=5)

    def test_failure(self):
        self.objects(3)
        (self.here / "data/1.gcda").write_bytes(b"adcg")
        run = self.record(status=3)["run"]
        self.assertEqual((run["outcome"], run["errors"]), ("bad input", 1))
        self.assertRegex(self.view("run.json"),
                         r"It did not end well: bad input.\nError: data/1.gcda: \w+")

    def test_missed_threshold(self):
        self.write("a.info", tracefile.of_lines({"/a.c": {1: 1, 2: 0}}))
        for limit, status, outcome in (50, 0, "done"), (51, 1, "coverage is below a limit"):
            self.run_covfold("summary", "--profile=run.json", f"--fail-under-lines={limit}",
                             "a.info", status=status)
            self.assertEqual(self.load()["run"]["outcome"].split(":")[0], outcome)

    def test_output_that_cannot_be_opened(self):
        self.objects(1)
        self.write("run.json", "old")
        self.assertIn("no/out.info", self.record(output="no/out.info", status=4)["run"]["outcome"])
        text = self.view("run.json")
        self.assertIn("It read nothing", text)
        self.assertNotIn("bound by CPU", text)

    def test_out_of_memory(self):
        if SANITIZED:
            self.skipTest("the sanitizers take memory of their own")
        self.objects(1, range(1, 1500000))
        self.record("--memory=24", status=4)
        self.assertIn("It was bound by memory: it ran out.", self.view("run.json"))

    def test_interruption(self):
        """The run stalls on a pipe that nobody reads."""
        self.objects(2, range(1, 40000))
        with subprocess.Popen([COVFOLD, *CAPTURE, "-j2", "-o-", "data"], cwd=self.here,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.read(1)
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), -signal.SIGINT)
        profile = self.load()
        self.check_times(profile)
        self.assertEqual((profile["run"]["outcome"], profile["run"]["units"]), ("interrupted", 2))

    def test_unwritable_profile_is_told_first(self):
        self.objects(1)
        result = self.run_covfold("capture", "--profile=no/run.json", "-oa.info", "data", status=4)
        self.assertIn("no/run.json", result.stderr)
        self.assertEqual(os.listdir(self.here), ["data"])

    def test_stats(self):
        self.objects(4)
        text = self.run_covfold("capture", "--no-markers", "--stats", "-oa.info", "data").stderr
        for line in ("Objects or parts +4", "Lines read +40", "  GCC 12 +4", r"  reading +\d.*s"):
            self.assertRegex(text, f"(?m)^{line}$")
        self.assertEqual(sorted(os.listdir(self.here)), ["a.info", "data"])

    @unittest.skipUnless(shutil.which("readelf") and shutil.which("dtrace"),
                         "readelf or SystemTap's headers are not installed")
    def test_probes(self):
        config = Path(COVFOLD).with_name("config.h")
        if config.exists() and "#define HAVE_SYS_SDT_H" not in config.read_text():
            self.skipTest("covfold was built without sys/sdt.h")
        notes = subprocess.check_output(["readelf", "-n", COVFOLD], text=True)
        self.assertEqual(set(re.findall(r"Provider: covfold\s+Name: (\w+)", notes)),
                         {"unit_start", "unit_end", "phase_start", "phase_end", "spill", "steal"})


class SlowOnPurpose(ProfileCase):
    def test_giant_object(self):
        self.objects(6)
        listing("/giant.c", range(1, 700000), 1).save(self.here / "data", "giant")
        self.record("-j2")
        self.assertRegex(self.view("run.json"), r"One file dominates: \S*giant.gcno")

    def test_tight_memory(self):
        self.objects(12, range(1, 40 * 4000, 40))
        profile = self.record("-j4", "--memory=24", "--tempdir=/var/tmp")
        self.assertEqual({span["tid"] for span in spans(profile, "wait")}, {2, 3, 4})
        self.assertIn("It was bound by memory", self.view("run.json"))
        self.assertEqual(self.record("-j4")["run"]["throttled_us"], 0)
        self.assertNotIn("bound by memory", self.view("run.json"))


class Views(ProfileCase):
    """Of a stored profile, with units whose figures are made up here."""

    def made(self, units, name="run.json", **steps):
        """Each unit is (name, milliseconds); it reads for half of that, and shares 1 ms more."""
        profile = json.loads(RELEASED.read_text())
        model, start = spans(profile, "unit")[0], 0
        profile["traceEvents"] = [e for e in profile["traceEvents"] if e.get("cat") != "unit"]
        for path, milliseconds in units:
            unit = copy.deepcopy(model)
            unit.update(name=path, ts=start, dur=1000 * milliseconds + 1000, tdur=500, tid=1)
            unit["args"].update(bytes=1 << 20, functions=2, lines=30, read=500 * milliseconds,
                                parse=0, solve=0, fold=0, shared=1000)
            profile["traceEvents"].append(unit)
            start += unit["dur"]
        profile["run"].update(wall_us=start, phases={"reading": start})
        profile["run"]["steps"] = {step: dict(zip(("wall_us", "cpu_us"), steps.get(step, (0, 0))))
                                   for step in profile["run"]["steps"]}
        self.write(name, json.dumps(profile))
        return profile

    def workbook(self, *names, **options):
        if not openpyxl:
            self.skipTest("openpyxl is not installed")
        self.view("-o", "run.xlsx", *names)
        return openpyxl.load_workbook(self.here / "run.xlsx", **options)

    def test_released_profile_opens(self):
        self.assertRegex(self.view(RELEASED), r"^The run took \S+ ms for 2 units")

    def test_bounds(self):
        for steps, verdict in (
                ({"read": (100, 95), "fold": (100, 95)}, "CPU: the workers were on one 95%"),
                ({"read": (900, 100), "fold": (100, 100)}, "I/O: the workers waited for files 80%"),
                ({"read": (900, 225), "fold": (100, 25)}, "CPU, and the workers had one only 25%")):
            self.made([("a", 1)], **steps)
            self.assertIn(f"It was bound by {verdict}", self.view("run.json"))

    def test_many_spills_for_memory_bind_a_run_however_short_each_is(self):
        profile = self.made([("a", 1)], read=(100, 95), fold=(100, 95))
        profile["run"]["forced_spills"] = 242
        self.write("run.json", json.dumps(profile))
        self.assertRegex(self.view("run.json"), "bound by memory.* spilled 242 times")

    def test_trend_and_slowest(self):
        self.made([(f"u{n}", 10 + n) for n in range(100)])
        text = self.view("run.json")
        self.assertIn("The rate decayed: a worker read 69 MB/s in the first tenth", text)
        self.assertIn("The slowest files:\n  109 ms  u99 (1.0 MB)\n  108 ms  u98", text)
        self.assertNotIn("One file dominates", text)
        self.made([(f"u{n}", 10) for n in range(100)])
        self.assertIn("The rate held", self.view("run.json"))

    def test_csv(self):
        self.made([("a", 4), *((name, 1) for name in AWKWARD)])
        self.view("-o", "run.csv", "run.json")
        rows = list(csv.DictReader((self.here / "run.csv").read_text().splitlines()))
        self.assertEqual([rows[0][key] for key in ("time_ms", "read_ms", "shared_ms", "lines")],
                         ["4.000", "2.000", "1.000", "30"])
        self.assertEqual([row["path"] for row in rows[1:]], ["'=SUM(1,2)", "'@x", *AWKWARD[2:]])

    def test_a_workbook_does_not_decode_a_name(self):
        self.made([("a_x0041_b", 1)])
        self.workbook("run.json")
        with zipfile.ZipFile(self.here / "run.xlsx") as book:
            parts = b"".join(book.read(name) for name in book.namelist())
        self.assertIn(b"a_x005F_x0041_b", parts)
        self.assertNotIn(b"a_x0041_b", parts)

    def test_the_parts_of_a_tracefile_are_one_file(self):
        self.made([("a.info", 4), ("b.info", 5), ("a.info", 3)])
        self.assertIn("files:\n  7.00 ms  a.info (2.0 MB)\n  5.00 ms  b.info (1.0 MB)\n",
                      self.view("run.json"))
        self.view("-o", "run.csv", "run.json")
        rows = csv.DictReader((self.here / "run.csv").read_text().splitlines())
        self.assertEqual([(row["path"], row["lines"]) for row in rows],
                         [("a.info", "60"), ("b.info", "30")])

    def test_stacks(self):
        self.made([("/a/b;c/d\n.gcno", 4)], spill=(7, 7))
        self.view("-o", "run.folded", "run.json")
        self.assertEqual([line for line in (self.here / "run.folded").read_text().splitlines()
                          if line.startswith("reading")],
                         ["reading;(shared);spill 7", "reading;a;b:c;d?.gcno;read 2000",
                          "reading;a;b:c;d?.gcno 2000"])

    def test_page(self):
        self.made([(name, 1) for name in AWKWARD])
        self.view("-o", "run.html", "run.json")
        page = (self.here / "run.html").read_text()
        self.assertEqual((page.count("</script>"), page.count("<!--")), (2, 0))
        self.assertNotRegex(page, r"https?:|\b(src|href)=")
        data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])
        self.assertEqual([span[5] for span in data[0]["spans"] if span[1] == "unit"], AWKWARD)
        rate = data[0]["rate"]
        self.assertAlmostEqual(sum(value for _, value in rate) * data[0]["wall"] / len(rate) / 1e6,
                               len(AWKWARD) << 20, delta=100)

    def test_workbook(self):
        self.made([("a", 2), ("b", 40)], "one.json")
        self.made([("c", 6)], "two.json")
        book = self.workbook("one.json", "two.json", data_only=True)
        self.assertEqual(book.sheetnames, ["Summary", "Files", "Workers", "Sources", "Over time"])
        summary = {row[0]: row[1:] for row in book["Summary"].values}
        self.assertEqual((summary["Run"], summary["Wall time (s)"]),
                         (("one.json", "two.json"), (0.044, 0.007)))
        files = book["Files"]
        self.assertEqual([(row[0], row[1], row[4]) for row in list(files.values)[3:]],
                         [("Run", "File", "Time (ms)"), ("one.json", "b", 40),
                          ("two.json", "c", 6), ("one.json", "a", 2)])
        self.assertEqual((files["E1"].value, files["E2"].value), (48, 16))
        self.assertAlmostEqual(files["E3"].value, statistics.pstdev([2, 40, 6]))
        self.assertEqual((files.freeze_panes, files.auto_filter.ref), ("C5", "A4:O7"))
        self.assertEqual([(rule.formula[0], rule.dxf.fill.bgColor.rgb)
                          for rule in files.conditional_formatting["E5:E7"]],
                         [("(E5-E$2)>MAX(0.15*E$2,2*E$3)", "FFFFC7CE"),
                          ("(E5-E$2)>MAX(0.15*E$2,1.5*E$3)", "FFFFEB9C"),
                          ("-(E5-E$2)>MAX(0.15*E$2,2*E$3)", "FFC6EFCE")])
        self.assertEqual(list(book["Workers"].values)[1][:3], ("one.json", 1, 2))
        self.assertEqual(list(book["Sources"].values)[2][:5], ("one.json", "/made/1.c", 10, 10, 1))
        self.assertEqual([len(chart.series) for chart in book["Over time"]._charts], [2, 2])

    def test_names_in_a_workbook(self):
        self.made([(name, 9 - n) for n, name in enumerate([*AWKWARD, "a\x01b"])], "=run.json")
        book = self.workbook("=run.json")
        self.assertEqual([row[1] for row in list(book["Files"].values)[4:]],
                         [*AWKWARD, r"a\x01b"])
        formulas = [cell.value for sheet in book for row in sheet for cell in row
                    if cell.data_type == "f"]
        self.assertEqual({formula.split("(")[0] for formula in formulas},
                         {"=SUM", "=AVERAGE", "=STDEVP"})
        self.assertNotIn("=SUM(1,2)", formulas)

    @unittest.skipIf(SANITIZED, "a million rows take too long under the sanitizers")
    def test_more_rows_than_a_sheet_holds(self):
        profile = self.made([("a", 1)])
        profile["sources"] = [[f"{n}", *[0] * 8] for n in range(1 << 18)]
        self.write("run.json", json.dumps(profile))
        book = self.workbook(*["run.json"] * 4, read_only=True)
        self.assertEqual([row[1] for row in book["Sources 2"].values], ["Source", "262143"])
        book.close()

    def test_damage(self):
        def changed(change):
            profile = json.loads(RELEASED.read_text())
            change(profile)
            return json.dumps(profile)

        self.view(RELEASED)
        for text, cause in (
                (RELEASED.read_text()[:900], r":\d+: the profile is not whole JSON"),
                ("", "not whole JSON"),
                ("[" * 100000, "not whole JSON"),
                ("[]", "not a profile that covfold wrote"),
                (changed(lambda p: p.update(version=2)), "unknown version"),
                (changed(lambda p: p.pop("run")), "'run'"),
                (changed(lambda p: p["run"].update(workers=1e12)), "workers"),
                (changed(lambda p: spans(p)[0].update(tid=99)), "traceEvents.*'tid'"),
                (changed(lambda p: spans(p)[0].update(dur=-1)), "traceEvents.*'dur'"),
                (changed(lambda p: spans(p, "unit")[0]["args"].pop("bytes")), "'bytes'"),
                (changed(lambda p: p["sources"].append(["a"])), "sources")):
            self.write("bad.json", text)
            self.write("old.csv", "old")
            result = self.run_covfold("profile", "-o", "old.csv", "bad.json", status=3)
            self.assertRegex(result.stderr, f"bad.json.*{cause}")
            self.assertEqual((self.here / "old.csv").read_text(), "old")
        self.assertIn(".xlsx", self.run_covfold("profile", "-oa.pdf", RELEASED, status=2).stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
