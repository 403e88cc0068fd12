// Functions that a later revision of an extension added are left out.

// probe: extension-calls
// about: Looks up the host functions of each advertised extension, and calls the simplest.
// clause: API, Getting OpenCL API Extension Function Pointers
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2

static void resolve(const char *names) {
  cl_platform_id owner = its_platform();
  char one[64];
  for (int used; sscanf(names, "%63s%n", one, &used) == 1; names += used)
    if (!clGetExtensionFunctionAddressForPlatform(owner, one)) WRONG("%s: expected a function, got NULL\n", one);
}

static void find(void *function, const char *name) { /* sets a pointer to a function */
  cl_platform_id owner = its_platform();
  void *address = clGetExtensionFunctionAddressForPlatform(owner, name);
  address ? (void)memcpy(function, &address, sizeof address) : FAIL("%s: expected a function, got NULL\n", name);
}

// case: cl_khr_command_buffer
// needs: cl_khr_command_buffer
static void khr_command_buffer(void) {
  resolve("clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR clReleaseCommandBufferKHR "
      "clEnqueueCommandBufferKHR clCommandBarrierWithWaitListKHR clCommandCopyBufferKHR clCommandCopyBufferRectKHR "
      "clCommandCopyBufferToImageKHR clCommandCopyImageKHR clCommandCopyImageToBufferKHR clCommandFillBufferKHR "
      "clCommandFillImageKHR clCommandNDRangeKernelKHR clGetCommandBufferInfoKHR");
}

// case: cl_khr_command_buffer_multi_device
// needs: cl_khr_command_buffer_multi_device
static void khr_command_buffer_multi_device(void) { resolve("clRemapCommandBufferKHR"); }

// case: cl_khr_command_buffer_mutable_dispatch
// needs: cl_khr_command_buffer_mutable_dispatch
static void khr_command_buffer_mutable_dispatch(void) { resolve("clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"); }

// case: cl_khr_create_command_queue
// needs: cl_khr_create_command_queue
static void khr_create_command_queue(void) { resolve("clCreateCommandQueueWithPropertiesKHR"); }

// case: cl_khr_d3d10_sharing
// needs: cl_khr_d3d10_sharing
static void khr_d3d10_sharing(void) {
  resolve("clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR "
      "clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR clEnqueueReleaseD3D10ObjectsKHR");
}

// case: cl_khr_d3d11_sharing
// needs: cl_khr_d3d11_sharing
static void khr_d3d11_sharing(void) {
  resolve("clGetDeviceIDsFromD3D11KHR clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR "
      "clCreateFromD3D11Texture3DKHR clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR");
}

// case: cl_khr_dx9_media_sharing
// needs: cl_khr_dx9_media_sharing
static void khr_dx9_media_sharing(void) {
  resolve("clGetDeviceIDsFromDX9MediaAdapterKHR clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireDX9MediaSurfacesKHR "
      "clEnqueueReleaseDX9MediaSurfacesKHR");
}

// case: cl_khr_egl_event
// needs: cl_khr_egl_event
static void khr_egl_event(void) { resolve("clCreateEventFromEGLSyncKHR"); }

// case: cl_khr_egl_image
// needs: cl_khr_egl_image
static void khr_egl_image(void) {
  resolve("clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR");
}

// case: cl_khr_external_memory
// needs: cl_khr_external_memory
static void khr_external_memory(void) {
  resolve("clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR");
}

// case: cl_khr_external_semaphore
// needs: cl_khr_external_semaphore
static void khr_external_semaphore(void) { resolve("clGetSemaphoreHandleForTypeKHR"); }

// case: cl_khr_gl_event
// needs: cl_khr_gl_event
static void khr_gl_event(void) { resolve("clCreateEventFromGLsyncKHR"); }

// case: cl_khr_gl_sharing
// needs: cl_khr_gl_sharing
static void khr_gl_sharing(void) { resolve("clGetGLContextInfoKHR"); }

// case: cl_khr_il_program
// needs: cl_khr_il_program
static void khr_il_program(void) { resolve("clCreateProgramWithILKHR"); }

// case: cl_khr_semaphore
// needs: cl_khr_semaphore
static void khr_semaphore(void) {
  resolve("clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR "
      "clGetSemaphoreInfoKHR clReleaseSemaphoreKHR clRetainSemaphoreKHR");
}

// case: cl_khr_subgroups
// needs: cl_khr_subgroups
static void khr_subgroups(void) { resolve("clGetKernelSubGroupInfoKHR"); }

// case: cl_khr_suggested_local_work_size
// needs: cl_khr_suggested_local_work_size
static void khr_suggested_local_work_size(void) { resolve("clGetKernelSuggestedLocalWorkSizeKHR"); }

// case: cl_khr_terminate_context
// needs: cl_khr_terminate_context
static void khr_terminate_context(void) { resolve("clTerminateContextKHR"); }

// case: cl_ext_buffer_device_address
// needs: cl_ext_buffer_device_address
static void ext_buffer_device_address(void) { resolve("clSetKernelArgDevicePointerEXT"); }

// case: cl_ext_device_fission
// needs: cl_ext_device_fission
static void ext_device_fission(void) { resolve("clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"); }

// case: cl_ext_image_requirements_info
// needs: cl_ext_image_requirements_info
static void ext_image_requirements_info(void) { resolve("clGetImageRequirementsInfoEXT"); }

// case: cl_ext_migrate_memobject
// needs: cl_ext_migrate_memobject
static void ext_migrate_memobject(void) { resolve("clEnqueueMigrateMemObjectEXT"); }

// case: cl_arm_import_memory
// needs: cl_arm_import_memory
static void arm_import_memory(void) { resolve("clImportMemoryARM"); }

// case: cl_arm_shared_virtual_memory
// needs: cl_arm_shared_virtual_memory
static void arm_shared_virtual_memory(void) {
  resolve("clSVMAllocARM clSVMFreeARM clEnqueueSVMFreeARM clEnqueueSVMMemcpyARM clEnqueueSVMMemFillARM clEnqueueSVMMapARM "
      "clEnqueueSVMUnmapARM clSetKernelArgSVMPointerARM clSetKernelExecInfoARM");
}

// case: cl_img_generate_mipmap
// needs: cl_img_generate_mipmap
static void img_generate_mipmap(void) { resolve("clEnqueueGenerateMipmapIMG"); }

// case: cl_intel_accelerator
// needs: cl_intel_accelerator
static void intel_accelerator(void) {
  resolve("clCreateAcceleratorINTEL clGetAcceleratorInfoINTEL clRetainAcceleratorINTEL clReleaseAcceleratorINTEL");
}

// case: cl_intel_create_buffer_with_properties
// needs: cl_intel_create_buffer_with_properties
static void intel_create_buffer_with_properties(void) { resolve("clCreateBufferWithPropertiesINTEL"); }

// case: cl_intel_unified_shared_memory
// needs: cl_intel_unified_shared_memory
static void intel_unified_shared_memory(void) {
  resolve("clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL clMemBlockingFreeINTEL "
      "clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemFillINTEL clEnqueueMemcpyINTEL "
      "clEnqueueMemAdviseINTEL clEnqueueMigrateMemINTEL");
}

// case: cl_intel_va_api_media_sharing
// needs: cl_intel_va_api_media_sharing
static void intel_va_api_media_sharing(void) {
  resolve("clGetDeviceIDsFromVA_APIMediaAdapterINTEL clCreateFromVA_APIMediaSurfaceINTEL "
      "clEnqueueAcquireVA_APIMediaSurfacesINTEL clEnqueueReleaseVA_APIMediaSurfacesINTEL");
}

// case: cl_pocl_content_size
// needs: cl_pocl_content_size
static void pocl_content_size(void) { resolve("clSetContentSizeBufferPoCL"); }

// case: cl_qcom_ext_host_ptr
// needs: cl_qcom_ext_host_ptr
static void qcom_ext_host_ptr(void) { resolve("clGetDeviceImageInfoQCOM"); }

// case: cl_qcom_perf_hint
// needs: cl_qcom_perf_hint
static void qcom_perf_hint(void) { resolve("clSetPerfHintQCOM"); }

// case: suggested-size
// title: clGetKernelSuggestedLocalWorkSizeKHR gives the size that a launch gets
// clause: API, Kernel Object Queries
// needs: cl_khr_suggested_local_work_size
// source: __kernel void group_size(__global uint *out) { if (get_global_id(0) == 0) *out = get_local_size(0); }
static void suggested_size(void) {
  cl_int (CL_API_CALL *suggest)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, size_t *) = NULL;
  cl_mem out = buffer_from(0);
  size_t size = 0;
  find(&suggest, "clGetKernelSuggestedLocalWorkSizeKHR"), CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
  if ((error = suggest(queue, kernel, 1, NULL, &(size_t){4096}, &size))) FAIL("the query: expected CL_SUCCESS, got %d\n", error);
  launch(4096), CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 4, words, 0, NULL, NULL));
  if (*words != size) FAIL("the work-group: expected %u, got %u\n", (unsigned)size, *words);
}

// case: unified-memory
// title: a kernel on device memory of cl_intel_unified_shared_memory
// clause: cl_intel_unified_shared_memory
// needs: cl_intel_unified_shared_memory
// source: __kernel void add_five(__global uint *words) { words[get_global_id(0)] += 5; }
static void unified_memory(void) {
  void *(CL_API_CALL *allocate)(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *) = NULL;
  cl_int (CL_API_CALL *copy)(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *, cl_event *) = NULL;
  cl_int (CL_API_CALL *pass)(cl_kernel, cl_uint, const void *) = NULL;
  cl_ulong abilities = 0;
  CHECK(clGetDeviceInfo(device, 0x4191 /* CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL */, sizeof abilities, &abilities, NULL));
  if (!abilities) SKIP("the device has no such memory\n");
  find(&allocate, "clDeviceMemAllocINTEL"), find(&copy, "clEnqueueMemcpyINTEL"), find(&pass, "clSetKernelArgMemPointerINTEL");
  for (cl_uint i = 0; i < 64; i++) words[i] = seed + i;
  cl_uint *memory = allocate(context, device, NULL, 2 * sizeof words, 0, &error);
  if (error || (error = copy(queue, CL_TRUE, memory + 64, words, sizeof words, 0, NULL, NULL)) || (error = pass(kernel, 0, memory + 64)))
    FAIL("allocating, filling and passing it: expected CL_SUCCESS, got %d\n", error);
  launch(64), copy(queue, CL_TRUE, words, memory + 64, sizeof words, 0, NULL, NULL), expect_from(seed + 5, words);
}
