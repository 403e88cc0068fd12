"""silx's filters, statistics, tomography and codecs."""

import numpy as np
import pyopencl as cl
from pyopencl import array
from silx.opencl.backprojection import Backprojection
from silx.opencl.codec.byte_offset import ByteOffset
from silx.opencl.convolution import Convolution
from silx.opencl.image import ImageProcessing
from silx.opencl.linalg import LinAlg
from silx.opencl.medfilt import MedianFilter2D
from silx.opencl.projection import Projection
from silx.opencl.sparse import CSR
from silx.opencl.statistics import Statistics

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
random = np.random.default_rng(1)
picture = random.uniform(0, 1000, (32, 32)).astype(np.float32)
counts = picture.astype(np.uint16)

assert np.isclose(Statistics(template=picture, ctx=context)(picture).mean, picture.mean())
MedianFilter2D(picture.shape, (3, 3), ctx=context).medfilt2d(picture)

weights = np.array([0.25, 0.5, 0.25], np.float32)
Convolution(picture.shape, weights, ctx=context)(picture)
Convolution(picture.shape, np.outer(weights, weights), ctx=context)(picture)
Convolution((8, 8, 16), weights, ctx=context)(picture.reshape(8, 8, 16))

images = ImageProcessing(template=counts, ctx=context)
assert np.array_equal(images.to_float(counts), counts)
images.normalize(counts)
assert images.histogram(counts, 16)[0].sum() == counts.size

algebra = LinAlg(picture.shape, ctx=context)
algebra.divergence(algebra.gradient(picture, return_to_host=True))

sinogram = Projection(picture.shape, 16, ctx=context).projection(picture)
Backprojection(sinogram.shape, ctx=context).backprojection(sinogram)

few = np.where(picture > 900, picture, 0)
sparse = CSR(picture.shape, ctx=context)
sparse.sparsify(few)
assert np.array_equal(sparse.densify(sparse.data, sparse.indices, sparse.indptr), few)

codec = ByteOffset(dec_size=counts.size, ctx=context)
packed = codec.encode_to_bytes(array.to_device(codec.queue, counts.astype(np.int32).ravel()))
assert np.array_equal(codec.decode(packed).get(), counts.ravel())
