// launcher SOURCE ITEMS LAUNCHES KEPT launches the kernel `k` in one group of ITEMS work-items, and
// keeps the events of the first KEPT launches. It exits 1 if a call fails.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  cl_platform_id platform;
  cl_device_id device;
  if (argc != 5 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS) return 1;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&argv[1], NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 65536, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof out, &out);

  const size_t items = atoi(argv[2]);
  for (int i = 0; i < atoi(argv[3]); i++) {
    cl_event event;
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, &event)) return 1;
    clRetainEvent(event);
    clWaitForEvents(1, &event);
    clReleaseEvent(event);
    if (i >= atoi(argv[4])) clReleaseEvent(event);
  }
  return 0;
}
