"""No #include crosses a wall between the rooms of the source tree, and only the layers that are
meant to know the operating system or the processor."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

BASE = ["artifact/", "support/"]
LLVM = ["llvm/", "llvm-c/", "lld/"]
DEVICE = ["runtime/device/", *BASE]
BACK_END = ["compiler/common/", "compiler/target/", *LLVM, *BASE]


def stages(room, names, shared):
    """Rows for folders of which each may include only those before it."""
    folders = [f"{room}{name}/" for name in names]
    return {f"src/{folder}": [*folders[:index], *shared] for index, folder in enumerate(folders)}


CPU_STAGES = ["ir", "analysis", "scalar", "prepare", "widen", "plan", "emit"]
RUNTIME_STAGES = ["device", "core", "races", "memory", "graph", "code", "commands", "chains", "gl"]

# What a folder may include besides its own files. The longest match applies.
MAY_INCLUDE = {
    "src/api/": ["runtime/", "weft/", *BASE],
    "src/artifact/": ["support/"],
    "src/builtins/": [],
    "src/cli/": ["runtime/code/build/", "weft/", *BASE],
    "src/compiler/": ["clang/", *LLVM, *BASE],
    "src/compiler/chains/": BACK_END,
    "src/compiler/common/": ["builtins/embedded.hpp", "compiler/target/", *LLVM, *BASE],
    "src/compiler/check/": ["compiler/cpu/", "compiler/chains/terms.hpp", *BACK_END],
    "src/compiler/cpu/": BACK_END,
    **stages("compiler/cpu/", CPU_STAGES, BACK_END),
    "src/compiler/frontend/": ["builtins/embedded.hpp", "clang/", *BACK_END],
    "src/compiler/process/": ["compiler/serve.hpp", "llvm/Support/", "llvm/Plugins/", *BASE],
    "src/compiler/ptx/": BACK_END,
    "src/compiler/target/": ["compiler/common/compile_error.hpp", *LLVM, *BASE],
    "src/devices/": DEVICE,
    "src/devices/check/": ["devices/cpu/host.hpp", "devices/cpu/device.hpp", *DEVICE],
    "src/devices/cpu/": DEVICE,
    "src/devices/cuda/": DEVICE,
    "src/runtime/": [],
    **stages("runtime/", RUNTIME_STAGES, ["weft/", *BASE]),
    "src/runtime/code/build/": BASE,
    "src/support/": [],
    "include/": ["weft/"],
    "examples/": ["weft/"],
}

GUARDED = ("clang/", "weft/", *LLVM, *(f"{room.name}/" for room in (ROOT / "src").iterdir()))


def is_allowed(file, included):
    room = max((room for room in MAY_INCLUDE if file.startswith(room)), key=len)
    if ".." in included.split("/"):
        return os.path.normpath(Path(file).parent / included).startswith(room)
    own = room.removeprefix("src/")
    return not included.startswith(GUARDED) or included.startswith((own, *MAY_INCLUDE[room]))


def sources(*tops):
    for top in tops:
        for path in sorted((ROOT / top).rglob("*")):
            if path.suffix in (".c", ".cl", ".cpp", ".h", ".hpp", ".inc"):
                yield str(path.relative_to(ROOT)), path.read_text()


def included_by(text):
    return re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.M)


def includes():
    for file, text in sources("src", "include", "examples"):
        for name in included_by(text):
            yield file, name


# The built-ins are compiled for no system, with headers of their own.
KNOW_THE_SYSTEM = ("src/support/os/", "src/support/arch/", "src/builtins/")
KNOW_THE_PROCESSOR = ("src/support/arch/", "src/compiler/target/")

PORTABLE_LIBRARIES = (
    *("CL/", "CLI/", "EGL/", "GL/", "cereal/", "fmt/", "nlohmann/", "spirv/", "spirv-tools/"),
    *("cxxabi.h", "xxhash.h", *GUARDED),
)
PROCESSOR_WORDS = re.compile(
    r"x86|amd64|aarch64|\w*intrin\.h|\barm_\w+\.h|\b_mm\d*_|__builtin_(?:cpu|ia32|arm)_|__AVX|__SSE"
    r"|__ARM_|gnu::target",
    re.I,
)


def system_headers(text):
    """Those that are neither standard C++, nor Weft's, nor of a library that every system has."""
    return [
        name
        for name in included_by(text)
        if name in ("csignal", "support/os/signal_mask.hpp")
        or ("." in name and not name.startswith(PORTABLE_LIBRARIES))
    ]


def processor_words(text):
    return PROCESSOR_WORDS.findall(re.sub(r"//.*", "", text))


def found_outside(layers, find):
    found = {file: find(text) for file, text in sources("src") if not file.startswith(layers)}
    return {file: words for file, words in found.items() if words}


class Walls(unittest.TestCase):
    def test_the_tree_respects_them(self):
        found = list(includes())
        self.assertIn(("src/support/log.cpp", "support/log.hpp"), found)
        self.assertEqual([pair for pair in found if not is_allowed(*pair)], [])

    def test_a_crossing_is_noticed(self):
        for file, included in [
            ("src/runtime/graph/queue.cpp", "devices/cpu/device.hpp"),
            ("src/runtime/graph/queue.cpp", "llvm/IR/Module.h"),
            ("src/runtime/graph/queue.cpp", "../../api/entry.hpp"),
            ("src/devices/cuda/device.cpp", "runtime/graph/queue.hpp"),
            ("src/compiler/cpu/backend.cpp", "compiler/ptx/backend.hpp"),
            ("src/compiler/cpu/widen/widen.cpp", "compiler/cpu/emit/machine.hpp"),
            ("src/runtime/memory/storage.cpp", "runtime/graph/command.hpp"),
            ("src/support/log.cpp", "artifact/code.hpp"),
            ("examples/simple.cpp", "support/os/files.hpp"),
        ]:
            with self.subTest(file=file, included=included):
                self.assertFalse(is_allowed(file, included))


class Layers(unittest.TestCase):
    def test_system_headers_stay_in_theirs(self):
        self.assertEqual(found_outside(KNOW_THE_SYSTEM, system_headers), {})

    def test_architectures_stay_in_theirs(self):
        self.assertEqual(found_outside(KNOW_THE_PROCESSOR, processor_words), {})

    def test_a_system_header_is_noticed(self):
        for name in ["unistd.h", "sys/mman.h", "linux/futex.h", "windows.h", "csignal"]:
            self.assertEqual(system_headers(f"#include <vector>\n#include <{name}>"), [name])

    def test_an_architecture_is_noticed(self):
        for line in ["#ifdef __x86_64__", "_mm_pause();", "LLVMInitializeAArch64Target();"]:
            self.assertTrue(processor_words(line), line)


if __name__ == "__main__":
    unittest.main()
