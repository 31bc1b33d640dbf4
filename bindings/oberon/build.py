"""Builds Oberon programs, and the modules that they import, with the Vishap Oberon compiler."""

import argparse
import graphlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
INNERMOST_COMMENT = re.compile(r"\(\*(?:(?!\(\*).)*?\*\)", re.S)
HEADING = re.compile(r"MODULE\s+(\w+)\s*;(?:\s*IMPORT\b([^;]*);)?")


def read_heading(source: Path) -> tuple[str, list[str]]:
    """The name of a module, and those of its imports."""
    text, removed = source.read_text(encoding="latin-1"), 1
    while removed:
        text, removed = INNERMOST_COMMENT.subn(" ", text)
    if not (heading := HEADING.search(text)):
        raise ValueError(f"{source} is not an Oberon module")
    return heading[1], re.findall(r"(\w+)\s*(?:,|$)", heading[2] or "")


def in_order(programs: list[Path], folders: list[Path]) -> list[Path]:
    """Each source after those that it imports. What no folder has is left to voc's library."""
    imports: dict[Path, list[Path]] = {}
    waiting = list(programs)
    while waiting:
        if (source := waiting.pop()) in imports:
            continue
        imports[source] = []
        for name in read_heading(source)[1]:
            files = (folder / (name + suffix) for folder in folders for suffix in (".Mod", ".mod"))
            if file := next(filter(Path.is_file, files), None):
                imports[source].append(file)
        waiting += imports[source]
    try:
        return list(graphlib.TopologicalSorter(imports).static_order())
    except graphlib.CycleError as error:
        cycle = ", ".join(source.stem for source in error.args[1][1:])
        raise ValueError(f"these modules import each other: {cycle}") from None


def link_kernels(source_folder: Path, output: Path) -> None:
    """A program looks for its .cl files beside itself. Links show an edit without a new build."""
    if source_folder == output:
        return
    for kernels in source_folder.glob("*.cl"):
        link = output / kernels.name
        if link.is_symlink():
            link.unlink()
        link.symlink_to(kernels)


def build(programs: list[Path], output: Path, model: str, header: Path) -> None:
    if not (voc := shutil.which("voc")):
        raise ValueError("voc, the Vishap Oberon compiler, is not on PATH")
    source_folders = list(dict.fromkeys(program.parent for program in programs))
    output.mkdir(parents=True, exist_ok=True)
    generate = [sys.executable, str(HERE / "generate.py"), "--header", str(header)]
    subprocess.run(generate, cwd=output, check=True)

    # voc hands CFLAGS to a shell, and puts them before the objects that need the library.
    runtime = Path(voc).resolve().parents[1] / "lib"
    flags = shlex.join(["-Wl,--no-as-needed", "-lOpenCL", f"-Wl,-rpath,{runtime}"])
    environment = os.environ | {"CFLAGS": f"{os.environ.get('CFLAGS', '')} {flags}"}
    for source in in_order(programs, [*source_folders, output, HERE / "framework", HERE]):
        options = [f"-O{model}", "-Fm" if source in programs else "-F"]
        command = [os.path.abspath(voc), *options, str(source)]
        subprocess.run(command, cwd=output, env=environment, check=True)
    for folder in source_folders:
        link_kernels(folder, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, nargs="+", metavar="PROGRAM.Mod")
    parser.add_argument("-o", "--output", type=Path, default=Path("build-oberon"), metavar="FOLDER")
    parser.add_argument("-O", dest="model", choices="2C", default="2", help="voc's integer sizes")
    parser.add_argument("--header", type=Path, default=Path("/usr/include/CL/cl.h"))
    arguments = parser.parse_args()
    programs = [program.resolve() for program in arguments.programs]
    try:
        build(programs, arguments.output.resolve(), arguments.model, arguments.header.resolve())
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError:
        sys.exit(1)  # The tool has said why.


if __name__ == "__main__":
    main()
