"""The examples for Python and Java, and the generator of Oberon's binding."""

import re
import sys
import unittest

from harness import ROOT, CommandTest

BINDINGS = ROOT / "bindings"
RESULT = "Weft added 1000 numbers; the last sum is 2997\n"


class Languages(CommandTest):
    def expect_no_platform(self, *command):
        (self.folder / "none").mkdir(exist_ok=True)
        result = self.execute(*command, status=1, OCL_ICD_VENDORS=self.folder / "none")
        self.assertRegex(result.stdout + result.stderr, r"\AThere is no OpenCL platform.*\n\Z")

    def expect_sum(self, *command):
        self.assertEqual(self.weft("run", "--", *command).stdout, RESULT)
        self.expect_no_platform(*command)

    def test_python(self):
        self.expect_sum("/usr/bin/python3", BINDINGS / "python/vector_sum.py")

    def test_java(self):
        library = "-Djava.library.path=/usr/lib/jni"
        source = BINDINGS / "java/VectorSum.java"
        self.expect_sum("java", library, "-cp", "/usr/share/java/lwjgl.jar", source)

    def generate(self, *arguments, **keywords):
        return self.execute(sys.executable, BINDINGS / "oberon/generate.py", *arguments, **keywords)

    def test_the_oberon_binding_covers_the_header(self):
        self.generate()
        module = (self.folder / "OpenCL.Mod").read_text()
        with open("/usr/include/CL/cl.h") as header:
            functions = set(re.findall(r"^ *cl([A-Z]\w+)\(", header.read(), re.M))
        self.assertGreater(len(functions), 100)
        self.assertEqual(set(re.findall(r"PROCEDURE (\w+)\*", module)), functions | {"ErrorName"})
        for text in (
            "DeviceTypeGpu* = 4;",
            '-5 THEN COPY("CL_OUT_OF_RESOURCES", name)',
            "SVMAlloc*(context: Address; flags: Long; size: Size; alignment: Int): Address;",
        ):
            self.assertIn(text, module)
        wrong = self.generate("--header", self.write("x.h", "int x;"), status=1)
        self.assertIn("not CL/cl.h", wrong.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
