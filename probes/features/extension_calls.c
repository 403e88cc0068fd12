// Functions that a later revision of an extension added are left out.

// probe: extension-calls
// about: Looks up the host functions of each advertised extension, and calls the simplest.
// clause: API, Extension Function Pointers
// fault-in: the functions of an extension
// workaround: Check the function's address for NULL, and treat the extension as absent without it.
// wrong-means: refusal
// deep: yes
// impact: edge
// needs: opencl_version >= 1.2

static void expect_function(const char *name) {
  cl_platform_id platform = platform_of_device();
  if (clGetExtensionFunctionAddressForPlatform(platform, name) == NULL) {
    WRONG(.subject = name, .expected = "a function", .seen = "NULL");
  }
}

// case: cl_khr_command_buffer
// needs: cl_khr_command_buffer
static void khr_command_buffer(void) {
  expect_function("clCreateCommandBufferKHR");
  expect_function("clFinalizeCommandBufferKHR");
  expect_function("clRetainCommandBufferKHR");
  expect_function("clReleaseCommandBufferKHR");
  expect_function("clEnqueueCommandBufferKHR");
  expect_function("clCommandBarrierWithWaitListKHR");
  expect_function("clCommandCopyBufferKHR");
  expect_function("clCommandCopyBufferRectKHR");
  expect_function("clCommandCopyBufferToImageKHR");
  expect_function("clCommandCopyImageKHR");
  expect_function("clCommandCopyImageToBufferKHR");
  expect_function("clCommandFillBufferKHR");
  expect_function("clCommandFillImageKHR");
  expect_function("clCommandNDRangeKernelKHR");
  expect_function("clGetCommandBufferInfoKHR");
}

// case: cl_khr_command_buffer_multi_device
// needs: cl_khr_command_buffer_multi_device
static void khr_command_buffer_multi_device(void) {
  expect_function("clRemapCommandBufferKHR");
}

// case: cl_khr_command_buffer_mutable_dispatch
// needs: cl_khr_command_buffer_mutable_dispatch
static void khr_command_buffer_mutable_dispatch(void) {
  expect_function("clUpdateMutableCommandsKHR");
  expect_function("clGetMutableCommandInfoKHR");
}

// case: cl_khr_create_command_queue
// needs: cl_khr_create_command_queue
static void khr_create_command_queue(void) {
  expect_function("clCreateCommandQueueWithPropertiesKHR");
}

// case: cl_khr_d3d10_sharing
// needs: cl_khr_d3d10_sharing
static void khr_d3d10_sharing(void) {
  expect_function("clGetDeviceIDsFromD3D10KHR");
  expect_function("clCreateFromD3D10BufferKHR");
  expect_function("clCreateFromD3D10Texture2DKHR");
  expect_function("clCreateFromD3D10Texture3DKHR");
  expect_function("clEnqueueAcquireD3D10ObjectsKHR");
  expect_function("clEnqueueReleaseD3D10ObjectsKHR");
}

// case: cl_khr_d3d11_sharing
// needs: cl_khr_d3d11_sharing
static void khr_d3d11_sharing(void) {
  expect_function("clGetDeviceIDsFromD3D11KHR");
  expect_function("clCreateFromD3D11BufferKHR");
  expect_function("clCreateFromD3D11Texture2DKHR");
  expect_function("clCreateFromD3D11Texture3DKHR");
  expect_function("clEnqueueAcquireD3D11ObjectsKHR");
  expect_function("clEnqueueReleaseD3D11ObjectsKHR");
}

// case: cl_khr_dx9_media_sharing
// needs: cl_khr_dx9_media_sharing
static void khr_dx9_media_sharing(void) {
  expect_function("clGetDeviceIDsFromDX9MediaAdapterKHR");
  expect_function("clCreateFromDX9MediaSurfaceKHR");
  expect_function("clEnqueueAcquireDX9MediaSurfacesKHR");
  expect_function("clEnqueueReleaseDX9MediaSurfacesKHR");
}

// case: cl_khr_egl_event
// needs: cl_khr_egl_event
static void khr_egl_event(void) {
  expect_function("clCreateEventFromEGLSyncKHR");
}

// case: cl_khr_egl_image
// needs: cl_khr_egl_image
static void khr_egl_image(void) {
  expect_function("clCreateFromEGLImageKHR");
  expect_function("clEnqueueAcquireEGLObjectsKHR");
  expect_function("clEnqueueReleaseEGLObjectsKHR");
}

// case: cl_khr_external_memory
// needs: cl_khr_external_memory
static void khr_external_memory(void) {
  expect_function("clEnqueueAcquireExternalMemObjectsKHR");
  expect_function("clEnqueueReleaseExternalMemObjectsKHR");
}

// case: cl_khr_external_semaphore
// needs: cl_khr_external_semaphore
static void khr_external_semaphore(void) {
  expect_function("clGetSemaphoreHandleForTypeKHR");
}

// case: cl_khr_gl_event
// needs: cl_khr_gl_event
static void khr_gl_event(void) {
  expect_function("clCreateEventFromGLsyncKHR");
}

// case: cl_khr_gl_sharing
// needs: cl_khr_gl_sharing
static void khr_gl_sharing(void) {
  expect_function("clGetGLContextInfoKHR");
}

// case: cl_khr_il_program
// needs: cl_khr_il_program
static void khr_il_program(void) {
  expect_function("clCreateProgramWithILKHR");
}

// case: cl_khr_semaphore
// needs: cl_khr_semaphore
static void khr_semaphore(void) {
  expect_function("clCreateSemaphoreWithPropertiesKHR");
  expect_function("clEnqueueWaitSemaphoresKHR");
  expect_function("clEnqueueSignalSemaphoresKHR");
  expect_function("clGetSemaphoreInfoKHR");
  expect_function("clReleaseSemaphoreKHR");
  expect_function("clRetainSemaphoreKHR");
}

// case: cl_khr_subgroups
// needs: cl_khr_subgroups
static void khr_subgroups(void) {
  expect_function("clGetKernelSubGroupInfoKHR");
}

// case: cl_khr_suggested_local_work_size
// needs: cl_khr_suggested_local_work_size
static void khr_suggested_local_work_size(void) {
  expect_function("clGetKernelSuggestedLocalWorkSizeKHR");
}

// case: cl_khr_terminate_context
// needs: cl_khr_terminate_context
static void khr_terminate_context(void) {
  expect_function("clTerminateContextKHR");
}

// case: cl_ext_buffer_device_address
// needs: cl_ext_buffer_device_address
static void ext_buffer_device_address(void) {
  expect_function("clSetKernelArgDevicePointerEXT");
}

// case: cl_ext_device_fission
// needs: cl_ext_device_fission
static void ext_device_fission(void) {
  expect_function("clCreateSubDevicesEXT");
  expect_function("clRetainDeviceEXT");
  expect_function("clReleaseDeviceEXT");
}

// case: cl_ext_image_requirements_info
// needs: cl_ext_image_requirements_info
static void ext_image_requirements_info(void) {
  expect_function("clGetImageRequirementsInfoEXT");
}

// case: cl_ext_migrate_memobject
// needs: cl_ext_migrate_memobject
static void ext_migrate_memobject(void) {
  expect_function("clEnqueueMigrateMemObjectEXT");
}

// case: cl_arm_import_memory
// needs: cl_arm_import_memory
static void arm_import_memory(void) {
  expect_function("clImportMemoryARM");
}

// case: cl_arm_shared_virtual_memory
// needs: cl_arm_shared_virtual_memory
static void arm_shared_virtual_memory(void) {
  expect_function("clSVMAllocARM");
  expect_function("clSVMFreeARM");
  expect_function("clEnqueueSVMFreeARM");
  expect_function("clEnqueueSVMMemcpyARM");
  expect_function("clEnqueueSVMMemFillARM");
  expect_function("clEnqueueSVMMapARM");
  expect_function("clEnqueueSVMUnmapARM");
  expect_function("clSetKernelArgSVMPointerARM");
  expect_function("clSetKernelExecInfoARM");
}

// case: cl_img_generate_mipmap
// needs: cl_img_generate_mipmap
static void img_generate_mipmap(void) {
  expect_function("clEnqueueGenerateMipmapIMG");
}

// case: cl_intel_accelerator
// needs: cl_intel_accelerator
static void intel_accelerator(void) {
  expect_function("clCreateAcceleratorINTEL");
  expect_function("clGetAcceleratorInfoINTEL");
  expect_function("clRetainAcceleratorINTEL");
  expect_function("clReleaseAcceleratorINTEL");
}

// case: cl_intel_create_buffer_with_properties
// needs: cl_intel_create_buffer_with_properties
static void intel_create_buffer_with_properties(void) {
  expect_function("clCreateBufferWithPropertiesINTEL");
}

// case: cl_intel_unified_shared_memory
// needs: cl_intel_unified_shared_memory
static void intel_unified_shared_memory(void) {
  expect_function("clHostMemAllocINTEL");
  expect_function("clDeviceMemAllocINTEL");
  expect_function("clSharedMemAllocINTEL");
  expect_function("clMemFreeINTEL");
  expect_function("clMemBlockingFreeINTEL");
  expect_function("clGetMemAllocInfoINTEL");
  expect_function("clSetKernelArgMemPointerINTEL");
  expect_function("clEnqueueMemFillINTEL");
  expect_function("clEnqueueMemcpyINTEL");
  expect_function("clEnqueueMemAdviseINTEL");
  expect_function("clEnqueueMigrateMemINTEL");
}

// case: cl_intel_va_api_media_sharing
// needs: cl_intel_va_api_media_sharing
static void intel_va_api_media_sharing(void) {
  expect_function("clGetDeviceIDsFromVA_APIMediaAdapterINTEL");
  expect_function("clCreateFromVA_APIMediaSurfaceINTEL");
  expect_function("clEnqueueAcquireVA_APIMediaSurfacesINTEL");
  expect_function("clEnqueueReleaseVA_APIMediaSurfacesINTEL");
}

// case: cl_pocl_content_size
// needs: cl_pocl_content_size
static void pocl_content_size(void) {
  expect_function("clSetContentSizeBufferPoCL");
}

// case: cl_qcom_ext_host_ptr
// needs: cl_qcom_ext_host_ptr
static void qcom_ext_host_ptr(void) {
  expect_function("clGetDeviceImageInfoQCOM");
}

// case: cl_qcom_perf_hint
// needs: cl_qcom_perf_hint
static void qcom_perf_hint(void) {
  expect_function("clSetPerfHintQCOM");
}

// case: suggested-size
// title: clGetKernelSuggestedLocalWorkSizeKHR gives the size that a launch gets
// clause: API, Kernel Object Queries
// fault-in: clGetKernelSuggestedLocalWorkSizeKHR
// workaround: Choose the local size yourself.
// wrong-means: other
// needs: cl_khr_suggested_local_work_size
// source: __kernel void group_size(__global uint *out) {
// source:   if (get_global_id(0) == 0) {
// source:     *out = get_local_size(0);
// source:   }
// source: }
static void suggested_size(void) {
  const size_t items = 4096;
  cl_int(CL_API_CALL * suggest)(cl_command_queue, cl_kernel, cl_uint, const size_t *,
                                const size_t *, size_t *) = NULL;
  find_function(&suggest, "clGetKernelSuggestedLocalWorkSizeKHR");
  cl_mem out = buffer_from(0);
  set_memory_argument(0, out);
  size_t suggested = 0;
  if (!expect_success("the query", suggest(queue, kernel, 1, NULL, &items, &suggested))) {
    return;
  }
  launch(items);
  read_words(out);
  expect_number("the work-group", (long long)suggested, words[0]);
}

// case: unified-memory
// title: a kernel on device memory of cl_intel_unified_shared_memory
// clause: cl_intel_unified_shared_memory
// fault-in: clDeviceMemAllocINTEL
// workaround: Use buffers.
// wrong-means: wrong-data
// needs: cl_intel_unified_shared_memory
// source: __kernel void add_five(__global uint *words) {
// source:   words[get_global_id(0)] += 5;
// source: }
static void unified_memory(void) {
  const cl_device_info device_mem_capabilities_intel = 0x4191;
  cl_ulong capabilities = 0;
  CHECK(clGetDeviceInfo(device, device_mem_capabilities_intel, sizeof capabilities, &capabilities,
                        NULL));
  if (capabilities == 0) {
    SKIP("the device has no such memory");
  }

  void *(CL_API_CALL * allocate)(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint,
                                 cl_int *) = NULL;
  cl_int(CL_API_CALL * copy)(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint,
                             const cl_event *, cl_event *) = NULL;
  cl_int(CL_API_CALL * set_argument)(cl_kernel, cl_uint, const void *) = NULL;
  find_function(&allocate, "clDeviceMemAllocINTEL");
  find_function(&copy, "clEnqueueMemcpyINTEL");
  find_function(&set_argument, "clSetKernelArgMemPointerINTEL");

  cl_uint *allocation = allocate(context, device, NULL, 2 * sizeof words, 0, &error);
  if (!expect_success("clDeviceMemAllocINTEL", error)) {
    return;
  }
  cl_uint *second_half = allocation + 64;
  count_from(seed);
  error = copy(queue, CL_TRUE, second_half, words, sizeof words, 0, NULL, NULL);
  if (!expect_success("clEnqueueMemcpyINTEL", error)) {
    return;
  }
  error = set_argument(kernel, 0, second_half);
  if (!expect_success("clSetKernelArgMemPointerINTEL", error)) {
    return;
  }
  launch(64);
  error = copy(queue, CL_TRUE, words, second_half, sizeof words, 0, NULL, NULL);
  if (expect_success("clEnqueueMemcpyINTEL", error)) {
    expect_from(seed + 5, words);
  }
}
