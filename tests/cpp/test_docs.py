"""The C++ programs in the docs print what the docs say, and misuse gives a short compile error."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILE = [os.environ.get("CXX", "c++"), "-std=c++20", "-I", str(ROOT / "include"), "-xc++", "-"]
EXAMPLE = re.compile(r"```cpp\n(#include[^`]*)```[^`]*```text\n([^`]*)```")


class Docs(unittest.TestCase):
    def test_programs_print_what_is_shown(self):
        examples = EXAMPLE.findall((ROOT / "docs/cpp.md").read_text())
        self.assertEqual(len(examples), 4)
        for source, output in examples:
            with self.subTest(output), tempfile.TemporaryDirectory() as folder:
                program = Path(folder, "example")
                command = [*COMPILE, "-Wall", "-Wextra", "-Werror", "-lOpenCL", "-o", program]
                subprocess.run(command, input=source, text=True, check=True)
                self.assertEqual(subprocess.check_output([program], text=True), output)

    def test_misuse_is_named(self):
        source = """#include <weft/stream.hpp>
            void misuse(const weft::Stream<int>& stream, const weft::Kernel& kernel, float* host) {
              weft::map([](auto x) { return x > 0 ? x : -x; }, stream);
              weft::map([](auto x) { return x; }, stream, stream);
              kernel(host);
            }"""
        command = [*COMPILE, "-fsyntax-only"]
        errors = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
        for advice in ("Use weft::select", "one parameter for each stream", "in a weft::Vector"):
            self.assertIn(advice, errors.stderr)
        self.assertEqual(errors.stderr.count("error: "), 3, errors.stderr)


if __name__ == "__main__":
    unittest.main()
