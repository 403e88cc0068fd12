"""pyFAI's azimuthal integration of a small detector's image, by each of its OpenCL methods."""

import numpy as np
from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
from pyFAI.detectors import Detector
from pyFAI.method_registry import IntegrationMethod

BINS = 16

counts = np.random.default_rng(1).poisson(100, (32, 32)).astype(np.int32)
integrator = AzimuthalIntegrator(dist=0.05, poni1=0.0016, poni2=0.0016, wavelength=1e-10,
                                 detector=Detector(1e-4, 1e-4, max_shape=counts.shape))


def on_first_device(splitting, algorithm, dimensions=1):
    return IntegrationMethod.select_method(dimensions, splitting, algorithm, "opencl", (0, 0), degradable=False)[0]


for splitting, algorithm in (("bbox", "csr"), ("bbox", "lut"), ("no", "histogram")):
    result = integrator.integrate1d(counts, BINS, method=on_first_device(splitting, algorithm), error_model="poisson")
    assert abs(np.median(result.intensity) - 100) < 5
integrator.integrate2d(counts, BINS, 8, method=on_first_device("no", "histogram", dimensions=2))
integrator.sigma_clip_ng(counts, BINS, method=on_first_device("no", "csr"), error_model="poisson")
integrator.medfilt1d(counts, BINS, 32, method=on_first_device("bbox", "csr", dimensions=2))
