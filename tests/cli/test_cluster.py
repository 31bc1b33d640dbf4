"""Programs under mpirun."""

import json
import os
import unittest

from harness import BUILD, WEFT, CommandTest


class Ranks(CommandTest):
    def mpirun(self, ranks, *command):
        options = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
        # Only this machine: shared memory between the ranks, and loopback to start them.
        options += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
        options += ["--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated"]
        return self.execute("mpirun", *options, "-n", str(ranks), *command, WEFT_DEVICES="auto")

    def test_four_ranks_on_a_cold_cache_give_the_result_of_one(self):
        for example in ("weft-mpi-mandelbrot", "weft-mpi-heat"):
            with self.subTest(example):
                results = []
                for ranks in (4, 1):
                    run = self.mpirun(ranks, WEFT, "run", "--", BUILD / "bin" / example, "out.png")
                    self.assertEqual(run.stderr.count(f"of {ranks} uses"), ranks)
                    results.append((run.stdout, (self.folder / "out.png").read_bytes()))
                self.assertEqual(results[0], results[1])

    def test_a_rank_keeps_to_its_cores(self):
        core = str(max(os.sched_getaffinity(0)))
        result = self.mpirun(1, "taskset", "-c", core, WEFT, "info", "--json")
        (cpu,) = (each for each in json.loads(result.stdout)["devices"] if each["type"] == "cpu")
        self.assertEqual(cpu["compute_units"], 1)


if __name__ == "__main__":
    unittest.main()
