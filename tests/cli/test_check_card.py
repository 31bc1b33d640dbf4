"""`weft check --device gpu`, on the simulated card, or on a real one with WEFT_TEST_DEVICE=gpu."""

import json
import os
import re
import shutil
import unittest

from harness import BUILD, EMULATED, HOST, KERNELS, SCALE, CommandTest

OPTIONS = "-cl-std=CL3.0"
MOCK = {"LD_LIBRARY_PATH": str(BUILD / "tests/nvidia/mock"), "MOCK_CUDA_RUNS_PTX": "1"}

THROUGH_MEMORY = """constant int table[2] = {1, 2}, other[3] = {3, 4, 5};
global int counters[4];
kernel void k(global int* a, global int* input, global int* fresh, global int* part,
              local int* scratch, int zero) {
  int i = get_global_id(0);
  scratch[get_local_id(0)] = 7;
  int* pointers[3] = {input, &zero, scratch};
  constant int* tables[2] = {table, other};
  a[i] = pointers[i % 3][i % 3 == 2 ? i % 32 : 0] + tables[i % 2][1];
  a[i] += pointers[3 * zero][i == 5 ? 1 << 28 : 0];
  a[i] += counters[i == 6 ? 4 : 0];
}"""

OVERRUNS_SPIRV = """
import numpy, pyopencl as cl
context = cl.create_some_context(interactive=False)
(scale,) = cl.Program(context, open("scale.spv", "rb").read()).build().all_kernels()
ten_floats = cl.Buffer(context, cl.mem_flags.READ_WRITE, 40)
scale(cl.CommandQueue(context), (11,), None, ten_floats, numpy.float32(3)).wait()
"""


class Card(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment["WEFT_DEVICES"] = "gpu"
        if os.environ.get("WEFT_TEST_DEVICE") != "gpu":
            self.environment |= MOCK | {"MOCK_CUDA_CARDS": "80"}

    def check(self, *program, status=1, **keywords):
        options = ["--device", "gpu", "--json", "f.json"]
        result = self.weft("check", *options, "--", *program, status=status, **keywords)
        return result, json.loads((self.folder / "f.json").read_text())["faults"]

    def test_each_bad_address_is_found_on_its_line_and_the_card_goes_on(self):
        source = (KERNELS / "faulty.cl").read_text()
        source = source[: source.index("KERNEL(input_buffer)")]
        rows = slice(source.index("KERNEL(into_the_next_row)"), source.index("KERNEL(misaligned_s"))
        source = source.replace(source[rows], "")  # They stay inside their objects.
        source = re.sub(r".*values\[five\].*", "", source)  # The compiler drops it.
        marks = [re.search(r"; +// ([a-z-]+)$", line) for line in source.splitlines()]
        planted = {(mark[1], number) for number, mark in enumerate(marks, 1) if mark}
        result, faults = self.check(
            HOST, self.write("k.cl", source), OPTIONS, WEFT_KEEP_FILES="kept"
        )
        self.assertIn("got a GPU", result.stderr)
        found = {(fault["kind"], fault["work_items"][0]["line"]) for fault in faults}
        self.assertEqual(sorted(found), sorted(planted))
        self.assertIn(
            "\nout-of-bounds in kernel past_the_end:\n"
            "  write of 4 bytes at offset 256 of global 'a', which has 256 bytes\n"
            "  write by work-item 63 (local id 31 in group 1)\n",
            result.stderr,
        )
        names = {fault["kernel"]: fault.get("memory", {}).get("name") for fault in faults}
        for kernel, name in [
            ("local_array", "first"),
            ("local_argument", "scratch"),
            ("private_array", "values"),
            ("constant_array", "table"),
            ("through_a_choice", "part"),
            ("wild_pointer", None),
        ]:
            self.assertEqual(names[kernel], name)
        self.assertIn("into_another_buffer: 0 0 ", result.stdout)
        self.assertIn("before_the_start: 0 0 0 1 2 ", result.stdout)

        listings = sorted((self.folder / "kept").glob("*.ptx"))
        self.assertEqual(len(listings), source.count("\nKERNEL("))
        for listing in listings:
            with self.subTest("a record is one store", listing=listing.name):
                self.assertRegex(listing.read_text(), r"st\.global\.v2\.b64")
                if shutil.which("ptxas"):
                    (target,) = re.findall(r"^\.target (\w+)", listing.read_text(), re.MULTILINE)
                    self.execute("ptxas", f"-arch={target}", listing, "-o", os.devnull)

    def test_correct_kernels_are_clean_and_give_the_plain_results(self):
        # The simulated card lacks the approximate division.
        program = [
            HOST,
            KERNELS / "correct.cl",
            OPTIONS + " -cl-fp32-correctly-rounded-divide-sqrt",
        ]
        result, _ = self.check(*program, status=0)
        self.assertEqual(result.stderr, "got a GPU\nweft check: no fault found\n")
        self.assertEqual(result.stdout, self.weft("run", "--", *program).stdout)

    def test_pointers_that_went_through_memory_and_the_programs_variables(self):
        result, faults = self.check(HOST, self.write("k.cl", THROUGH_MEMORY), OPTIONS)
        items = [fault["work_items"][0] for fault in faults]
        self.assertEqual(
            [(item["line"], item["global_id"][0]) for item in items], [(10, 5), (11, 6)]
        )
        self.assertIn("k: 2 4 9 4 2 11 2 ", result.stdout)

    def test_allocations_through_an_argument_and_through_a_struct(self):
        program = BUILD / "bin/weft-test-usm-mistakes"
        for name, expected in [
            ("None", []),
            ("Overrun", [("argument", 16, 16), ("holder", 16, 12)]),
        ]:
            _, faults = self.check(
                program,
                f"--gtest_filter=Mistake.{name}",
                status=1 if expected else 0,
                WEFT_TEST_DEVICE="gpu",
            )
            places = [fault["memory"] for fault in faults]
            found = [(each["name"], each["offset"], each["object_size"]) for each in places]
            self.assertEqual(found, expected)

    def test_forms_keep_the_checks_that_they_need(self):
        program = [BUILD / "bin/weft-test-usm-mistakes", "--gtest_filter=Mistake.EdgeOfAPlane"]
        _, (fault,) = self.check(*program, WEFT_TEST_DEVICE="gpu", WEFT_KEEP_FILES="kept")
        self.assertGreater(len(list((self.folder / "kept").glob("*.ptx"))), 3)
        self.assertEqual((fault["count"], fault["memory"]["offset"]), (8, 4 * 2047))
        (item,) = fault["work_items"]
        self.assertEqual(
            [item["global_id"], item["local_id"], item["group_id"]],
            [[163, 231, 0], [15, 3, 0], [3, 7, 0]],
        )

    @unittest.skipIf(EMULATED, "PyOpenCL is the host's")
    @unittest.skipUnless((BUILD / "copyright-spirv-llvm-translator").exists(), "no SPIR-V reader")
    def test_an_argument_without_a_name_is_known_by_its_place(self):
        source = self.write("scale.cl", SCALE)
        self.execute("clang-22", "--target=spirv64", "-c", source, "-o", "scale.spv")
        result, _ = self.check("/usr/bin/python3", "-c", OVERRUNS_SPIRV)
        self.assertIn("at offset 40 of global 'argument 0', which has 40 bytes", result.stderr)

    def test_without_a_card_it_says_so(self):
        result, _ = self.check(HOST, "--probe", status=3, **MOCK, MOCK_CUDA_CARDS="")
        self.assertIn("did not use Weft on a GPU", result.stderr)
        self.weft("check", "--device", "gpu", "--break", "--", "true", status=2)


if __name__ == "__main__":
    unittest.main()
