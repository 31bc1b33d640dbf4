"""`weft check` on unified shared memory, and SYCL programs where Intel's tools are installed.

WEFT_TEST_ICPX is the command of Intel's compiler, and WEFT_TEST_DPNP a Python that has dpnp.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, CommandTest

EXAMPLE = ROOT / "examples/sycl.cpp"
ICPX = shlex.split(os.environ.get("WEFT_TEST_ICPX", "icpx"))
DPNP = os.environ.get("WEFT_TEST_DPNP")


class CheckingTest(CommandTest):
    def faults(self, *program, **keywords):
        self.weft("check", "--json", "f.json", "--", *program, status=None, **keywords)
        report = json.loads((self.folder / "f.json").read_text())
        self.assertTrue(report["used_weft"])
        return report["faults"]


class Allocations(CheckingTest):
    def mistake(self, name, **variables):
        program = BUILD / "bin/weft-test-usm-mistakes"
        faults = self.faults(program, f"--gtest_filter=Mistake.{name}", **variables)
        return sorted(
            (
                fault["kind"],
                [item["line"] for item in fault.get("work_items", [])],
                fault["message"],
            )
            for fault in faults
        )

    def test_correct_use_is_clean(self):
        self.assertEqual(self.mistake("None"), [])

    def test_an_overrun_is_found_through_an_argument_and_through_a_struct(self):
        direct, hidden = self.mistake("Overrun")
        self.assertEqual([direct[:2], hidden[:2]], [("out-of-bounds", [3]), ("out-of-bounds", [4])])
        self.assertRegex(direct[2], "offset 16 of global 'argument', which has 16 bytes")
        self.assertRegex(hidden[2], "offset 16 of .*, which has 12 bytes")

    def test_freed_memory_is_known_to_kernels_and_to_copies(self):
        found = [fault[:2] for fault in self.mistake("UseAfterFree")]
        self.assertEqual(found, [("released-use", lines) for lines in ([], [3], [4])])

    def test_the_wrong_device_and_the_wrong_context(self):
        found = [fault[:2] for fault in self.mistake("OtherDevice", WEFT_DEVICES="discrete:2")]
        self.assertEqual(found, [("wrong-device", [3]), ("wrong-device", [4])])
        ((kind, _, message),) = self.mistake("OtherContext")
        self.assertEqual(kind, "wrong-device")
        self.assertIn("another context's memory", message)


def line_of(words):
    lines = EXAMPLE.read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if words in line]
    return number


@unittest.skipUnless(shutil.which(ICPX[0]), "Intel's SYCL compiler is not installed")
class Example(CheckingTest):
    @classmethod
    def setUpClass(cls):
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "weft-sycl"
        libraries = Path(shutil.which(ICPX[0])).parents[1] / "lib"
        options = ["-fsycl", "-O2", "-g", f"-Wl,-rpath,{libraries}"]
        subprocess.run([*ICPX, *options, EXAMPLE, "-o", cls.program], check=True)

    def setUp(self):
        super().setUp()
        self.environment["SYCL_DEVICE_ALLOWLIST"] = "BackendName:opencl"

    def test_it_counts_correctly_and_has_no_fault(self):
        self.assertRegex(self.weft("run", "--", self.program).stdout, "^Weft: .* correctly")
        self.assertEqual(self.faults(self.program), [])

    def test_its_mistakes_are_found_on_their_lines(self):
        for mistake, kind, words in [
            ("overrun", "out-of-bounds", "const int number ="),
            ("race", "data-race", "counts[place] += own[place]"),
        ]:
            found = {
                (fault["kind"], Path(item["file"]).name, item["line"])
                for fault in self.faults(self.program, mistake)
                for item in fault["work_items"]
            }
            self.assertEqual(found, {(kind, EXAMPLE.name, line_of(words))})

    def test_the_debugger_stops_in_a_kernel(self):
        line = line_of("own[place] = 0")
        script = f"set confirm off\nbreak sycl.cpp:{line}\nrun\nprint weft_local_id\nquit\n"
        said = self.weft("debug", "--", self.program, stdin=script).stdout
        self.assertRegex(said, rf"{line}\s+own\[place\] = 0;[\s\S]*\$1 = {{0, 0, 0}}")


@unittest.skipUnless(DPNP, "WEFT_TEST_DPNP names no Python with dpnp")
class Dpnp(CommandTest):
    def test_it_sorts_and_sums(self):
        script = (
            "import dpnp\n"
            "x = dpnp.sort(dpnp.arange(1000)[::-1] ** 2)\n"
            "print(x.sycl_device.sycl_platform.name, x[3], x.sum())"
        )
        said = self.weft("run", "--", DPNP, "-c", script).stdout
        self.assertEqual(said, f"Weft 9 {sum(n * n for n in range(1000))}\n")


if __name__ == "__main__":
    unittest.main()
