import json
import unittest

from harness import MANDELBROT, SIMPLE, CommandTest


class Trace(CommandTest):
    def trace(self, *program, **keywords):
        summary = self.weft("trace", "-o", "t.json", "--", *program, **keywords).stderr
        return summary, json.loads((self.folder / "t.json").read_text())["traceEvents"]

    @staticmethod
    def spans(events, category):
        return [event for event in events if event.get("cat") == category]

    def test_records_calls_builds_kernels_and_transfers(self):
        summary, events = self.trace(SIMPLE)
        calls = {event["name"]: event for event in self.spans(events, "call")}
        (kernel,) = self.spans(events, "kernel")
        self.assertEqual(kernel["name"], "square")
        self.assertGreaterEqual(kernel["ts"], calls["clEnqueueNDRangeKernel"]["ts"])
        read = calls["clEnqueueReadBuffer"]
        self.assertLessEqual(kernel["ts"] + kernel["dur"], read["ts"] + read["dur"])
        self.assertIn({"bytes": 16384}, [event["args"] for event in self.spans(events, "transfer")])
        self.assertIn("kernel square", [event["name"] for event in self.spans(events, "build")])
        self.assertRegex(summary, r"square +1 ")
        self.assertRegex(summary, r"16 KiB")
        self.assertRegex(summary, r"2 compiled in .*, 0 cache hits")
        self.assertRegex(self.trace(SIMPLE)[0], r"0 compiled in .*, 2 cache hits")

    def test_each_device_has_its_own_tracks(self):
        _, events = self.trace(MANDELBROT, "--frames", "2", WEFT_DEVICES="cpu,discrete:2")
        tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
        bands = [span for span in self.spans(events, "kernel") if span["name"] == "mandelbrot"]
        kernels = [tracks[span["tid"]] for span in bands]
        self.assertEqual([kernels.count(track) for track in set(kernels)], [2, 2, 2])

    def test_shows_chains_and_why_launches_are_not_fused(self):
        ensemble = SIMPLE.with_name("weft-ensemble")
        summary, events = self.trace(ensemble, WEFT_FUSION="eager")
        self.assertRegex(summary, r"chains\n +\d+ x [a-z ]+: \d+ launches of stream")
        self.assertRegex(summary, r"not fused, because\n +\d+ x stream ")
        self.assertNotEqual(self.spans(events, "chain"), [])
        self.assertEqual(self.spans(self.trace(ensemble, WEFT_FUSION="0")[1], "chain"), [])

    def test_follows_child_processes_and_survives_a_crash(self):
        _, events = self.trace("sh", "-c", '"$0" & "$0"; wait; kill -9 $$', SIMPLE, status=137)
        self.assertEqual(len({event["pid"] for event in self.spans(events, "kernel")}), 2)

    def test_names_are_escaped(self):
        name = 'a "quoted"\\\t\né.cl'
        self.write(name, "kernel void größe() {}")
        _, events = self.trace(MANDELBROT.with_name("weft"), "build", name)
        names = [event["name"] for event in self.spans(events, "build")]
        self.assertEqual(names, [name, "kernel größe"])

    def test_a_wrong_path_costs_no_run(self):
        result = self.weft("trace", "-o", "no/t.json", "--", "echo", "ran", status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("cannot write 'no/t.json'", result.stderr)

    def test_an_earlier_timeline_outlives_a_program_that_does_not_start(self):
        earlier = self.write("t.json", "earlier")
        self.weft("trace", "-o", "t.json", "--", "no-such", status=127)
        self.assertEqual(earlier.read_text(), "earlier")


if __name__ == "__main__":
    unittest.main()
