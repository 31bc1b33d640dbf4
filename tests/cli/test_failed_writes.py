"""Full disks, closed pipes and limits: each failure names its cause, and loses nothing."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from harness import EMULATED, HOST, MANDELBROT, SCALE, SIMPLE, WEFT, CommandTest

NO_SPACE = "No space left on device"
FAULTY = "kernel void k(global int* a) { a[64] = 1; }"
OWN_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]


class ShellTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.cl", SCALE)
        self.write("faulty.cl", FAULTY)
        self.environment |= {"weft": WEFT, "host": HOST, "simple": SIMPLE, "mandelbrot": MANDELBROT}

    def shell(self, script, prefix=(), **keywords):
        return self.execute(*prefix, "bash", "-c", script, **keywords)

    def load(self, name):
        return json.loads((self.folder / name).read_text())

    def need(self, *command):
        if subprocess.run(command, capture_output=True).returncode != 0:
            self.skipTest("this system allows no namespaces")


class FullDisk(ShellTest):
    """`disk` is a file system without a free block, which holds `disk/old`."""

    def on_full_disk(self, script, before="", **keywords):
        self.need(*OWN_MOUNTS, "mount", "-t", "tmpfs", "none", self.folder)
        (self.folder / "disk").mkdir(exist_ok=True)
        fill = (
            "mount -t tmpfs -o size=64k none disk || exit 99; printf earlier >disk/old\n"
            f"{before}\n cat /dev/zero >disk/filler 2>/dev/null\n"
        )
        look = "\nstatus=$?; cp disk/old kept; ls -A disk >listing; exit $status"
        result = self.shell(fill + script + look, OWN_MOUNTS, **keywords)
        self.assertEqual((self.folder / "kept").read_text(), "earlier")
        self.assertNotRegex((self.folder / "listing").read_text(), "draft|part|new")
        return result

    def test_check_finds_and_quotes_a_fault_with_a_full_tmpdir(self):
        script = 'TMPDIR=$PWD/disk "$weft" check -- "$host" /dev/stdin'
        result = self.on_full_disk(script, status=1, stdin=FAULTY)
        self.assertIn("out-of-bounds in kernel k, 64 times", result.stderr)
        self.assertIn(f"| {FAULTY}", result.stderr)

    def test_trace_has_every_event_with_a_full_tmpdir(self):
        self.weft("trace", "-o", "usual.json", "--", SIMPLE)
        self.on_full_disk('TMPDIR=$PWD/disk "$weft" trace -o t.json -- "$simple"')
        events = [self.load(name)["traceEvents"] for name in ("usual.json", "t.json")]
        self.assertEqual(len(events[0]), len(events[1]))

    def test_a_timeline_that_does_not_fit_goes_elsewhere(self):
        result = self.on_full_disk('"$weft" trace -o disk/old -- "$simple"', status=1)
        self.assertIn(f"cannot write 'disk/old': {NO_SPACE}", result.stderr)
        rescued = re.search(r"The timeline is in (.*) instead", result.stderr)[1]
        self.assertIn("square", [event["name"] for event in self.load(rescued)["traceEvents"]])

    def test_an_old_file_outlives_a_result_that_does_not_fit(self):
        for before, command in [
            ("", '"$weft" build k.cl -o disk/old'),
            ("", '"$weft" build k.cl -o disk/new'),
            ("ln disk/old disk/link", '"$weft" build k.cl --emit ir -o disk/link'),
            ("", '"$weft" check --json disk/old -- true'),
            ("", '"$weft" run -- "$mandelbrot" --frames 1 --output disk/old'),
        ]:
            with self.subTest(command):
                self.assertIn(NO_SPACE, self.on_full_disk(command, before, status=1).stderr)

    def test_a_full_cache_costs_only_time_and_the_doctor_says_so(self):
        script = 'export WEFT_CACHE_DIR=disk/cache; WEFT_LOG=1 "$weft" run -- "$simple" &&'
        result = self.on_full_disk(script + '"$weft" doctor', status=1)
        self.assertIn("correctly", result.stdout)
        self.assertRegex(result.stderr, f"a build is not cached: .*{NO_SPACE}")
        self.assertRegex(result.stdout, f"PROBLEM +every run compiles .*{NO_SPACE}")

    def test_kept_files_that_do_not_fit_are_named(self):
        result = self.on_full_disk('WEFT_KEEP_FILES=disk/kept "$weft" run -- "$simple"')
        for suffix in ("cl", "ll", "s", "so"):
            self.assertRegex(result.stderr, rf"WEFT_KEEP_FILES: .*\.{suffix}': {NO_SPACE}")


class Streams(ShellTest):
    def test_output_that_cannot_be_written_is_a_failure(self):
        commands = ["info", "info --json", "cache", "doctor", "--help", "--version", "build k.cl"]
        for command in [*commands, "build k.cl --emit asm", 'run -- "$simple"']:
            with self.subTest(command):
                result = self.shell(f'"$weft" {command} >/dev/full', status=1)
                self.assertIn(f"annot write the output: {NO_SPACE}", result.stderr)

    def test_results_reach_their_files_when_nobody_reads_the_report(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for *command, file in [
            ["build", "k.cl", "-o", "k.bin", "k.bin"],
            ["trace", "-o", "t.json", "--", "sh", "-c", "$simple >/dev/null", "t.json"],
            ["check", "--json", "f.json", "--", "true", "f.json"],
        ]:
            with self.subTest(command[0]):
                keywords = {"cwd": self.folder, "env": self.environment, "timeout": 120}
                result = subprocess.run([WEFT, *command], stdout=writer, stderr=writer, **keywords)
                self.assertEqual(result.returncode, 1)
                self.assertGreater((self.folder / file).stat().st_size, 0)

    def test_a_program_gets_the_signals_that_the_command_got(self):
        for trap in ("", "trap '' PIPE;"):
            show = "grep SigIgn /proc/self/status"
            lines = self.shell(f'{trap} {show}; "$weft" check -- {show}').stdout.splitlines()
            self.assertEqual(lines[0], lines[1])

    def test_a_name_of_a_stream_is_appended_to(self):
        self.shell('echo first >log; "$weft" check --json /dev/stdout -- true >>log')
        self.assertRegex((self.folder / "log").read_text(), r'^first\n\{\s+"exit_status"')

    def test_a_file_keeps_its_links_and_its_mode(self):
        script = "echo >real; chmod 640 real; ln -s real soft; head -c 99999 /dev/zero >a; ln a b"
        self.shell(script + '; "$weft" build k.cl -o soft && "$weft" build k.cl -o a')
        real = self.folder / "real"
        self.assertTrue((self.folder / "soft").is_symlink())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)
        self.assertEqual(real.read_bytes()[:7], b"WEFTBIN")
        self.assertEqual((self.folder / "b").read_bytes(), real.read_bytes())

    def test_a_kernel_s_printf_that_is_lost_is_reported(self):
        self.write("p.cl", 'kernel void k() { printf("hello"); }')
        result = self.shell('WEFT_LOG=1 "$weft" run -- "$host" p.cl >/dev/full')
        self.assertIn(f"what kernel 'k' printed could not be written: {NO_SPACE}", result.stderr)


class Namespaces(ShellTest):
    def test_a_program_with_its_own_proc_is_checked(self):
        apart = [*OWN_MOUNTS, "--pid", "--fork", "--mount-proc"]
        self.need(*apart, "true")
        result = self.weft("check", "--", *apart, HOST, "faulty.cl", status=1)
        self.assertIn("weft check: 1 fault found", result.stderr)
        self.assertEqual(list(Path(self.folder).glob("weft-*/record-*")), [])


class Limits(ShellTest):
    def test_lost_records_are_not_passed_over(self):
        lose = "-- bash -c 'ulimit -f 0; \"$host\" --probe'"
        result = self.shell(f'"$weft" check --json f.json {lose}', status=1)
        self.assertIn("`ulimit -f`", result.stderr)
        self.assertIn("the report is not complete", result.stderr)
        self.assertFalse(self.load("f.json")["complete"])
        result = self.shell(f'"$weft" trace {lose}', status=1)
        self.assertIn("the timeline is not complete", result.stderr)

    def test_a_limit_on_files_is_named(self):
        old = self.write("old", "earlier")
        for command in ["build k.cl -o old", "doctor", 'run -- "$simple"']:
            for blocks in (0, 1):
                with self.subTest(command, blocks=blocks):
                    script = f'ulimit -f {blocks}; WEFT_LOG=1 "$weft" {command}'
                    result = self.shell(script, status=1)
                    self.assertIn("`ulimit -f` limits files", result.stdout + result.stderr)
        self.assertEqual(old.read_text(), "earlier")

    def test_a_limit_on_descriptors_is_named(self):
        result = self.shell('ulimit -n 8; "$weft" build k.cl', status=1)
        self.assertIn("`ulimit -n` limits a process to 8 descriptors", result.stderr)

    @unittest.skipIf(EMULATED, "the limit stops qemu itself")
    def test_a_limit_on_memory_is_named_until_it_is_enough(self):
        failures = 0
        for mebibytes in range(64, 1024, 16):
            script = f'ulimit -v {mebibytes << 10}; WEFT_LOG=1 "$weft" run -- "$simple"'
            result = self.shell(script, status=None, WEFT_CACHE=0, WEFT_THREADS=2)
            if result.returncode == 0:
                break
            failures += 1
            self.assertIn(f"address space to {mebibytes} MiB", result.stderr)
            self.assertNotRegex(result.stderr, "fault in Weft|WEFT_BUILD_MEMORY|ulimit -[du]")
        self.assertGreater(failures, 0)
        self.assertEqual(result.returncode, 0)


if __name__ == "__main__":
    unittest.main()
