import unittest

from harness import BUILD, CommandTest


class Doctor(CommandTest):
    def doctor(self, status, **variables):
        variables.setdefault("OCL_ICD_VENDORS", BUILD / "vendors")
        return self.weft("doctor", status=status, **variables).stdout

    def test_a_healthy_system(self):
        report = self.doctor(0, WEFT_DEVICES="cpu,discrete:1")
        self.assertIn("programs find: Weft", report)
        self.assertEqual(report.count("runs a kernel correctly"), 2)
        self.assertTrue(report.endswith("No problem found.\n"))

    def test_says_how_to_register_weft(self):
        report = self.doctor(0, OCL_ICD_VENDORS=self.folder)
        self.assertIn("programs find no platform", report)
        self.assertIn("weft run -- PROGRAM", report)

    def test_survives_and_explains_each_broken_driver(self):
        faulty = BUILD / "tests/cli"
        drivers = {
            "crash": (f"{faulty}/libfaulty_CRASH.so\n", r"crashed \(Segmentation fault\)"),
            "exit": (f"{faulty}/libfaulty_EXIT.so\n", "ended the process with status 0"),
            "other": (f"{faulty}/libfaulty_NO_ENTRY.so\n", "not an OpenCL driver"),
            "absent": ("libabsent.so\n", "No such file"),
            "windows": (f"{BUILD}/lib/libweft.so\r\n", r'libweft\.so\\r"'),
            "empty": ("", 'holds ""'),
        }
        for name, (content, _) in drivers.items():
            self.write(f"vendors/{name}.icd", content)
        report = self.doctor(1, OCL_ICD_VENDORS=self.folder / "vendors")
        for name, (_, reason) in drivers.items():
            self.assertRegex(report, rf"PROBLEM .*/{name}\.icd.*{reason}.*\n +fix +\w")
        self.assertIn("the loader cannot list the platforms", report)
        self.assertIn("runs a kernel correctly", report)

    def test_settings_and_cache(self):
        report = self.doctor(
            1, WEFT_THREADS="x", WEFT_THREDS=2, WEFT_CACHE_DIR=self.write("file", "") / "cache"
        )
        self.assertRegex(report, 'PROBLEM +WEFT_THREADS="x"')
        self.assertIn("WEFT_THREDS is not one of Weft's settings", report)
        self.assertRegex(report, "PROBLEM .*Not a directory\n +fix +Set WEFT_CACHE_DIR")

    def test_a_broken_installation(self):
        root = self.install("broken")
        (root / "lib/weft/weft-compiler").unlink()
        (root / "lib/libweft.so").write_text("")
        report = self.execute(root / "bin/weft", "doctor", status=1).stdout
        self.assertRegex(report, "PROBLEM +cannot start .*weft-compiler")
        self.assertRegex(report, "PROBLEM +Weft does not load: .*too short")


if __name__ == "__main__":
    unittest.main()
