// VkFFT's transforms of several kinds and lengths, there and back. It writes a kernel for each.

#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vkFFT.h>

enum { kValues = 4096 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "%s failed\n", what);
  exit(1);
}

static void there_and_back(VkFFTConfiguration plan) {
  static float given[kValues];
  static float returned[kValues];
  for (int i = 0; i < kValues; i++) given[i] = (float)(i * 37 % 101) / 101;
  uint64_t bytes = sizeof given;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, given, NULL);
  plan.device = &device;
  plan.context = &context;
  plan.buffer = &buffer;
  plan.bufferSize = &bytes;
  plan.normalize = 1;

  VkFFTApplication application = {0};
  VkFFTLaunchParams launch = {.commandQueue = &queue};
  require(initializeVkFFT(&application, plan) == VKFFT_SUCCESS, "planning");
  require(VkFFTAppend(&application, -1, &launch) == VKFFT_SUCCESS, "the transform");
  require(VkFFTAppend(&application, 1, &launch) == VKFFT_SUCCESS, "the inverse");
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, returned, 0, NULL, NULL);
  for (uint64_t i = 0; i < plan.size[0]; i++)
    require(fabsf(returned[i] - given[i]) < 1e-3F, "the comparison");
  deleteVkFFT(&application);
  clReleaseMemObject(buffer);
}

int main(void) {
  cl_platform_id platform = NULL;
  require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS, "finding a platform");
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  there_and_back((VkFFTConfiguration){.FFTdim = 1, .size = {256}});
  there_and_back((VkFFTConfiguration){.FFTdim = 1, .size = {105}});
  there_and_back((VkFFTConfiguration){.FFTdim = 2, .size = {16, 16}});
  there_and_back((VkFFTConfiguration){.FFTdim = 1, .size = {64}, .performR2C = 1});
  there_and_back((VkFFTConfiguration){.FFTdim = 1, .size = {64}, .performDCT = 2});
  return 0;
}
