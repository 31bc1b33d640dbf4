import re
import unittest

from harness import HOST, KERNELS, CommandTest

SMOOTH = (KERNELS / "smooth.cl").read_text()


class Debug(CommandTest):
    def gdb(self, command, *lines, status=0):
        """What gdb said, and the values that it printed."""
        script = "\n".join(["set confirm off", "set width 0", *lines, "quit\n"])
        result = self.weft(*command, stdin=script, status=status)
        said = result.stdout + result.stderr
        return said, re.findall(r"\$\d+ = (.*)", said)

    def test_a_conditional_breakpoint_a_step_and_prints_after_a_barrier(self):
        said, values = self.gdb(
            ["debug", "--", HOST, self.write("smooth.cl", SMOOTH)],
            "break smooth.cl:15 if weft_global_id[0] == 37",
            "run",
            "next",
            "next",
            "next",
            *(f"print {name}" for name in ("id", "mirrored", "vector", "history", "sample")),
            *(f"print {name}" for name in ("tile[31]", "input[5]", "zero")),
            *(f"print weft_{name}_id" for name in ("global", "local", "group")),
            "step",
            "next",
            "print doubled",
            "backtrace",
            "set var doubled = 1000",
            "continue",
        )
        self.assertEqual(
            values,
            ["37", "58", "{37, 1, 2, 3}", "{37, 38, 39}", "{count = 37, weight = 0.5}"]
            + ["63", "5", "0", "{37, 0, 0}", "{5, 0, 0}", "{1, 0, 0}", "74"],
            said,
        )
        self.assertIn("int sum = mirrored + twice(id);", said)
        self.assertRegex(said, r"#0 +twice \(n=37\) at .*smooth.cl:5\n#1 +smooth .*smooth.cl:18")
        results = re.search(r"smooth: (.*)", said)[1].split()
        self.assertEqual(results[36:38], ["204", "1133"])

    def test_a_breakpoint_by_kernel_name_in_source_without_a_file(self):
        said, values = self.gdb(
            ["debug", "--", HOST, self.write("text", SMOOTH)],
            "break smooth",
            "run",
            "print input[3]",
            "delete",
            "break program.cl:19 if id == 2",
            "continue",
            "print sum",
        )
        self.assertEqual(values, ["3", "33"], said)
        self.assertIn("int id = get_global_id(0);", said)

    def test_check_stops_at_the_first_fault(self):
        source = self.write("smooth.cl", SMOOTH.replace("input[id]", "(input + 1)[id]"))
        said, values = self.gdb(
            ["check", "--break", "--", HOST, source], "print id", "continue", status=1
        )
        self.assertEqual(values, ["63"], said)
        self.assertRegex(said, r"in smooth \([^)]*\)\s+at .*smooth.cl:15\n15\s+tile\[")
        self.assertIn("exited normally", said)


if __name__ == "__main__":
    unittest.main()
