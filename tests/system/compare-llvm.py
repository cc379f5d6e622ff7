#!/usr/bin/env python3
"""Compare covfold with llvm-cov, on the source-based coverage of each clang found, and of rustc.

Each case is read twice: from its raw profiles, and from the indexed profile that they make.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
import llvm_tools  # noqa: E402
from llvm_tools import PROGRAMS, run, run_shapes  # noqa: E402

FIXTURES = Path(__file__).resolve().parents[1] / "data/llvm"
DEBIAN_PACKAGES = [package.format(major) for major in (14, 19, 22)
                   for package in ("clang-{}", "llvm-{}", "libclang-rt-{}-dev")]
SKIPPED = 77

# The least version of clang, its flags, and the name of the profiles.
VARIANTS = {
    "plain": (14, [], "%p.profraw"),
    "optimized": (14, ["-O2", "-ffunction-sections", "-Wl,--gc-sections"], "%p.profraw"),
    "merged online": (14, [], "%m.profraw"),
    "without build ids": (14, ["-Wl,--build-id=none"], "%p.profraw"),
    "continuous": (14, ["-mllvm", "-runtime-counter-relocation"], "%c%m.profraw"),
    "one-byte counters": (19, ["-mllvm", "-enable-single-byte-coverage", "-fno-coverage-mcdc"],
                          "%p.profraw"),
    "binary correlation": (19, ["-mllvm", "-profile-correlate=binary", "-fno-coverage-mcdc"],
                           "%p.profraw"),
}


def install(directory):
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    subprocess.run([*sudo, "apt-get", "update"], check=True)
    subprocess.run([*sudo, "apt-get", "install", "-y", *DEBIAN_PACKAGES], check=True)
    for major, tools in (18, ["llvm-tools=18"]), (23, []):
        prefix = Path(directory) / f"clang{major}"
        if not (prefix / "bin").is_dir():
            subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge",
                            f"clang-{major}", f"compiler-rt={major}", *tools], check=True)


def profiles_in(directory):
    return sorted(file.name for file in directory.glob("*.profraw"))


def compare(covfold, oracle, major, directory, modules, profiles):
    """Gives the number of facts, and the differences."""
    oracle.merge(major, directory, profiles, "-o", "all.profdata")
    # covfold takes a negative count as 0.
    want = [re.sub(r" 1844674407370955\d{4}\b", " 0", fact)
            for fact in oracle.facts(major, directory, modules, profiles)]
    difference = []
    for operands in ["."], [*modules, "all.profdata"]:
        got = llvm_tools.facts_of_tracefile(run(
            [covfold, "capture", "-qq", "--branch-coverage", "--mcdc-coverage", "--no-markers",
             "--root=.", *operands], directory))
        difference += difflib.unified_diff(want, got, "llvm-cov", f"covfold of {operands[-1]}",
                                           n=0, lineterm="")
    return len(want), difference


def check_variant(covfold, oracle, clang, variant, directory):
    _, flags, pattern = VARIANTS[variant]
    modules = clang.build_shapes(directory, "-Wl,--build-id", *flags)
    run_shapes(directory, pattern)
    if variant != "binary correlation":
        return compare(covfold, oracle, clang.major, directory, modules, profiles_in(directory))

    # llvm-profdata correlates one module at a time, so a plain build stands in.
    got = llvm_tools.facts_of_tracefile(
        run([covfold, "capture", "-qq", "--branch-coverage", "--dialect=full", "--root=.", "."],
            directory))
    for profile in profiles_in(directory):
        (directory / profile).unlink()
    clang.build_shapes(directory, "-fno-coverage-mcdc")
    run_shapes(directory, pattern)
    want = oracle.facts(clang.major, directory, modules, profiles_in(directory))
    return len(want), list(difflib.unified_diff(want, got, "llvm-cov", "covfold", n=0, lineterm=""))


def check_program(covfold, oracle, clang, source, directory):
    shutil.copytree(PROGRAMS, directory, dirs_exist_ok=True)
    clang.build(directory, "program", source)
    run(["./program"], directory, LLVM_PROFILE_FILE="%p.profraw")
    return compare(covfold, oracle, clang.major, directory, ["program"], profiles_in(directory))


def check_rust(covfold, oracle, major, source, directory):
    shutil.copy(PROGRAMS / "llvm" / source, directory)
    run(["rustc", "-Cinstrument-coverage", source], directory)
    run(["./program"], directory, LLVM_PROFILE_FILE="%p.profraw")
    return compare(covfold, oracle, major, directory, ["program"], profiles_in(directory))


def in_scratch(check, *arguments):
    with tempfile.TemporaryDirectory() as name:
        return check(*arguments, Path(name).resolve())


def cases_of(clang):
    return ([(check_variant, clang, name) for name, (least, _, _) in VARIANTS.items()
             if clang.major >= least]
            + [(check_program, clang, file.name) for file in sorted(PROGRAMS.iterdir())
               if file.suffix in (".c", ".cc")])


def cases_of_rust(oracle):
    version = shutil.which("rustc") and re.search(
        r"LLVM version: (\d+)", subprocess.run(["rustc", "-vV"], capture_output=True,
                                               text=True).stdout)
    if version and int(version[1]) in oracle.mergers:
        return {"rustc": [(check_rust, int(version[1]), "program.rs")]}
    print("rustc is left out: it is not installed, or the llvm-profdata of its LLVM is not")
    return {}


def check_all(covfold, oracle, cases):
    failed = False
    with ProcessPoolExecutor() as pool:
        for name, own in cases.items():
            jobs = {case: pool.submit(in_scratch, check, covfold, oracle, compiler, case)
                    for check, compiler, case in own}
            facts = wrong = 0
            for case, job in jobs.items():
                count, difference = job.result()
                facts += count
                if difference or count == 0:
                    wrong += 1
                    print(f"{name}, {case}:", *difference[:24], sep="\n  ")
            print(f"{name}: {facts} facts, {f'{wrong} cases DIFFER' if wrong else 'all match'}",
                  flush=True)
            failed |= wrong > 0
    return int(failed)


def write_fixture(oracle, clang, directory):
    """The modules keep only the sections that hold coverage, and no path of this machine."""
    target = FIXTURES / clang.name
    modules = clang.build_shapes(directory, "-Wl,--build-id", "-fcoverage-compilation-dir=.")
    run_shapes(directory)
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    profiles = profiles_in(directory)
    for number, profile in enumerate(profiles):
        shutil.copy(directory / profile, target / f"{number}.profraw")
    oracle.merge(clang.major, directory, profiles, "-o", target / "all.profdata")
    for module in modules:
        copy = target / f"{Path(module).stem}.elf"
        run(["objcopy", "-j", "__llvm_*", "-j", ".note.gnu.build-id", "--set-section-flags",
             "__llvm_*=contents,readonly", module, copy], directory)
        copy.chmod(0o644)
    facts = oracle.facts(clang.major, directory, modules, profiles)
    (target / "expected").write_text("".join(f"{fact}\n" for fact in facts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--covfold", default=os.environ.get("COVFOLD", "build/covfold"))
    parser.add_argument("--environments", metavar="DIR", type=os.path.abspath,
                        help="also use the clangs in the conda environments below DIR")
    parser.add_argument("--install", action="store_true",
                        help="first install clang 14 to 23, with apt-get and micromamba")
    parser.add_argument("--write-fixtures", action="store_true",
                        help="renew tests/data/llvm from the compilers and llvm-cov instead")
    options = parser.parse_args()
    if options.install and not options.environments:
        parser.error("--install needs --environments")
    if options.install:
        install(options.environments)

    oracle = llvm_tools.Oracle(options.environments)
    clangs = [clang for clang in llvm_tools.clangs(options.environments)
              if oracle.can_merge(clang.major)]
    if not clangs or not oracle.is_complete():
        print("skipped: it needs a clang with its runtime, and llvm-cov 19 and 22")
        return SKIPPED
    if options.write_fixtures:
        for clang in clangs:
            in_scratch(write_fixture, oracle, clang)
        return 0
    refusal = subprocess.run([options.covfold, "capture", "-o", os.devnull, sys.executable],
                             capture_output=True, text=True).stderr
    if "built without" in refusal:
        print("skipped: covfold was built without libelf or libmd")
        return SKIPPED
    cases = {clang.name: cases_of(clang) for clang in clangs}
    return check_all(os.path.abspath(options.covfold), oracle, {**cases, **cases_of_rust(oracle)})


if __name__ == "__main__":
    sys.exit(main())
