"""LLVM's source-based coverage, on the fixtures in tests/data/llvm, which need no compiler.

Each fixture's `expected` is from llvm-cov. `first` ran twice and `second` once, and each raw file
has a profile of its program and one of the library.
"""
import json
import shutil
import struct
import unittest
from collections import Counter
from pathlib import Path

import llvm_tools
import tracefile
from harness import FIXTURES, Case

DATA = FIXTURES[0].parents[2] / "llvm"
EVERYTHING = ["--branch-coverage", "--mcdc-coverage", "--root=."]


class WithFixture(Case):
    def setUp(self):
        super().setUp()
        self.use("clang-19")
        self.capture_plainly("--initial", "first.elf")  # skips the test if it has no libelf

    def use(self, name):
        shutil.copytree(llvm_tools.PROGRAMS / "llvm", self.here, dirs_exist_ok=True)
        shutil.copytree(DATA / name, self.here, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for file in [self.here, *self.here.iterdir()]:
            file.chmod(0o700)
        self.expected = (self.here / "expected").read_text().splitlines()
        self.indexed = (self.here / "all.profdata").read_bytes()
        (self.here / "all.profdata").unlink()

    def facts(self, *arguments):
        return llvm_tools.facts_of_tracefile(self.capture_plainly(*EVERYTHING, *arguments).stdout)

    def lines(self, *arguments, status=0):
        return tracefile.counts(self.capture_plainly("--root=.", *arguments, status=status).stdout)

    def profiles_of(self, program):
        return [file for file in sorted(self.here.glob("*.profraw"))
                if self.build_id(program) in file.read_bytes()]

    def build_id(self, program):
        data = (self.here / f"{program}.elf").read_bytes()
        at = data.index(b"\3\0\0\0GNU\0")
        return data[at + 8:at + 8 + data[at - 4]]

    def move(self, files, directory):
        (self.here / directory).mkdir(parents=True, exist_ok=True)
        for file in list(files):
            file.rename(self.here / directory / file.name)

    def edit(self, file, offset, replacement):
        data = file.read_bytes()
        file.write_bytes(data[:offset] + replacement + data[offset + len(replacement):])


class Formats(WithFixture):
    def test_each_version_gives_what_llvm_cov_does(self):
        names = sorted(path.name for path in DATA.glob("clang-*"))
        self.assertEqual(names, [f"clang-{major}" for major in (14, 18, 19, 22, 23)])
        strict = ["--strict", "--ignore-errors=empty"]  # clang 14 has no MC/DC
        for name in names:
            with self.subTest(name):
                self.use(name)
                self.assertEqual(self.facts(*strict, "."), self.expected)
                (self.here / "merged").write_bytes(self.indexed)
                self.assertEqual(self.facts(*strict, ".", "merged"), self.expected)
                (self.here / "merged").unlink()

    def test_indexed_version_14_packs_its_bitmaps(self):
        self.use("clang-22")
        (self.here / "merged").write_bytes(llvm_tools.as_indexed_version_14(self.indexed))
        self.assertEqual(self.facts(".", "merged"), self.expected)

    def test_other_versions_and_variants_are_refused_by_name(self):
        file = self.here / "0.profraw"
        for word, name in ((7, "version 7"), (12, "version 12"), (10 | 1 << 56, "IR-level"),
                           (10 | 1 << 59, "debug-info correlation")):
            self.edit(file, 8, struct.pack("<Q", word))
            errors = self.capture_plainly(".", "0.profraw", status=3).stderr
            self.assertRegex(errors, f"0.profraw: .*{name}")
            self.assertIn("llvm-cov export", errors)

    def test_programs_of_other_systems_are_refused_by_name(self):
        for name, head in ("Mach-O", b"\xcf\xfa\xed\xfe__llvm_covmap"), ("COFF", b"MZ.lcovmap"):
            (self.here / "first.elf").write_bytes(head + bytes(64))
            self.assertRegex(self.capture_plainly(".", status=3).stderr, f"first.elf: .*{name}")


class Finding(WithFixture):
    def test_files_are_found_by_content_and_copies_count_once(self):
        (self.here / "0.profraw").rename(self.here / "no-suffix")
        shutil.copy(self.here / "first.elf", self.here / "installed")
        (self.here / "link").symlink_to("no-suffix")
        self.write("damaged", "\x7fELF\2\1\1" + "\0" * 9 + "\2\0")
        self.assertEqual(self.facts("--strict", ".", "1.profraw"), self.expected)

    def test_the_programs_may_lie_in_a_build_directory(self):
        self.move(self.here.glob("*.profraw"), "runs")
        self.assertIn("--build-directory", self.capture_plainly("runs", status=3).stderr)
        self.assertEqual(self.facts("--build-directory=.", "runs"), self.expected)

    def test_a_program_that_never_ran_is_taken_on_request(self):
        self.profiles_of("second")[0].unlink()
        self.assertNotIn(("second.cc", 4), self.lines("."))
        self.assertEqual(self.lines("--all", ".")["second.cc", 4], 0)
        initial = self.lines("--initial", ".")
        self.assertEqual((initial["first.cc", 4], set(initial.values())), (0, {0}))

    def test_programs_alone_are_explained(self):
        self.move(self.here.glob("*.elf"), "build")
        self.assertIn("but no profiles", self.capture_plainly("build", status=3).stderr)

    def test_raw_profiles_beside_an_indexed_one(self):
        def facts(*arguments):
            return llvm_tools.facts_of_tracefile(
                self.capture_plainly(*EVERYTHING, *arguments, ".").stdout)

        (self.here / "all.profdata").write_bytes(self.indexed)
        self.assertEqual(facts(), self.expected)
        (self.here / "0.profraw").unlink()
        self.assertIn("--data raw or --data indexed", self.capture_plainly(".", status=3).stderr)
        self.assertEqual(facts("--data=indexed"), self.expected)
        self.assertEqual(facts("all.profdata"), self.expected)
        self.assertNotEqual(facts("--data=raw"), self.expected)

    def test_the_choice_between_gcov_and_llvm(self):
        for name in "fixture.gcno", "fixture.gcda":
            shutil.copy(FIXTURES[0] / name, self.here)

        def sources(*arguments):
            return {Path(path).name for path, _ in self.lines("--no-markers", *arguments, ".")}

        of_llvm = {"first.cc", "second.cc", "library.cc", "shapes.h"}
        self.assertEqual(sources(), sources("--data=all"))
        self.assertEqual(sources("--data=llvm"), of_llvm)
        self.assertEqual(sources("--data=all"), sources("--data=gcov") | of_llvm)

    def test_zero_deletes_raw_profiles_only_when_asked(self):
        (self.here / "0.profraw").rename(self.here / "no-suffix")
        (self.here / "all.profdata").write_bytes(self.indexed)
        self.write("a.gcda", "")
        before = {file.name for file in self.here.iterdir()}
        self.run_covfold("zero", "--data=llvm", "first.cc", status=3)
        self.assertIn("left 2 raw profiles", self.run_covfold("zero", ".").stderr)
        self.run_covfold("zero", "--data=llvm", ".")
        self.assertEqual(before - {file.name for file in self.here.iterdir()},
                         {"a.gcda", "no-suffix", "1.profraw", "2.profraw"})


class Damage(WithFixture):
    def assert_costs_only_itself(self, message):
        """The damaged file is a further copy of a profile."""
        self.assertRegex(self.capture_plainly(".", status=3).stderr, f"extra.profraw: .*{message}")
        result = self.capture_plainly(*EVERYTHING, "--keep-going", ".", status=3)
        self.assertEqual(llvm_tools.facts_of_tracefile(result.stdout), self.expected)

    def first_profile(self):
        data = (self.here / "0.profraw").read_bytes()
        return data[:data.index(data[:8], 8)]

    def test_a_cut_profile(self):
        for size in 8, 100, len(self.first_profile()) - 8:
            (self.here / "extra.profraw").write_bytes(self.first_profile()[:size])
            self.assert_costs_only_itself(f"ends at byte {size}")

    def test_a_profile_of_a_program_that_was_rebuilt(self):
        (self.here / "extra.profraw").write_bytes(self.first_profile())
        self.edit(self.here / "extra.profraw", 136, b"\xab\xcd")
        self.assert_costs_only_itself("has the build id abcd")

    def test_a_profile_with_other_records(self):
        data = self.first_profile()
        (self.here / "extra.profraw").write_bytes(data)
        self.edit(self.here / "extra.profraw", 128 + data[16] + 8, b"other")
        self.assert_costs_only_itself("another list of functions")

    def test_no_length_sizes_memory(self):
        for word in 2, 3, 5, 7, 9:
            (self.here / "extra.profraw").write_bytes(self.first_profile())
            self.edit(self.here / "extra.profraw", 8 * word, struct.pack("<Q", 1 << 61))
            self.assert_costs_only_itself("ends at byte")

    def test_an_empty_profile_is_a_warning(self):
        self.write("killed.profraw", "")
        self.assertIn("killed.profraw", self.capture_plainly(".").stderr)

    def test_a_cut_program_is_named_with_its_orphans(self):
        file = self.here / "second.elf"
        file.write_bytes(file.read_bytes()[:-200])
        errors = self.capture_plainly(".", status=3).stderr
        self.assertIn("second.elf: ", errors)
        self.assertIn("no program or library has the build id", errors)

    def test_a_cut_indexed_profile(self):
        (self.here / "all.profdata").write_bytes(self.indexed[:len(self.indexed) // 2])
        errors = self.capture_plainly("all.profdata", "first.elf", status=3).stderr
        self.assertIn("all.profdata: the file ends at byte", errors)


class Pipeline(WithFixture):
    def merged_shards(self, count, *arguments):
        names = [f"{index}.info" for index in range(1, count + 1)]
        for index, name in enumerate(names, 1):
            self.capture_plainly(f"--shard={index}/{count}", "-o", name, *arguments)
        self.assertIn("version=2", (self.here / names[0]).read_text().splitlines()[0])
        return self.run_covfold("merge", *reversed(names)).stdout

    def mark(self, name, line, marker):
        lines = (self.here / name).read_text().splitlines()
        lines[line - 1] += f" // {marker}"
        self.write(name, "\n".join(lines) + "\n")

    def test_markers_apply(self):
        self.mark("shapes.h", 20, "LCOV_EXCL_LINE")
        self.mark("library.cc", 11, "LCOV_EXCL_BR_LINE")
        gone = "shapes.h:20:", "library.cc:11: branches", "library.cc:11: terms"
        self.assertEqual(self.facts("."),
                         [fact for fact in self.expected if not fact.startswith(gone)])

    def test_shards_and_workers_give_the_same_bytes(self):
        self.mark("shapes.h", 20, "LCOV_EXCL_LINE")
        self.mark("shapes.h", 33, "LCOV_UNREACHABLE_LINE")
        self.mark("library.cc", 11, "LCOV_EXCL_BR_LINE")
        (self.here / "merged").write_bytes(self.indexed)
        for arguments in (["."], [*EVERYTHING, "."], [*EVERYTHING, ".", "merged"],
                          ["--project", "--checksum", "--omit-lines=while", "."],
                          [*EVERYTHING, "--filter=branch,orphan,directive", "."]):
            with self.subTest(arguments):
                whole = self.capture_plainly("-j1", *arguments).stdout
                self.assertEqual(self.capture_plainly("-j5", *arguments).stdout, whole)
                for count in 2, 5:
                    self.assertEqual(self.merged_shards(count, *arguments), whole)

    def test_show_names_the_condition(self):
        findings = self.run_covfold("show", ".").stdout.splitlines()
        for finding in ("shapes.h:19: `height < 0` was never true, so line 20 was not run",
                        "shapes.h:16: `w > 0` was never false",
                        "shapes.h:32: `a > 0` was never false",
                        "shapes.h:24: Box::never_used() const was never called (3 lines)"):
            self.assertEqual(findings.count(finding), 1, findings)

    def test_the_html_report_names_it_too(self):
        self.run_covfold("html", "-o", "report", ".")
        page = next((self.here / "report").rglob("shapes.h.gcov.html")).read_text()
        self.assertIn("`height &lt; 0` was never true", page)
        self.assertIn("sign(int)", page)
        self.assertNotIn("first.cc:", page)

    def test_each_test_has_the_lines_of_its_folder(self):
        for number in range(3):
            self.move([self.here / f"{number}.profraw"], f"runs/t{number}")
        arguments = [*EVERYTHING, "--build-directory=.", "--test-per-directory", "runs"]
        whole = self.capture_plainly(*arguments).stdout
        for number in range(3):
            own = "".join(section for section in whole.split("TN:")
                          if section.startswith(f"t{number}\n"))
            alone = self.lines("--build-directory=.", f"runs/t{number}")
            self.assertEqual(+Counter(tracefile.counts(own)), +Counter(alone))
        self.assertEqual(self.merged_shards(3, *arguments), whole)
        self.assertEqual(self.run_covfold("summary", "-", stdin=whole).stdout,
                         self.run_covfold("summary", "-", stdin=self.capture_plainly(
                             *EVERYTHING, ".").stdout).stdout)

    def test_a_profile_of_the_run_lists_the_modules(self):
        self.capture_plainly("--profile=run.json", ".")
        events = json.loads((self.here / "run.json").read_text())["traceEvents"]
        self.assertIn("./libshapes.elf", {event["name"] for event in events})


if __name__ == "__main__":
    unittest.main()
