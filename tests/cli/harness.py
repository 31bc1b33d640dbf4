"""Runs the built programs as a user does, in an empty folder and with an empty home."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build"))
WEFT = BUILD / "bin/weft"
SIMPLE = BUILD / "bin/weft-simple"
MANDELBROT = BUILD / "bin/weft-mandelbrot"
HOST = BUILD / "bin/weft-test-host"
KERNELS = HERE / "kernels"
EMULATED = "QEMU_CPU" in os.environ

SCALE = "kernel void scale(global float* a, float by) { a[get_global_id(0)] *= by; }\n"
VECTOR_PRODUCT = r"mulps|fmul\s+v\d+\.4s"


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.cache = self.folder / "home/.cache/weft"
        inherited = ("PATH", "LD_LIBRARY_PATH", "QEMU_CPU", "G_SLICE")
        self.environment = {name: os.environ[name] for name in inherited if name in os.environ}
        self.environment |= {
            "HOME": str(self.folder / "home"),
            "TMPDIR": str(self.folder),
            "WEFT_DEVICES": "cpu",
        }

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def execute(self, *command, status=0, stdin="", cwd=".", **variables):
        """Asserts the exit status, unless that is None. Other keywords are variables."""
        result = subprocess.run(
            command,
            cwd=self.folder / cwd,
            env=self.environment | {name: str(value) for name, value in variables.items()},
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=1200 if EMULATED else 120,
        )
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def weft(self, *arguments, **keywords):
        return self.execute(WEFT, *arguments, **keywords)

    def install(self, name):
        """Moves a copy of the build elsewhere, with its stale .icd file."""
        root = self.folder / name
        (root / "bin").mkdir(parents=True)
        (root / "lib/weft").mkdir(parents=True)
        shutil.copy(WEFT, root / "bin")
        shutil.copy(BUILD / "lib/libweft.so", root / "lib")
        shutil.copytree(BUILD / "vendors", root / "vendors")
        for file in (BUILD / "lib/weft").iterdir():
            (root / "lib/weft" / file.name).symlink_to(file)
        return root
