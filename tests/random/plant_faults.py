"""Plant each fault of faults.toml in a copy of the compiler, and see if CI's kernels find it.

It needs a finished `./dev test`, and changes neither the sources nor that build.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parents[1] / "src/compiler"
COMPILER = "lib/weft/weft-compiler"
SKIPPED = 77


def read_faults():
    return tomllib.loads((HERE / "faults.toml").read_text())


def faulty_source(fault):
    text = (SOURCES / fault["file"]).read_text()
    if text.count(fault["right"]) != 1:
        sys.exit(f"{fault['file']} must have this text exactly once: {fault['right']}")
    return text.replace(fault["right"], fault["wrong"])


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def with_output(command, path):
    place = command.index("-o") + 1
    return [*command[:place], str(path), *command[place + 1 :]]


def build_faulty_copy(fault, build, copy):
    """An object file that comes first on the linker's command line takes the real one's place."""
    shutil.copytree(build / "lib", copy / "lib")
    shutil.copytree(build / "tests/nvidia/mock", copy / "tests/nvidia/mock")
    (copy / "bin").mkdir()
    for program in ("weft-random-kernels", "weft-clang-spirv"):
        shutil.copy(build / "bin" / program, copy / "bin")
    source, code = copy / "faulty.cpp", copy / "faulty.o"
    source.write_text(faulty_source(fault))

    entries = json.loads((build / "compile_commands.json").read_text())
    entry = next(each for each in entries if each["file"] == str(SOURCES / fault["file"]))
    compile_command = with_output(shlex.split(entry["command"]), code)[:-1]
    subprocess.run([*compile_command, source, "-w"], cwd=build, check=True)
    steps = output_of("ninja", "-C", build, "-t", "commands", "-s", COMPILER).split("&&")
    linker, *link_arguments = with_output(shlex.split(steps[1]), copy / COMPILER)
    subprocess.run([linker, code, *link_arguments], cwd=build, check=True)


def read_slice(build):
    listing = output_of("ctest", "--test-dir", build, "-R", "^random/", "--show-only=json-v1")
    return {
        test["name"].removeprefix("random/"): test["command"][1:]
        for test in json.loads(listing)["tests"]
        if test["command"][0].endswith("weft-random-kernels")
    }


def hunt(name, fault, build, tests):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        build_faulty_copy(fault, build, copy)
        for test in sorted(tests, key=lambda each: each != fault["first"]):
            command = [copy / "bin/weft-random-kernels", *tests[test], "--no-reduce"]
            result = subprocess.run(command, check=False, capture_output=True, text=True)
            if result.returncode not in (0, SKIPPED):
                print(f"found  {name}: {result.stdout.splitlines()[0]:.200}", flush=True)
                return True
    print(f"missed {name}", flush=True)
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="plant only these")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--check", action="store_true", help="only see that each can be planted")
    arguments = parser.parse_args()
    faults = read_faults()
    for fault in faults.values():
        faulty_source(fault)
    if arguments.check:
        return

    names = arguments.names or list(faults)
    build = arguments.build.resolve()
    tests = read_slice(build)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = sum(pool.map(lambda name: hunt(name, faults[name], build, tests), names))
    print(f"{found} of {len(names)} found")


if __name__ == "__main__":
    main()
