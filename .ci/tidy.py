"""Run clang-tidy on every file of a finished build that has changed since it last passed."""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = "clang-tidy-22"


@dataclass(frozen=True)
class Unit:
    """A source file, and a hash of everything that decides clang-tidy's verdict on it."""

    source: Path
    key: str | None  # None if it has not been built, so that its headers are unknown


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read_inputs(build: Path) -> dict[str, list[str]]:
    """The files that went into each object file, as the compiler told Ninja."""
    inputs = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        heading, *files = block.splitlines()
        inputs[heading.rpartition(": #deps")[0]] = [file.strip() for file in files]
    return inputs


def find_units(build: Path) -> list[Unit]:
    inputs = read_inputs(build)
    version = output_of(CLANG_TIDY, "--version")
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build) or not source.is_relative_to(ROOT):
            continue
        target = entry["command"].rpartition(" -o ")[2].partition(" -c ")[0]
        if target not in inputs:
            units[source] = Unit(source, None)
            continue
        configurations = [folder / ".clang-tidy" for folder in source.parents]
        files = [build / name for name in inputs[target] if not name.endswith((".pch", ".hxx"))]
        files += [file for file in configurations if file.exists()]
        parts = [version, entry["command"].replace(str(ROOT), ""), *map(content_hash, files)]
        units[source] = Unit(source, hashlib.sha256("\n".join(parts).encode()).hexdigest())
    return list(units.values())


def check(unit: Unit, build: Path, passed: Path) -> bool:
    result = subprocess.run(
        [CLANG_TIDY, "--quiet", "-p", build, unit.source],
        check=False,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode != 0:
        print(f"{unit.source.relative_to(ROOT)}:\n{result.stdout}", flush=True)
    elif unit.key:
        (passed / unit.key).touch()
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("passed", type=Path, help="a folder that remembers what has passed")
    parser.add_argument("under", type=Path, nargs="*", help="check only these files and folders")
    arguments = parser.parse_args()
    build, passed = arguments.build.resolve(), arguments.passed
    passed.mkdir(parents=True, exist_ok=True)

    places = [place.resolve() for place in arguments.under] or [ROOT]
    units = [unit for unit in find_units(build) if any(map(unit.source.is_relative_to, places))]
    changed = [unit for unit in units if not unit.key or not (passed / unit.key).exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(lambda unit: check(unit, build, passed), changed)).count(False)
    print(f"clang-tidy: {len(units)} files, {len(changed)} changed, {failures} with findings")
    return 1 if failures or not units else 0


if __name__ == "__main__":
    sys.exit(main())
