"""The examples. Each checks its own result, and fails if that is wrong."""

import subprocess
import time
import unittest

from harness import BUILD, MANDELBROT, WEFT, CommandTest


class Examples(CommandTest):
    def draw(self, *arguments, **variables):
        result = self.weft("run", "--", MANDELBROT, "--output", "m.png", *arguments, **variables)
        return result.stdout, (self.folder / "m.png").read_bytes()

    def test_platform(self):
        listing = self.weft("run", "--", BUILD / "bin/weft-platform").stdout
        self.assertRegex(listing, r"^Weft .*\n  .*: CPU, \d+ compute units")

    def test_they_use_the_cpu_beside_a_driver_that_cannot_start(self):
        self.environment |= {
            "LD_LIBRARY_PATH": str(BUILD / "tests/nvidia/mock"),
            "MOCK_CUDA_START_ERROR": "802",
            "WEFT_DEVICES": "all",
        }
        self.assertIn("CUDA error 802", self.weft("info").stdout)
        self.draw("all", "--frames", "1")
        for name in ("simple", "ccode"):
            self.weft("run", "--", BUILD / f"bin/weft-{name}")
        self.weft("run", "--", BUILD / "bin/weft-filter", "blur", "m.png", "blurred.png")

    def test_mandelbrot_starts_with_the_whole_set(self):
        self.draw("cpu", "--frames", "1", "--platform", "weft")
        _, width, height, _, *values = self.execute("pngtopnm", "-plain", "m.png").stdout.split()
        self.assertEqual((width, height), ("720", "720"))

        def black_columns(row):
            line = values[2160 * row : 2160 * (row + 1)]
            return [x for x in range(720) if line[3 * x : 3 * x + 3] == ["0"] * 3]

        # The real axis runs from -2.25 to 0.75. The set's two largest parts cover -1.25 to 0.25.
        self.assertEqual([x for x in black_columns(360) if x >= 240], list(range(240, 601)))
        self.assertEqual(black_columns(0), [])

    def test_mandelbrot_is_the_same_on_many_devices(self):
        _, alone = self.draw("cpu", "--frames", "4")
        report, shared = self.draw("all", "--frames", "4", WEFT_DEVICES="cpu,discrete:4")
        self.assertEqual(shared, alone)
        shares = [float(line.split("%")[0]) for line in report.splitlines() if "%" in line]
        self.assertEqual(len(shares), 5)
        self.assertGreater(min(shares), 0)
        self.assertAlmostEqual(sum(shares), 100, delta=0.5)

    def test_mandelbrot_explains_wrong_arguments(self):
        for arguments, message in [
            (["gpu"], "no device of that type"),
            (["--platform", "other"], "There are:\n  Weft"),
            (["--frames", "0"], "--frames accepts"),
            (["fpga"], "usage"),
            (["--frames", "1", "--output", "no/m.png"], "Cannot write no/m.png"),
        ]:
            with self.subTest(arguments=arguments):
                result = self.weft("run", "--", MANDELBROT, *arguments, status=1)
                self.assertIn(message, result.stderr)

    def example(self, name, *arguments, **keywords):
        return self.weft("run", "--", BUILD / f"bin/weft-{name}", *arguments, **keywords)

    def test_those_that_compute(self):
        for name, words in [
            ("ccode", "called libccode.a correctly"),
            ("ensemble", "kept their energy"),
            ("fft", "A tone of 440 cycles, with strength 0.50"),
            ("matmul", "is right"),
        ]:
            with self.subTest(name):
                self.assertIn(words, self.example(name).stdout)

    def test_the_checker_finds_nothing_in_the_cpp_layer(self):
        self.weft("check", "--", BUILD / "bin/weft-ccode")

    def test_filter_takes_grey_pictures_and_explains_bad_ones(self):
        self.write("in.pgm", "P2 3 1 255 0 160 0\n")
        self.execute("sh", "-c", "pnmtopng in.pgm > in.png")
        self.example("filter", "blur", "in.png", "out.png")
        pixels = self.execute("pngtopnm", "-plain", "out.png").stdout.split()[4::3]
        self.assertEqual(pixels, ["40", "80", "40"])
        failed = self.example("filter", "blur", "in.pgm", "out.png", status=1)
        self.assertIn("Cannot read in.pgm: Not a PNG", failed.stderr)

    def test_without_a_display_the_windows_become_files(self):
        for name, file in [("mandelbrot-live", "mandelbrot.png"), ("noise", "noise.png")]:
            self.assertIn(file, self.example(name).stdout)
            self.assertEqual((self.folder / file).read_bytes()[1:4], b"PNG")

    def test_noise_times_every_device(self):
        report = self.example("noise", "--time", WEFT_DEVICES="cpu,discrete:1").stdout
        self.assertEqual(report.count(" Weft: "), 12)


class Windows(CommandTest):
    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, env=self.environment, **options))
        self.addCleanup(process.terminate)
        return process

    def open(self, name, title):
        server = self.start("Xvfb", "-displayfd", "1", "-noreset", stdout=subprocess.PIPE)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        self.environment["WEFT_DEVICES"] = "cpu,discrete:1"
        program = self.start(WEFT, "run", "--", BUILD / "bin" / name)
        window = self.window_titled(title)
        self.execute(
            "xdotool", "mousemove", "--window", window, "360", "360", "windowfocus", window
        )
        return program, window

    def window_titled(self, title):
        return self.execute("xdotool", "search", "--sync", "--name", title).stdout.strip()

    def colours_in(self, window):
        script = 'xwd -id "$0" | xwdtopnm | ppmhist -noheader'
        return len(self.execute("sh", "-c", script, window).stdout.splitlines())

    def expect_picture_and_quit(self, program, window):
        deadline = time.monotonic() + 60
        while self.colours_in(window) < 50:
            self.assertLess(time.monotonic(), deadline, "the window stays blank")
        self.execute("xdotool", "key", "Escape")
        self.assertEqual(program.wait(60), 0)

    def test_the_mandelbrot_follows_the_wheel(self):
        program, window = self.open("weft-mandelbrot-live", r"^Zoom 1 \| .*% \| .*%$")
        self.execute("xdotool", "click", "--repeat", "5", "4")
        self.window_titled("^Zoom 3 ")
        self.expect_picture_and_quit(program, window)

    def test_the_noise_follows_the_keys(self):
        program, window = self.open("weft-noise", "^ridged 3D, 5 octaves")
        self.execute("xdotool", "key", "f", "2", "Up")
        self.window_titled("^fractal 2D, 6 octaves")
        self.expect_picture_and_quit(program, window)


if __name__ == "__main__":
    unittest.main()
