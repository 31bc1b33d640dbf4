"""The Oberon framework and its examples. The argument names the platform: weft or pocl."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, CommandTest

HERE = Path(__file__).resolve().parent
OBERON = ROOT / "bindings/oberon"
EXAMPLES = [
    OBERON / f"{name}.Mod" for name in ("Devices", "VectorSum", "MatrixProduct", "Mandelbrot")
]
TESTS = [HERE / f"{name}.Mod" for name in ("Results", "Errors", "RunFile", "Drop", "RawSum")]
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
SKIPPED = 77

# Runs a command, and prints the peak of its resident memory in KiB.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class OnAnyPlatform(CommandTest):
    platform: str
    variables: dict[str, str]
    two_devices: dict[str, str]

    @classmethod
    def setUpClass(cls):
        cls.shared = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.programs = cls.shared / "the programs"
        command = [sys.executable, OBERON / "build.py", "-o", cls.programs, *EXAMPLES, *TESTS]
        build = subprocess.run(command, capture_output=True, text=True, check=False)
        log = build.stdout + build.stderr
        if build.returncode != 0 or "warning" in log:
            raise AssertionError(log)

    def setUp(self):
        super().setUp()
        self.environment |= self.variables | {"XDG_CACHE_HOME": str(self.shared / "cache")}

    def program(self, name, *arguments, **keywords):
        return self.execute(self.programs / name, *arguments, **keywords)

    def passes(self, name, *arguments, **keywords):
        self.assertEqual(self.program(name, *arguments, **keywords).stdout, self.platform + "\n")

    def run_file(self, source, mode, name="k.cl", **keywords):
        """What RunFile prints after its platform, and what it prints on stderr."""
        self.write(name, source)
        result = self.program("RunFile", name, mode, **keywords)
        platform, _, rest = result.stdout.partition("\n")
        self.assertEqual(platform, self.platform)
        return rest, result.stderr

    def test_results(self):
        self.passes("Results")

    def test_errors(self):
        self.passes("Errors", **self.two_devices)

    def test_the_program_chooses_whether_an_error_halts_it(self):
        source = "kernel void k(global int* out) { *out = misspelt; }"
        report = (
            r"k\.cl' does not build for .*\(CL_BUILD_PROGRAM_FAILURE in ClKernels\.Load\)\n"
            r"(?s:.*):1:\d+: .*misspelt"
        )
        printed, complaint = self.run_file(source, "halt", status=1)
        self.assertEqual(printed, "")
        self.assertRegex(complaint, report)
        printed, complaint = self.run_file(source, "go")
        self.assertEqual(printed, "CL_BUILD_PROGRAM_FAILURE\n")
        self.assertNotIn("CL_", complaint)
        printed, complaint = self.run_file(source, "ignore")
        self.assertEqual(printed, "0\n")
        self.assertRegex(complaint, "never took this error: .*" + report)

    def test_a_long_file_with_a_byte_order_mark_and_a_header(self):
        self.write("kérnels/answer.h", "#define ANSWER 42\r\n")
        source = '\ufeff#include "answer.h"\r\n' + "// A comment.\r\n" * 10_000
        source += "kernel void k(global int* out) { *out = ANSWER; }"
        self.assertEqual(self.run_file(source, "halt", name="kérnels/k.cl")[0], "42\n")

    def test_a_kernel_that_crashes_ends_the_program(self):
        source = "kernel void k(global int* out) { out[*out + (1L << 60)] = 1; }"
        self.write("k.cl", source)
        self.assertNotEqual(self.program("RunFile", "k.cl", "halt", status=None).returncode, 0)

    def peak_mib(self, count, floats):
        command = [self.programs / "Drop", str(count), str(floats)]
        platform, peak = self.execute(sys.executable, "-c", MEASURE, *command).stdout.splitlines()
        self.assertEqual(platform, self.platform)
        return int(peak) / 1024

    def test_dropped_buffers_do_not_pile_up(self):
        self.passes("Drop", "10", "1")  # Later runs need no compiler, and none of its memory.
        # Kept alive, the further buffers would take 350 MiB, and then 1,600 MiB.
        self.assertLess(self.peak_mib(100_000, 1024) - self.peak_mib(10_000, 1024), 8)
        self.assertLess(self.peak_mib(440, 2**20) - self.peak_mib(40, 2**20), 160)

    def test_devices(self):
        listing = self.program("Devices", **self.two_devices).stdout
        details = r"  \w+, \d+ compute units, \d+ MiB\n"
        first, second = rf"{self.platform}: .* \(the default\)\n", rf"{self.platform}: [^\n]*\n"
        self.assertRegex(listing, rf"\A{first}{details}{second}{details}\Z")

    def test_vector_sums(self):
        expected = f"{self.platform} added 1000 numbers; the last sum is 2997\n"
        self.assertEqual(self.program("VectorSum").stdout, expected)
        self.assertEqual(self.program("RawSum").stdout, expected)

    def test_matrix_product(self):
        report = self.program("MatrixProduct", **self.two_devices).stdout
        self.assertEqual(len(set(re.findall(r"^Rows .* us on (.*)", report, re.M))), 2)
        self.assertIn("The product is right.", report)
        self.assertRegex(self.program("MatrixProduct").stdout, "(?s)no second device.* is right")

    def test_mandelbrot(self):
        self.program("Mandelbrot")
        plain = self.execute("pnmtoplainpnm", "mandelbrot.ppm").stdout.split()
        _, width, height, _, *values = plain
        self.assertEqual((width, height), ("768", "640"))

        def black_columns(row):
            line = values[2304 * row : 2304 * (row + 1)]
            return [x for x in range(768) if line[3 * x : 3 * x + 3] == ["0"] * 3]

        # A pixel is 1/256 wide, from -2.25 on, and the set has the real axis from -2 to 0.25.
        self.assertEqual(black_columns(320), list(range(64, 641)))
        self.assertEqual(black_columns(0), [])


class OnPocl(OnAnyPlatform):
    platform = "Portable Computing Language"
    variables = {"OCL_ICD_VENDORS": str(POCL), "POCL_CACHE_DIR": str(BUILD / "pocl-cache")}
    two_devices = {"POCL_DEVICES": "pthread basic"}


class OnWeft(OnAnyPlatform):
    """Also has the tests that need no particular platform, and so run once."""

    platform = "Weft"
    variables = {"OCL_ICD_VENDORS": str(BUILD / "vendors")}
    two_devices = {"WEFT_DEVICES": "cpu,discrete:1"}

    def build(self, *arguments, **keywords):
        return self.execute(sys.executable, OBERON / "build.py", *arguments, **keywords)

    def test_no_platform(self):
        (self.folder / "none").mkdir()
        for example in EXAMPLES:
            result = self.program(example.stem, status=1, OCL_ICD_VENDORS=self.folder / "none")
            self.assertRegex(result.stderr, r"\AThere is no OpenCL platform.*weft run.*PoCL.*\n\Z")
        result = self.program("RawSum", status=1, OCL_ICD_VENDORS=self.folder / "none")
        self.assertEqual(result.stdout, "There is no OpenCL platform.\n")

    def test_a_launch_that_fails_later_is_reported(self):
        source = """int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }
                    kernel void k(global int* out) { *out = f(*out + 5000); }  // Too deep"""
        printed, complaint = self.run_file(source, "halt", status=1)
        expected = "Kernel 'k' failed while it ran. (CL_OUT_OF_RESOURCES in Buffer.Read)\n"
        self.assertEqual((printed, complaint), ("", expected))

    def test_nothing_leaks(self):
        for example in ("VectorSum", "Mandelbrot"):
            self.weft("check", "--", self.programs / example)

    def test_the_other_integer_sizes(self):
        self.build("-OC", HERE / "Results.Mod", HERE / "Errors.Mod")
        self.programs = self.folder / "build-oberon"
        self.test_results()
        self.test_errors()

    def test_the_manual_shows_the_vector_sum_and_it_is_short(self):
        self.assertLessEqual(len((OBERON / "VectorSum.Mod").read_text().splitlines()), 25)
        for name in ("VectorSum.Mod", "VectorSum.cl"):
            self.assertIn((OBERON / name).read_text(), (ROOT / "docs/oberon.md").read_text())

    def test_one_module_knows_the_compiler(self):
        sources = [*EXAMPLES, *(OBERON / "framework").glob("*.Mod")]
        particular = re.compile(r"\b(SYSTEM|Heap|Modules|Platform)\b")
        users = [source.name for source in sources if particular.search(source.read_text())]
        self.assertEqual(users, ["ClHost.Mod"])

    def test_the_build_explains_itself(self):
        self.write("A.Mod", "(* IMPORT (* X; *) Y; *) MODULE A; IMPORT Out, b := B; END A.")
        self.write("B.Mod", "MODULE B; IMPORT A; END B.")
        self.assertIn("import each other", self.build("A.Mod", status=1).stderr)
        self.assertIn("No such file", self.build("Absent.Mod", status=1).stderr)
        self.assertIn("not on PATH", self.build("A.Mod", status=1, PATH=self.folder).stderr)
        self.write("B.Mod", "MODULE B; BEGIN x := 1 END B.")
        self.assertIn("undeclared identifier", self.build("A.Mod", status=1).stdout)


def skip(reason):
    print(f"Skipped: {reason}.")
    sys.exit(SKIPPED)


if __name__ == "__main__":
    suite = {"weft": OnWeft, "pocl": OnPocl}[sys.argv.pop(1)]
    if not shutil.which("voc"):
        skip("voc, the Vishap Oberon compiler, is not on PATH")
    if suite is OnPocl and not POCL.exists():
        skip("PoCL is not installed")
    unittest.main(defaultTest=suite.__name__, verbosity=2)
