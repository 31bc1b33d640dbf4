"""No #include crosses a wall between the rooms of the source tree."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

BASE = ["artifact/", "support/"]
LLVM = ["llvm/", "llvm-c/", "lld/"]
DEVICE = ["runtime/device/", *BASE]
BACK_END = ["compiler/common/", *LLVM, *BASE]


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
    "src/compiler/check/": ["compiler/cpu/", *BACK_END],
    "src/compiler/common/": ["builtins/embedded.hpp", *LLVM, *BASE],
    "src/compiler/cpu/": BACK_END,
    **stages("compiler/cpu/", CPU_STAGES, BACK_END),
    "src/compiler/frontend/": ["builtins/embedded.hpp", "clang/", *BACK_END],
    "src/compiler/process/": ["compiler/serve.hpp", "llvm/Support/", "llvm/Plugins/", *BASE],
    "src/compiler/ptx/": BACK_END,
    "src/devices/": DEVICE,
    "src/devices/check/": ["devices/cpu/host.hpp", *DEVICE],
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


def includes():
    for top in ("src", "include", "examples"):
        for path in sorted((ROOT / top).rglob("*")):
            if path.suffix in (".c", ".cl", ".cpp", ".h", ".hpp", ".inc"):
                for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
                    yield str(path.relative_to(ROOT)), name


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
            ("examples/simple.cpp", "support/files.hpp"),
        ]:
            with self.subTest(file=file, included=included):
                self.assertFalse(is_allowed(file, included))


if __name__ == "__main__":
    unittest.main()
