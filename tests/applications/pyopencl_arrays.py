"""PyOpenCL's generated kernels (element-wise, reduction, scan and sort) against NumPy."""

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl.algorithm import RadixSort

(platform,) = cl.get_platforms()
assert platform.name == "Weft"
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)

host = np.random.default_rng(1).integers(0, 1000, 100_003, dtype=np.int32)
values = pyopencl.array.to_device(queue, host)

assert np.array_equal((3 * values + 1).get(), 3 * host + 1)
assert pyopencl.array.sum(values).get() == host.sum()
assert np.array_equal(pyopencl.array.cumsum(values).get(), host.cumsum())

sort = RadixSort(context, "int* keys", key_expr="keys[i]", sort_arg_names=["keys"])
(ordered,), _ = sort(values, key_bits=10)
assert np.array_equal(ordered.get(), np.sort(host))
