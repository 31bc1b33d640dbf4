import json
import math
import unittest

from harness import HOST, KERNELS, SIMPLE, CommandTest


class Info(CommandTest):
    def test_text_and_json_list_the_same_devices(self):
        variables = {"WEFT_DEVICES": "cpu,discrete:2", "OCL_ICD_VENDORS": "/nowhere"}
        platform = json.loads(self.weft("info", "--json", **variables).stdout)
        text = self.weft("info", **variables).stdout
        self.assertEqual(platform["name"], "Weft")
        types = [device["type"] for device in platform["devices"]]
        self.assertEqual(types, ["cpu", "accelerator", "accelerator"])
        for device in platform["devices"]:
            self.assertIn(device["name"], text)
            self.assertIn("cl_khr_fp64", device["extensions"])

    def test_a_bad_setting_is_reported_once(self):
        result = self.weft("run", "--", SIMPLE, WEFT_THREADS="many")
        self.assertIn("correctly", result.stdout)
        self.assertRegex(result.stderr, r'^weft: WEFT_THREADS="many" .* 1 to 4096\n$')

    def test_usage(self):
        self.assertIn("doctor", self.weft("--help").stdout)
        for arguments in ([], ["inf"], ["run"], ["run", "--"], ["run", "-x"], ["info", "--", "x"]):
            with self.subTest(arguments=arguments):
                self.assertNotEqual(self.weft(*arguments, status=2).stderr, "")


class Run(CommandTest):
    def test_weft_is_the_only_platform(self):
        listing = self.weft("run", "--", "clinfo", "--list", OCL_ICD_VENDORS="/nowhere").stdout
        platforms = [line for line in listing.splitlines() if line.startswith("Platform")]
        self.assertEqual(platforms, ["Platform #0: Weft"])

    def test_arguments_input_and_status_pass_through(self):
        words = ["a b", "--help", "--", "$HOME", "", "build", "-o"]
        program = ["sh", "-c", 'cat; printf "<%s>" "$@"; exit 7', "sh", *words]
        for prefix in (["run", "--"], ["run"]):
            result = self.weft(*prefix, *program, stdin="in", status=7)
            self.assertEqual(result.stdout, "in" + "".join(f"<{word}>" for word in words))

    def test_a_missing_program_is_named(self):
        self.assertIn("'no-such'", self.weft("run", "--", "no-such", status=127).stderr)

    def test_a_moved_build_uses_its_own_files(self):
        root = self.install("it's moved here")
        for home in (self.folder / "home", self.write("file", "") / "home"):
            with self.subTest(home=home):
                run = [root / "bin/weft", "run", "--"]
                named = self.execute(*run, "sh", "-c", 'cat "$OCL_ICD_VENDORS"*.icd', HOME=home)
                self.assertEqual(named.stdout, f"{root}/lib/libweft.so\n")
                self.assertIn("correctly", self.execute(*run, SIMPLE, HOME=home).stdout)


class Binaries(CommandTest):
    def test_one_from_the_first_release_still_runs(self):
        """Never make this file again: it stands for those that users have."""
        results = self.weft("run", "--", HOST, KERNELS / "release-0.1.bin").stdout.split()
        expected = [(i // 32 * 32 + 31 - i % 32) ** 2 + math.isqrt(i) + 3 for i in range(64)]
        self.assertEqual(results, ["released:", *map(str, expected)])

    def test_one_that_commit_1f79d77_wrote_still_runs(self):
        """Nor this one. `strings` shows its source: collectives, pointers, atomics and printf."""
        lines = self.weft("run", "--", HOST, KERNELS / "release-1f79d77.bin").stdout.splitlines()
        mirrored = [i // 32 * 32 + 31 - i % 32 for i in range(64)]
        expected = {
            "sums": [sum(range(i // 32 * 32, i + 1)) + 40 for i in range(64)],
            "pointers": [
                (j * (1, 2, 3, 5)[j % 4] if i % 2 else i) + i // 4 for i, j in enumerate(mirrored)
            ],
            "counts": [22, 21, 21, *[0] * 61],
        }
        printed = [f"{name}: {' '.join(map(str, values))}" for name, values in expected.items()]
        self.assertCountEqual(lines, [*printed, "item 5"])


if __name__ == "__main__":
    unittest.main()
