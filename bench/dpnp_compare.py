"""Times dpnp on Weft and on another OpenCL platform, and checks every result against NumPy.

    python bench/dpnp_compare.py build/vendors OTHER_VENDORS_FOLDER

The Python needs dpnp. Each platform runs in a process of its own, Weft with an empty cache. None of
the operations goes through oneMKL, which would not use the platform.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

# Each takes the library, 2^20 floats in [0, 1) and as many integers below 5,000.
OPERATIONS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "clip": lambda xp, reals, whole: xp.clip(reals, 0.25, 0.75),
    "compare": lambda xp, reals, whole: (reals > 0.5) & (whole < 100),
    "remainder": lambda xp, reals, whole: whole % 13,
    "every third": lambda xp, reals, whole: -reals[::3],
    "roll": lambda xp, reals, whole: xp.roll(reals, 12345),
    "triangle": lambda xp, reals, whole: xp.tril(reals.reshape(1024, -1)),
    "maximum": lambda xp, reals, whole: xp.max(reals),
    "row sums": lambda xp, reals, whole: xp.sum(whole.reshape(1024, -1), axis=1),
    "column minima": lambda xp, reals, whole: xp.argmin(reals.reshape(1024, -1), axis=0),
    "running product": lambda xp, reals, whole: xp.cumprod(whole | 1),
    "nonzero": lambda xp, reals, whole: xp.nonzero(whole < 500)[0],
    "count values": lambda xp, reals, whole: xp.bincount(whole),
    "search": lambda xp, reals, whole: xp.searchsorted(xp.arange(0, 5000, 7), whole),
    "sort integers": lambda xp, reals, whole: xp.sort(whole[: 1 << 18]),
}
REPEATS = 9


def measure() -> dict[str, Any]:
    """On the one platform that the loader lists: each operation's first and best later time."""
    numpy, dpnp = map(importlib.import_module, ("numpy", "dpnp"))
    random = numpy.random.default_rng(0)
    host = random.random(1 << 20, dtype="f4"), random.integers(0, 5000, 1 << 20, dtype="i4")
    arrays = [dpnp.asarray(array, device="opencl:cpu") for array in host]
    times = {}
    for name, operation in OPERATIONS.items():
        runs = []
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            result = operation(dpnp, *arrays)
            result.sycl_queue.wait()
            runs.append(1e3 * (time.perf_counter() - start))
        numpy.testing.assert_array_equal(dpnp.asnumpy(result), operation(numpy, *host), name)
        times[name] = runs[0], min(runs[1:])
    return {"platform": arrays[0].sycl_device.sycl_platform.name, "times": times}


def measure_on(vendors: str) -> Any:
    with tempfile.TemporaryDirectory() as cache:
        settings = {"OCL_ICD_VENDORS": os.path.join(vendors, ""), "WEFT_CACHE_DIR": cache}
        command = [sys.executable, __file__, "--measure"]
        return json.loads(subprocess.check_output(command, env=os.environ | settings))


def compare(weft_vendors: str, other_vendors: str) -> None:
    weft, other = measure_on(weft_vendors), measure_on(other_vendors)
    if weft["platform"] != "Weft" or other["platform"] == "Weft":
        sys.exit(f"the folders select {weft['platform']} and {other['platform']}")
    print(f"Milliseconds on Weft and on {other['platform']}, and how many times as fast Weft is")
    print(f"{'':16}{'first call':>27}{'best later call':>27}")
    ratios = []
    for name in OPERATIONS:
        pairs = list(zip(weft["times"][name], other["times"][name], strict=True))
        ratios.append([theirs / ours for ours, theirs in pairs])
        print(f"{name:16}" + "".join(f"{a:11.2f}{b:9.2f}{b / a:7.2f}" for a, b in pairs))
    means = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"{'geometric mean':16}" + "".join(f"{mean:27.2f}" for mean in means))


if __name__ == "__main__":
    if sys.argv[1:] == ["--measure"]:
        print(json.dumps(measure()))
    elif len(sys.argv) == 3:
        compare(sys.argv[1], sys.argv[2])
    else:
        sys.exit(__doc__)
