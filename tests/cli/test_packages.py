"""The .deb, the archive and the wheel, as users get them."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, SCALE, WEFT, CommandTest

GLIBC = BUILD / "packaging/portable/glibc/x86_64-conda-linux-gnu/sysroot"
PARTS_OF_GLIBC = {"ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "librt"}

RACY = """
import pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, "kernel void k(global int* a) { a[0] = get_global_id(0); }").build()
program.k(queue, (64,), None, cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)).wait()
"""


class PackageTest(CommandTest):
    generator = None
    pattern = None

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        words = ["-B", folder, "-D", f"CPACK_OUTPUT_FILE_PREFIX={folder}"]
        config = BUILD / "CPackConfig.cmake"
        subprocess.run(["cpack", "--config", config, "-G", cls.generator, *words], check=True)
        (cls.package,) = folder.glob(cls.pattern)

    def assert_reads_spirv(self, *weft):
        source = self.write("scale.cl", SCALE)
        self.execute("clang-22", "--target=spirv64", "-c", source, "-o", "scale.spv")
        self.assertIn("scale", self.execute(*weft, "build", "scale.spv").stdout)

    def libraries_needed_in(self, root):
        """Also asserts that no symbol is newer than glibc 2.28."""
        files = [path for path in root.rglob("*") if path.is_file()]
        binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
        self.assertIn(root / "lib/weft/weft-compiler", binaries)
        headers = self.execute("objdump", "--private-headers", *binaries).stdout
        self.assertLessEqual(max(map(int, re.findall(r" GLIBC_2\.(\d+)", headers))), 28)
        self.assertNotIn("GLIBCXX", headers)
        return set(re.findall(r"NEEDED +([^.]+)", headers))

    def assert_has_licences(self, folder):
        for name, words in [
            ("spirv-llvm-translator", "University of Illinois"),
            ("llvm-22", "LLVM Exceptions"),
            ("libfmt", "Victor Zverovich"),
        ]:
            self.assertIn(words, (folder / f"copyright-{name}").read_text())


@unittest.skipUnless((BUILD / "copyright-spirv-llvm-translator").exists(), "no SPIR-V reader")
class Deb(PackageTest):
    generator, pattern = "DEB", "weft_*.deb"

    def test_it_registers_weft_and_needs_no_toolchain(self):
        depends = self.execute("dpkg-deb", "--field", self.package, "Depends").stdout
        self.assertIn("ocl-icd-libopencl1", depends)
        holds_llvm = "WEFT_STATIC_LLVM:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
        self.assertEqual("libllvm22" in depends, not holds_llvm)
        self.assertNotIn("-dev", depends)
        self.execute("dpkg-deb", "--extract", self.package, "root")
        icd = self.folder / "root/etc/OpenCL/vendors/weft.icd"
        self.assertEqual(icd.read_text(), "/usr/lib/libweft.so\n")
        programs = self.folder / "root/usr/bin"
        self.execute(programs / "weft", "run", "--", programs / "weft-simple")
        self.assert_reads_spirv(programs / "weft")
        self.assert_has_licences(self.folder / "root/usr/share/doc/weft")

    @unittest.skipUnless(shutil.which("lintian"), "lintian is not installed")
    def test_lintian_finds_no_error(self):
        self.execute("lintian", "--fail-on", "error", self.package)


portable = unittest.skipUnless(
    (BUILD / "portable/bin/weft").exists(), "the target `portable` has not been built"
)


@portable
class Archive(PackageTest):
    generator, pattern = "TGZ", "weft-*.tar.gz"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = cls.package.parent / "a b"
        shutil.unpack_archive(cls.package, folder)
        (cls.root,) = folder.iterdir()

    def test_it_needs_only_glibc_2_28(self):
        self.assertLessEqual(self.libraries_needed_in(self.root), PARTS_OF_GLIBC | {"libOpenCL"})

    def test_it_works_on_a_system_that_has_nothing_else(self):
        system = [
            "bwrap",
            "--ro-bind",
            GLIBC / "lib64",
            "/lib64",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
        ]
        system += ["--ro-bind", self.root, "/a b", "--bind", self.folder, self.folder]
        if (
            not shutil.which("bwrap")
            or self.execute(
                "bwrap", "--bind", "/", "/", "--proc", "/proc", "true", status=None
            ).returncode
        ):
            self.skipTest("bubblewrap is missing, or may not make namespaces")
        weft = [*system, "/a b/bin/weft"]
        self.assertIn("correctly", self.execute(*weft, "run", "--", "/a b/bin/weft-simple").stdout)
        self.execute(*weft, "check", "--", "/a b/bin/weft-simple")
        self.execute(*weft, "run", "--", "/a b/bin/weft-mandelbrot", "--frames", "2")
        self.assert_reads_spirv(*weft)
        self.assertIn("brings its own", self.execute(*weft, "doctor").stdout)

        self.write("twice.c", "#include <math.h>\nfloat twice(float x) { return 2 * cbrtf(x); }")
        self.execute("cc", "-fPIC", "-c", "twice.c")
        kernel = "float twice(float); kernel void k(global float* a) { *a = twice(*a); }"
        self.execute(*weft, "build", self.write("k.cl", kernel), "--", "twice.o")

    def test_the_systems_loader_comes_first(self):
        script = 'echo "[$LD_LIBRARY_PATH]"'
        result = self.execute(self.root / "bin/weft", "run", "--", "sh", "-c", script)
        self.assertNotIn(str(self.root), result.stdout)

    def test_an_applications_exception_does_not_upset_the_private_unwinder(self):
        self.execute(self.root / "bin/weft", "run", "--", BUILD / "bin/weft-test-throwing")

    def test_it_has_the_licences(self):
        self.assert_has_licences(self.root / "share/doc/weft")


@portable
class Wheel(PackageTest):
    generator, pattern = "External", "weft_opencl-*-py3-none-manylinux_2_28_x86_64.whl"

    def test_it_is_small_and_needs_only_glibc_2_28(self):
        self.assertLess(self.package.stat().st_size, 100_000_000)
        shutil.unpack_archive(self.package, self.folder, "zip")
        self.assertLessEqual(self.libraries_needed_in(self.folder / "weft_opencl"), PARTS_OF_GLIBC)

    def test_pyopencl_finds_it_until_it_is_uninstalled(self):
        venv = self.folder / "my venv"
        self.execute("/usr/bin/python3", "-m", "venv", venv)
        python, weft = venv / "bin/python", venv / "bin/weft"
        pip = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        # It needs the user's settings for the package index.
        if subprocess.run([*pip, "install", "--only-binary=:all:", "pyopencl"]).returncode:
            self.skipTest("PyOpenCL cannot be downloaded")
        self.environment["OCL_ICD_VENDORS"] = str(self.write("no vendors/none", "").parent)
        before = set(venv.rglob("*"))

        self.execute(*pip, "install", "--no-index", self.package)
        example = ROOT / "bindings/python/vector_sum.py"
        self.assertIn("Weft added 1000 numbers", self.execute(python, example).stdout)
        listing = "import pyopencl; print([each.name for each in pyopencl.get_platforms()])"
        for starter in [], [weft, "run", "--"], [WEFT, "run", "--"]:
            self.assertEqual(self.execute(*starter, python, "-c", listing).stdout, "['Weft']\n")
        self.execute(weft, "check", "--", python, example)
        self.assertIn(
            "race", self.execute(weft, "check", "--", python, "-c", RACY, status=1).stderr
        )
        self.assert_reads_spirv(weft)
        ignored = self.execute(weft, "run", "--", "grep", "SigIgn", "/proc/self/status").stdout
        self.assertEqual(ignored, self.execute("grep", "SigIgn", "/proc/self/status").stdout)
        (licences,) = venv.rglob("weft_opencl-*.dist-info/licenses")
        self.assert_has_licences(licences)

        self.execute(*pip, "uninstall", "--yes", "weft-opencl")
        self.assertEqual(set(venv.rglob("*")), before)


if __name__ == "__main__":
    unittest.main()
