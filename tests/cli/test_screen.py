"""The vectorised screens of `weft check`, with the fibers as their oracle."""

import json
import re
import unittest

from harness import HOST, KERNELS, MANDELBROT, CommandTest

OPTIONS = "-cl-std=CL3.0"


def on_fibers(log):
    return set(re.findall(r"kernel '(\w+)' is checked on fibers", log))


def results(output):
    """Without those of the kernels that read what the stack happens to hold."""
    return [line for line in output.splitlines() if not line.startswith("unset_")]


class Screen(CommandTest):
    def check(self, screen, *program, flags=(), status=1):
        result = self.weft(
            *("check", *flags, "--json", "f.json", "--", *program),
            status=status,
            WEFT_CHECK_SCREEN=screen,
            WEFT_THREADS=1,
            WEFT_LOG=1,
        )
        faults = json.loads((self.folder / "f.json").read_text())["faults"]
        # That kernel's index is the distance between two addresses.
        return result, [fault for fault in faults if fault["kernel"] != "into_another_buffer"]

    def test_faults_are_reported_as_on_the_fibers_and_leave_the_same_results(self):
        program = [HOST, KERNELS / "faulty.cl", OPTIONS]
        plain, expected = self.check(0, *program)
        screened, faults = self.check("eager", *program)
        self.assertEqual(faults, expected)
        self.assertEqual(results(screened.stdout), results(plain.stdout))
        self.assertEqual(
            on_fibers(screened.stderr), {"into_another_buffer", *(f["kernel"] for f in faults)}
        )
        line = next(f["work_items"][0]["line"] for f in faults if f["kernel"] == "past_the_end")
        self.assertIn(f"suspects a fault at line {line}\n", screened.stderr)

    def test_correct_kernels_pass_their_screens(self):
        program = [HOST, KERNELS / "correct.cl", OPTIONS]
        screened, _ = self.check("eager", *program, status=0)
        self.assertEqual(screened.stdout, self.weft("run", "--", *program).stdout)
        self.assertEqual(
            on_fibers(screened.stderr),
            {
                "built_ins",  # It prints.
                "compare_and_swap",  # An atomic orders the accesses of these two.
                "last_group_sums",
                "same_value",  # It also reads what several write.
            },
        )

    def test_a_suspected_launch_changes_memory_once(self):
        self.write(
            "k.cl",
            "kernel void k(global int* a, global int* input) {"
            " int i = get_global_id(0); a[i] += 5; atomic_add(a + i, input[i + 1]); }",
        )
        for flags in ((), ("--bounds",)):
            result, (fault,) = self.check("eager", HOST, "k.cl", flags=flags)
            self.assertEqual((fault["kind"], fault["count"]), ("out-of-bounds", 1))
            self.assertEqual(result.stdout.split()[1:], [*map(str, range(6, 69)), "5"])

    def test_a_sub_group_may_wait_for_a_later_one(self):
        self.write(
            "k.cl",
            """__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int* a) {
              local atomic_int turn;
              if (get_local_id(0) == 0)
                atomic_init(&turn, 3);
              barrier(CLK_LOCAL_MEM_FENCE);
              if (get_sub_group_local_id() == 0) {
                while (atomic_load(&turn) != get_sub_group_id()) {}
                atomic_fetch_sub(&turn, 1);
              }
              a[get_global_id(0)] = sub_group_reduce_add(1);
            }""",
        )
        for screen in (0, "eager"):
            result, _ = self.check(screen, HOST, "k.cl", OPTIONS, status=0)
            self.assertEqual(result.stdout.split()[1:], ["8"] * 64)

    def test_bounds_alone_report_only_bad_addresses(self):
        program = [HOST, KERNELS / "faulty.cl", OPTIONS]
        kinds = ("out-of-bounds", "misaligned", "read-only-write")
        expected = [fault for fault in self.check(0, *program)[1] if fault["kind"] in kinds]
        for screen in (0, "eager"):
            self.assertEqual(self.check(screen, *program, flags=["--bounds"])[1], expected)

    def test_only_a_long_launch_gets_one_unasked(self):
        result, _ = self.check(1, MANDELBROT, "gpu", "--frames", "2", status=0)
        self.assertIn("kernel 'mandelbrot' gets a screen", result.stderr)
        self.assertNotIn("mandelbrot", on_fibers(result.stderr))
        self.write("k.cl", "kernel void k(global int* a) { a[get_global_id(0)] = 1; }")
        self.assertNotIn("screen", self.check(1, HOST, "k.cl", status=0)[0].stderr)


if __name__ == "__main__":
    unittest.main()
