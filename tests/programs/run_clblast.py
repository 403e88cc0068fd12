"""CLBlast's routines in single precision, through its C interface."""

import ctypes

import numpy as np
import pyopencl as cl
from pyopencl import array

ROW_MAJOR, AS_IT_IS, TRANSPOSED, UPPER, NON_UNIT, LEFT = 101, 111, 112, 121, 131, 141
SIDE = 32

clblast = ctypes.CDLL("libclblast.so.1")
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
random = np.random.default_rng(1)


def call(routine, *arguments):
    """An array stands for its buffer and an offset of 0."""
    words = []
    for argument in arguments:
        if isinstance(argument, array.Array):
            words += [ctypes.c_void_p(argument.data.int_ptr), ctypes.c_size_t(0)]
        else:
            words.append(ctypes.c_float(argument) if isinstance(argument, float) else ctypes.c_size_t(argument))
    status = getattr(clblast, "CLBlast" + routine)(*words, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None)
    assert status == 0, f"{routine} returned {status}"


def numbers(*shape):
    return array.to_device(queue, random.uniform(0.5, 1, shape).astype(np.float32))


x, y, z, result = numbers(4096), numbers(4096), numbers(4096), numbers(1)
for length in (4096, 1000):  # a round length has kernels of its own
    call("Saxpy", length, 2.0, x, 1, y, 1)
    call("Sscal", length, 0.5, y, 1)
    call("Scopy", length, x, 1, z, 1)
    call("Sswap", length, y, 1, z, 1)
    call("Shad", length, 1.0, x, 1, y, 1, 0.5, z, 1)
for routine in ("Snrm2", "Sasum", "iSamax"):
    call(routine, 1000, result, x, 1)
call("Sdot", 4096, result, x, 1, y, 1)
assert np.isclose(result.get()[0], x.get() @ y.get())

a, b, c = numbers(SIDE, SIDE), numbers(SIDE, SIDE), numbers(SIDE, SIDE)
call("Sgemv", ROW_MAJOR, AS_IT_IS, SIDE - 1, SIDE - 1, 1.0, a, SIDE, x, 1, 0.5, y, 1)
call("Sger", ROW_MAJOR, SIDE, SIDE, 1.0, x, 1, y, 1, b, SIDE)
call("Ssyr", ROW_MAJOR, UPPER, SIDE, 1.0, x, 1, b, SIDE)
call("Ssyr2", ROW_MAJOR, UPPER, SIDE, 1.0, x, 1, y, 1, b, SIDE)
call("Somatcopy", ROW_MAJOR, TRANSPOSED, SIDE - 1, SIDE - 1, 2.0, a, SIDE, c, SIDE)
call("Somatcopy", ROW_MAJOR, AS_IT_IS, SIDE - 1, SIDE - 1, 2.0, a, SIDE, c, SIDE)
call("Ssymm", ROW_MAJOR, LEFT, UPPER, SIDE, SIDE, 1.0, a, SIDE, b, SIDE, 0.5, c, SIDE)
call("Sgemm", ROW_MAJOR, AS_IT_IS, AS_IT_IS, SIDE, SIDE, SIDE, 1.0, a, SIDE, b, SIDE, 0.0, c, SIDE)
assert np.allclose(c.get(), a.get() @ b.get(), rtol=1e-4)
