#!/usr/bin/env python3
"""Compare every record that covfold writes with the compiler's own gcov.

Each program in tests/data/programs is built at -O0 and -O2 by each compiler found, and run.
It is then compared three ways: with its real counts, with random counters that no longer add up,
and with no counts at all.
"""
import argparse
import difflib
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import gcovfile  # noqa: E402
import oracle  # noqa: E402
import toolchains  # noqa: E402
import tracefile  # noqa: E402

FIXTURES = Path(__file__).resolve().parents[1] / "data/fixtures"
LEVELS = ["-O0", "-O2"]
# Value profiles, whose tag later came to mean conditions; and paths.
FIXTURES_WITH_OTHER_RECORDS = ["gcc-9", "gcc-16"]
CONDA_GCC = ["7.5.0", "8.5.0", "9.5.0", "10.4.0", "13.4.0", "14.3.0", "15.2.0", "16.2.0"]
DEBIAN_PACKAGES = """g++ g++-11 clang-14 llvm-14 libclang-rt-14-dev clang-19 llvm-19
    libclang-rt-19-dev g++-s390x-linux-gnu qemu-user""".split()
SKIPPED = 77


def install(directory):
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    subprocess.run([*sudo, "apt-get", "update"], check=True)
    subprocess.run([*sudo, "apt-get", "install", "-y", *DEBIAN_PACKAGES], check=True)
    for version in CONDA_GCC:
        prefix = Path(directory) / f"gcc{version}"
        packages = [f"{name}_impl_linux-64={version}" for name in ("gcc", "gxx")]
        if not (prefix / "bin").is_dir():
            subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge",
                            *packages], check=True)


def comparable(text, unchecked):
    """The records of a tracefile, but for the branches that gcov gave no figures for."""
    incomplete = {path for path, _ in unchecked}

    def is_known(path, record):
        if record.startswith("BRDA:"):
            return (path, int(record[5:].split(",")[0])) not in unchecked
        return not (record.startswith(("BRF:", "BRH:")) and path in incomplete)

    return [": ".join(pair) for pair in tracefile.sections(text) if is_known(*pair)]


def compare(covfold, compiler, directory, notes, real):
    """Gives the number of records, the number of unchecked lines, and the differences."""
    report = oracle.expected(compiler, directory, notes, real)
    everything = comparable(tracefile.write(report.sources), report.unchecked)
    plain = [record for record in everything if not re.search(": (BR|MC)", record)]
    kinds = ["--branch-coverage", "--mcdc-coverage"]
    difference = []
    # Without branches, less of the object is laid out.
    for flags, want in (kinds, everything), ([], plain):
        got = comparable(subprocess.run(
            [covfold, "capture", "-qq", "-j1", *flags, "--dialect=full", "--no-markers",
             "--derive-end-lines=never", "--root", ".", notes],
            cwd=directory, check=True, text=True, stdout=subprocess.PIPE).stdout, report.unchecked)
        if want != got:
            difference += difflib.unified_diff(want, got, "gcov", " ".join(["covfold", *flags]),
                                               n=0, lineterm="")
    return len(everything), len(report.unchecked), difference


def check(covfold, compiler, source, level, seeds):
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        notes, counts = Path(source).stem + ".gcno", directory / (Path(source).stem + ".gcda")
        compiler.build_and_run(directory, source, level)
        real = counts.read_bytes()
        results = {"real counts": compare(covfold, compiler, directory, notes, real)}
        for seed in range(seeds if real.startswith(b"adcg") else 0):
            counts.write_bytes(gcovfile.perturbed(real, random.Random(seed)))
            results[f"random counters {seed}"] = compare(covfold, compiler, directory, notes, real)
        counts.unlink()
        results["no counts"] = compare(covfold, compiler, directory, notes, real)
        return results


def check_all(covfold, compilers, seeds):
    sources = sorted(path.name for path in toolchains.PROGRAMS.iterdir()
                     if path.suffix in (".c", ".cc"))
    builds = [(source, level) for source in sources for level in LEVELS] + [("fixture.cc", "-O1")]
    failed = False
    with ProcessPoolExecutor() as pool:
        for compiler in compilers:
            jobs = {build: pool.submit(check, covfold, compiler, *build, seeds) for build in builds}
            records = unchecked = wrong = 0
            for (source, level), job in jobs.items():
                for case, (count, gaps, difference) in job.result().items():
                    records, unchecked = records + count, unchecked + gaps
                    if difference:
                        wrong += 1
                        print(f"{compiler.name} {level} {source}, {case}:", *difference[:16],
                              sep="\n  ")
            gap = f" (gcov gave no branch counts for {unchecked} lines)" if unchecked else ""
            verdict = f"{wrong} cases DIFFER" if wrong else "all match"
            print(f"{compiler.name}: {records} records, {verdict}{gap}", flush=True)
            failed |= wrong > 0 or records == 0
    return int(failed)


def write_fixture(compiler, level):
    target = FIXTURES / compiler.name / level.lstrip("-")
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        # With this $PWD, the compiler records no directory of this machine.
        compiler.build_and_run(directory, "fixture.cc", level, {"PWD": "/proc/self/cwd"})
        counts = (directory / "fixture.gcda").read_bytes()
        report = oracle.expected(compiler, directory, "fixture.gcno", counts)
        assert not report.unchecked, report.unchecked
        (target / "expected.info").write_text(tracefile.write(report.sources))
        for file in ("fixture.gcno", "fixture.gcda"):
            shutil.copy(directory / file, target)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--covfold", default=os.environ.get("COVFOLD", "build/covfold"))
    parser.add_argument("--environments", metavar="DIR",
                        help="also use the GCCs in the conda environments below DIR")
    parser.add_argument("--install", action="store_true",
                        help="first install GCC 7 to 16 and clang, with apt-get and micromamba")
    parser.add_argument("--only", metavar="NAME", nargs="+", help="such as gcc-12 or clang-19")
    parser.add_argument("--seeds", type=int, default=2, help="sets of random counters")
    parser.add_argument("--write-fixtures", action="store_true",
                        help="renew tests/data/fixtures from the compilers and their gcovs instead")
    options = parser.parse_args()
    if options.install and not options.environments:
        parser.error("--install needs --environments")
    if options.install:
        install(options.environments)

    compilers = [compiler for compiler in toolchains.find(options.environments)
                 if not options.only or compiler.name in options.only]
    if not compilers:
        print("skipped: no C and C++ compiler with its gcov is installed")
        return SKIPPED
    if not options.write_fixtures:
        return check_all(os.path.abspath(options.covfold), compilers, options.seeds)
    for compiler in compilers:
        for level in LEVELS + ["-O1"] * (compiler.name in FIXTURES_WITH_OTHER_RECORDS):
            write_fixture(compiler, level)
    return 0


if __name__ == "__main__":
    sys.exit(main())
