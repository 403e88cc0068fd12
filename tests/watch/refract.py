"""Passes a table as __constant: a small one, and then one of 200,000 bytes."""

import numpy as np
import pyopencl as cl

SOURCE = """
__kernel void refract(__global float *out, __constant float *table, uint count) {
  out[get_global_id(0)] = table[get_global_id(0) % count];
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
refract = cl.Program(context, SOURCE).build().refract
out = np.empty(1024, np.float32)
out_buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
for count in (1000, 50000):
    table = np.arange(count, dtype=np.float32)
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    refract(queue, out.shape, None, out_buffer, cl.Buffer(context, flags, hostbuf=table), np.uint32(count))
    cl.enqueue_copy(queue, out, out_buffer)
    print(out.sum(), flush=True)
