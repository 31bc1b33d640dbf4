import json
import unittest

from harness import HOST, CommandTest

SOURCE = """kernel void first(global int* a, global int* input) {
  a[64] = 1;
  a[get_global_id(0)] = input[-1];
}
kernel void second(global int* a) {
  local int tile[32];
  if (get_local_id(0) == 0) tile[0] = 1;
  a[get_global_id(0)] = tile[0];
}
"""
WRITE, READ, RACE = ("out-of-bounds", 2), ("out-of-bounds", 3), ("data-race", 8)


class Suppress(CommandTest):
    def check(self, *files, status=1, program=(HOST, "my kernels/k.cl")):
        self.write("my kernels/k.cl", SOURCE)
        options = []
        for number, content in enumerate(files):
            options += ["--suppress", self.write(f"{number}.txt", content).name]
        result = self.weft("check", "--json", "f.json", *options, "--", *program, status=status)
        path = self.folder / "f.json"
        return result, json.loads(path.read_text() or "{}") if path.exists() else None

    def suppressed(self, content):
        _, report = self.check(content, status=None)
        return {(each["kind"], each["work_items"][0]["line"]) for each in report["suppressed"]}

    def test_a_rule_takes_the_faults_that_meet_all_its_conditions(self):
        for rule, expected in [
            ("out-of-bounds", {WRITE, READ}),
            ("* kernel=fi*", {WRITE, READ}),
            ("* kernel=fi", set()),
            ("out-of-bounds kernel=second", set()),
            ("* at=k.cl:3", {READ}),
            ('out-of-bounds at="./my kernels/k.cl"', {WRITE, READ}),
            (f"* at='{self.folder}/my kernels/k.cl:2'", {WRITE}),
            ("* at=kernels/k.cl", set()),
            ("data-race at=*.cl:7 at=k.cl:8", {RACE}),
            ("data-race at=k.cl:7 at=k.cl:2", set()),
            ("* memory='input'", {READ}),
            ("""* message="write of * of global 'a'" # judged""", {WRITE}),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.suppressed(rule), expected)

    def test_suppressed_faults_are_counted_and_do_not_fail_the_run(self):
        result, report = self.check("data-race\n* memory=a\n")
        self.assertNotIn("data-race", result.stderr)
        self.assertIn("input[-1]", result.stderr)
        count = len(report["suppressed"])
        self.assertIn(f"weft check: 1 fault found, and {count} suppressed\n", result.stderr)

        result, report = self.check("data-race", "\nout-of-bounds", status=0)
        self.assertIn(f"weft check: no fault found, and {count + 1} suppressed\n", result.stderr)
        self.assertEqual(report["faults"], [])
        self.assertEqual({each["rule"] for each in report["suppressed"]}, {"0.txt:1", "1.txt:2"})

    def test_faults_of_the_host(self):
        rules = "leak message=clCreateBuffer\nreleased-use\nmapped-use kernel=set\n* at=*\n"
        _, report = self.check(rules, program=(HOST, "--misuse"))
        self.assertEqual([fault["kind"] for fault in report["faults"]], ["failed-call"])

    def test_files_as_editors_save_them(self):
        text = "# Müller's list\n\n\t* \tat=k.cl:3  \n  # more\n* at=k.cl:2"
        for content in [
            ("\ufeff" + text.replace("\n", "\r\n")).encode(),
            text.replace("\n", "\r").encode("latin-1"),
            ("\ufeff" + text).encode("utf-16-le"),
            ("\ufeff" + text).encode("utf-16-be"),
        ]:
            with self.subTest(content[:4]):
                self.assertEqual(self.suppressed(content), {WRITE, READ})
        self.assertEqual(self.suppressed(b""), set())

    def test_bad_lines_are_named_before_the_program_runs(self):
        lines = {
            "data_race": "is no kind of fault",
            "data-race in kernel k": '"in" is no condition',
            "leak kernel = k": "kernel has no value",
            "* at=k.cl:3-5": "neither FILE nor FILE:LINE",
            "* at=k.cl:99999999999": "neither FILE nor FILE:LINE",
            '* message="open': "a quote is not closed",
            "* kernel=\u201ck\u201d": "curly quote",
        }
        result, _ = self.check("leak\r\n" + "\r\n".join(lines), program=("echo", "ran"))
        self.assertEqual(result.stdout, "")
        said = result.stderr.splitlines()
        for number, (line, cause) in enumerate(zip(said, lines.values(), strict=True), 2):
            self.assertRegex(line, f"^weft: 0.txt:{number}: .*{cause}")
        result = self.weft("check", "--suppress", "absent.txt", "--", "echo", "ran", status=1)
        self.assertIn("absent.txt", result.stderr)


if __name__ == "__main__":
    unittest.main()
