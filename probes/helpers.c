// What host cases have in common. A reproducer gets only those that its case uses.

static cl_uint words[64];

static cl_mem buffer_from(cl_uint first) { /* holds first, first + 1 ... */
  for (cl_uint i = 0; i < 64; i++) words[i] = first + i;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, &error);
  return CHECK(error), buffer;
}

static void launch(size_t items) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

static void expect_from(cl_uint first, const cl_uint *got) {
  for (cl_uint i = 0; i < 64; i++)
    if (got[i] != first + i) FAIL("word %u: expected %#x, got %#x\n", i, first + i, got[i]);
}
