"""PyOpenCL's arrays, reductions, scans, sorts and random numbers."""

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.scan import InclusiveScanKernel

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)
floats = random.uniform(0.5, 2, 1024).astype(np.float32)
whole = random.integers(0, 200, 1024).astype(np.int32)
x = array.to_device(queue, floats)
y = array.to_device(queue, floats[::-1].copy())
keys = array.to_device(queue, whole)

assert np.allclose((x * y / (x + y)).get(), floats * floats[::-1] / (floats + floats[::-1]))
abs(2 - x ** y)
array.if_positive(x > y, x, y)
x.astype(np.float64).reverse()
array.take(x, keys)
array.arange(queue, 1024, dtype=np.int32)
for function in (clmath.exp, clmath.log, clmath.sin, clmath.sqrt, clmath.frexp):
    function(x)

assert array.sum(keys).get() == whole.sum()
assert np.isclose(array.dot(x, y).get(), floats @ floats[::-1])
assert array.max(x).get() == floats.max()

sums = InclusiveScanKernel(context, np.int32, "a + b", neutral="0")(keys.copy())
assert np.array_equal(sums.get(), whole.cumsum())
_, count, _ = algorithm.copy_if(keys, "ary[i] > 100")
assert count.get() == (whole > 100).sum()
radix_sort = algorithm.RadixSort(context, "int *ary", key_expr="ary[i]", sort_arg_names=["ary"])
[in_order], _ = radix_sort(keys, key_bits=8)
assert np.array_equal(in_order.get(), np.sort(whole))
in_order, _ = BitonicSort(context)(x[:64].copy())
assert np.array_equal(in_order.get(), np.sort(floats[:64]))

clrandom.PhiloxGenerator(context, seed=1).uniform(queue, 1024, np.float32)
clrandom.ThreefryGenerator(context, seed=1).normal(queue, 1024, np.float32)
queue.finish()
