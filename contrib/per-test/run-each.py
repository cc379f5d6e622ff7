#!/usr/bin/env python3
"""Run each test of a CTest or Meson build with a GCOV_PREFIX folder of its own.

The build must be up to date. Afterwards:

    covfold capture --project --test-per-directory --build-directory BUILD -o tests.info RUNS
"""
import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

# With one of these, a test depends on what runs beside it or before it.
CTEST_ORDERING = {"DEPENDS", "FIXTURES_CLEANUP", "FIXTURES_REQUIRED", "FIXTURES_SETUP",
                  "RESOURCE_GROUPS", "RESOURCE_LOCK", "RUN_SERIAL"}


class Test(NamedTuple):
    name: str
    command: list[str]  # runs this test, from the build directory
    runs_alone: bool


def ask(build: Path, *command: str) -> Any:
    return json.loads(subprocess.run(command, cwd=build, stdout=subprocess.PIPE, check=True).stdout)


def list_ctest(build: Path) -> list[Test]:
    return [Test(test["name"], ["ctest", "--output-on-failure", "-I", f"{number},{number}"],
                 any(each["name"] in CTEST_ORDERING for each in test.get("properties", [])))
            for number, test in enumerate(ask(build, "ctest", "--show-only=json-v1")["tests"], 1)]


def list_meson(build: Path) -> list[Test]:
    """Meson chooses tests by project and name, so those that share both run as one."""
    main = ask(build, "meson", "introspect", "--projectinfo", ".")["descriptive_name"]
    tests: dict[str, Test] = {}
    for test in ask(build, "meson", "introspect", "--tests", "."):
        project = test["suite"][0].split(":")[0]
        key = f"{project}:{test['name']}"
        tests[key] = Test(test["name"] if project == main else key,
                          ["meson", "test", "--no-rebuild", "--print-errorlogs", "--", key],
                          not test["is_parallel"] or (key in tests and tests[key].runs_alone))
    return list(tests.values())


def run(test: Test, build: Path, folder: Path) -> bool:
    folder.mkdir(parents=True)
    (folder / ".test-name").write_text(test.name + "\n", encoding="utf-8")
    result = subprocess.run(test.command, cwd=build, env={**os.environ, "GCOV_PREFIX": str(folder)},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    verdict = b"FAILED " if result.returncode else b"ok     "
    os.write(sys.stdout.fileno(), verdict + test.name.encode() + b"\n" +
             (result.stdout if result.returncode else b""))
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", metavar="BUILD", type=Path)
    parser.add_argument("runs", metavar="RUNS", type=Path, help="a new or empty directory")
    parser.add_argument("-j", dest="jobs", type=int, default=1, help="tests to run at once")
    options = parser.parse_args()
    build, runs = options.build, options.runs.resolve()
    if options.jobs < 1:
        parser.error("-j must be at least 1")
    if runs.exists() and (not runs.is_dir() or any(runs.iterdir())):
        parser.error(f"{options.runs} is in use, and old counts would add to the new; remove it")
    if (build / "CTestTestfile.cmake").exists():
        tests = list_ctest(build)
    elif (build / "meson-info").exists():
        tests = list_meson(build)
    else:
        parser.error(f"{build} is no build directory of Meson's, and has no CTestTestfile.cmake")

    passed: list[bool] = []
    for alone, jobs in (False, options.jobs), (True, 1):
        with ThreadPoolExecutor(jobs) as pool:
            passed += pool.map(lambda each: run(each[1], build, runs / str(each[0])),
                               [each for each in enumerate(tests) if each[1].runs_alone == alone])
    print(f"{sum(passed)} of {len(passed)} tests passed")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
