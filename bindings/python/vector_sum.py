"""Adds two vectors with PyOpenCL: weft run -- python3 vector_sum.py"""

import sys

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void add(global float* sum, global const float* a, global const float* b) {
  size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}
"""


def main() -> None:
    try:
        context = cl.create_some_context(interactive=False)
    except cl.Error as error:
        sys.exit(f"There is no OpenCL platform with a device: {error}")
    queue = cl.CommandQueue(context)

    a = np.arange(1000, dtype=np.float32)
    b = 2 * a
    sums = np.empty_like(a)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    inputs = [cl.Buffer(context, flags, hostbuf=values) for values in (a, b)]
    output = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sums.nbytes)
    cl.Program(context, SOURCE).build().add(queue, sums.shape, None, output, *inputs)
    cl.enqueue_copy(queue, sums, output)

    if not np.array_equal(sums, a + b):
        sys.exit("The sums are wrong.")
    print(f"{queue.device.platform.name} added {len(sums)} numbers; the last sum is {sums[-1]:g}")


if __name__ == "__main__":
    main()
