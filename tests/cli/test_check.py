import json
import re
import unittest

from harness import HOST, KERNELS, MANDELBROT, CommandTest

OPTIONS = "-cl-std=CL3.0"


class Check(CommandTest):
    def check(self, *program, status=1, **keywords):
        result = self.weft("check", "--json", "f.json", "--", *program, status=status, **keywords)
        return result, json.loads((self.folder / "f.json").read_text())["faults"]

    def test_each_planted_fault_is_found_on_its_line_and_nothing_else(self):
        source = (KERNELS / "faulty.cl").read_text()
        marks = [re.search(r"; +// ([a-z-]+)$", line) for line in source.splitlines()]
        planted = {(mark[1], number) for number, mark in enumerate(marks, 1) if mark}
        result, faults = self.check(HOST, self.write("k.cl", source), OPTIONS)
        found = {
            (fault["kind"], item["line"])
            for fault in faults
            for item in fault["work_items"]
            if item["action"] != "return"
        }
        self.assertEqual(sorted(found), sorted(planted))

        by_kernel = {fault["kernel"]: fault for fault in faults}
        before = by_kernel["before_the_start"]
        self.assertEqual(before["count"], 2)
        self.assertEqual(
            before["memory"],
            {"space": "global", "name": "input", "offset": -8, "size": 4, "object_size": 256},
        )
        sides = by_kernel["one_byte"]["work_items"]
        self.assertEqual([side["global_id"] for side in sides], [[30, 0, 0], [2, 0, 0]])
        for kernel, name in [("local_array", "first"), ("private_array", "values")]:
            self.assertEqual(by_kernel[kernel]["memory"]["name"], name)
        self.assertIn("only 30 of a group's 32", by_kernel["early_return"]["message"])

        with self.subTest("bad accesses are suppressed"):
            self.assertIn("into_another_buffer: 0 0 ", result.stdout)
            self.assertIn("input_buffer: 0 1 2 ", result.stdout)
            self.assertIn("before_the_start: 0 0 0 1 2 ", result.stdout)

    def test_correct_kernels_are_clean_and_give_the_results_of_the_cpu(self):
        program = [HOST, KERNELS / "correct.cl", OPTIONS]
        result, _ = self.check(*program, status=0)
        self.assertEqual(result.stderr, "got a GPU\nweft check: no fault found\n")
        self.assertEqual(result.stdout, self.weft("run", "--", *program).stdout)
        self.assertEqual(result.stdout, self.weft("run", "--", *program, WEFT_DEBUG=1).stdout)

    def test_a_kernel_gets_the_sub_group_size_that_it_requires(self):
        for size in (2, 32):
            self.write(
                "k.cl",
                f"__attribute__((intel_reqd_sub_group_size({size}))) kernel void k(global int* a) "
                "{ a[get_global_id(0)] = sub_group_reduce_add(1) + 100 * get_sub_group_size(); }",
            )
            result, _ = self.check(HOST, "k.cl", status=0)
            self.assertEqual(result.stdout.split()[1:], [str(101 * size)] * 64)

    def test_an_example_is_clean(self):
        self.check(MANDELBROT, "gpu", "--frames", "2", status=0)

    def test_the_report_quotes_the_source_and_adds_up_processes(self):
        text = "\ufeffkernel void k(global int* a) {\r\n\ta[get_global_id(0) + 1] = 1;\r\n}\r\n"
        source = self.write('odd "name"\\.cl', text)
        result, faults = self.check("sh", "-c", '"$0" "$1"; "$0" "$1"', HOST, source)
        self.assertIn(
            "\nout-of-bounds in kernel k, 2 times:\n"
            "  write of 4 bytes at offset 256 of global 'a', which has 256 bytes\n"
            "  write by work-item 63 (local id 31 in group 1)\n"
            f"    at {source}:2\n"
            "    | a[get_global_id(0) + 1] = 1;\n"
            "\nweft check: 1 fault found\n",
            result.stderr,
        )
        self.assertEqual(faults[0]["work_items"][0]["file"], str(source))

    def test_source_without_a_file_and_its_headers_are_quoted(self):
        self.write("bad.h", "void bad(global int* p) {\n  p[-1] = 1; }")
        text = '#include "bad.h"\nkernel void k(global int* a) { bad(a); a[64] = 1; }'
        _, faults = self.check(HOST, "/dev/stdin", stdin=text)
        quoted = [fault["work_items"][0]["source"] for fault in faults]
        self.assertEqual(quoted, ["p[-1] = 1; }", text.splitlines()[1]])

    def test_a_binary_is_checked_too(self):
        self.write("k.cl", "kernel void k(global int* a) {\n  a[64] = 1;\n}")
        self.weft("build", "k.cl", "-o", "k.bin")
        _, (fault,) = self.check(HOST, "k.bin")
        self.assertEqual((fault["count"], fault["work_items"][0]["line"]), (64, 2))

    def test_misuse_of_the_api(self):
        _, faults = self.check(HOST, "--misuse")
        expected = [
            ("failed-call", 3, "clEnqueueReadBuffer returned CL_INVALID_VALUE: offset is 4"),
            ("mapped-use", 1, "writes a buffer of 256 bytes while 16 bytes at offset 0 are mapped"),
            ("released-use", 1, "clReleaseProgram returned CL_INVALID_PROGRAM"),
            ("released-use", 1, "CL_INVALID_MEM_OBJECT: buffer has been released"),
            ("leak", 2, "the memory object from clCreateBuffer"),
        ]
        for fault, (kind, count, message) in zip(faults, expected, strict=True):
            self.assertEqual((fault["kind"], fault["count"]), (kind, count))
            self.assertIn(message, fault["message"])

    def test_probes_for_what_other_vendors_have_are_no_faults(self):
        self.assertEqual(self.check(HOST, "--probe", status=0)[1], [])

    def test_the_status_of_a_failing_program_is_kept(self):
        result, _ = self.check("sh", "-c", "exit 5", status=5)
        self.assertIn("did not use Weft", result.stderr)


if __name__ == "__main__":
    unittest.main()
