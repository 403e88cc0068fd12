"""OpenCV's image processing, which uses OpenCL for whatever is in a UMat."""

import os

import numpy as np

# Left to itself, OpenCV takes only a GPU.
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU|GPU:")

import cv2  # noqa: E402

assert cv2.ocl.useOpenCL(), "OpenCV finds no OpenCL device"
pixels = np.random.default_rng(1).integers(0, 256, (48, 64, 3), dtype=np.uint8)
colour = cv2.UMat(pixels)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
floats = cv2.multiply(grey, grey, scale=1 / 255, dtype=cv2.CV_32F)
other = cv2.flip(floats, 0)

for conversion in ("BGR2HSV", "BGR2HLS", "BGR2YUV", "BGR2YCrCb", "BGR2XYZ", "BGR2Lab", "BGR2BGRA", "BGR2BGR565",
                   "HSV2BGR", "YUV2BGR", "YCrCb2BGR", "XYZ2BGR", "BGR2YUV_I420"):
    cv2.cvtColor(colour, getattr(cv2, "COLOR_" + conversion))
cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
cv2.cvtColor(grey, cv2.COLOR_YUV2BGR_NV12)
cv2.merge(cv2.split(colour))

for axis in (1, -1):
    cv2.flip(grey, axis)
assert np.array_equal(cv2.transpose(grey).get(), grey.get().T)
cv2.copyMakeBorder(grey, 2, 2, 2, 2, cv2.BORDER_REFLECT)
cv2.LUT(grey, cv2.UMat(np.arange(256, dtype=np.uint8)[::-1].copy()))
cv2.inRange(grey, 50, 150)
cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)
cv2.accumulateWeighted(floats, other, 0.25)
cv2.blendLinear(floats, other, floats, other)
cv2.gemm(floats, cv2.transpose(other), 1, None, 0)
cv2.dft(floats, flags=cv2.DFT_COMPLEX_OUTPUT)

assert cv2.sumElems(grey)[0] == grey.get().sum()
cv2.minMaxLoc(floats)
cv2.meanStdDev(grey)
cv2.reduce(floats, 0, cv2.REDUCE_SUM)
cv2.integral(grey)
cv2.moments(grey)
cv2.equalizeHist(grey)
cv2.createCLAHE(tileGridSize=(2, 2)).apply(grey)

cv2.blur(grey, (3, 3))
cv2.GaussianBlur(floats, (7, 7), 1.5)
cv2.filter2D(floats, -1, np.arange(9, dtype=np.float32).reshape(3, 3))
cv2.bilateralFilter(grey, 5, 30, 3)
cv2.erode(grey, np.ones((3, 3), np.uint8))
for size in (3, 5):
    cv2.medianBlur(grey, size)
cv2.cornerHarris(grey, 2, 3, 0.04)
cv2.preCornerDetect(grey, 3)

for interpolation in (cv2.INTER_NEAREST, cv2.INTER_LINEAR, cv2.INTER_AREA):
    cv2.resize(grey, (40, 30), interpolation=interpolation)
cv2.pyrUp(cv2.pyrDown(grey))
cv2.warpAffine(grey, cv2.getRotationMatrix2D((32, 24), 20, 1), (64, 48))
cv2.warpPerspective(grey, np.array([[1, 0.1, 0], [0, 1, 0], [0.001, 0, 1]]), (64, 48))
cv2.remap(grey, floats, other, cv2.INTER_NEAREST)
cv2.matchTemplate(grey, cv2.UMat(pixels[:8, :8, 0].copy()), cv2.TM_SQDIFF)
cv2.ocl.finish()
