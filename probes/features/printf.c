// probe: printf
// about: From OpenCL C 1.2: has a kernel print a line, and reads it from standard output.

// case: one-line
// title: one line
// clause: OpenCL C, printf
// impact: edge
// needs: opencl_c_version >= 1.2
// source: __kernel void print(uint n) { printf("clprobe %u %s %x\n", n, "and", n ^ 0xffffU); }
static void print(void) {
  error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
  if (error == CL_SUCCESS) error = clFinish(queue);
}
static void one_line(void) {
  char wanted[64];
  sprintf(wanted, "clprobe %u and %x", seed, seed ^ 0xffffu);
  CHECK(clSetKernelArg(kernel, 0, sizeof seed, &seed));
  const char *text = output_of(print);
  CHECK(error);
  if (!strstr(text, wanted)) FAIL("the output: expected \"%s\", got \"%.*s\"\n", wanted, (int)strcspn(text, "\r\n"), text);
}
