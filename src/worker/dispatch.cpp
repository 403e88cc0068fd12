#include "worker/dispatch.h"

#include <algorithm>
#include <string>

namespace clprobe {
namespace {

// The order of cl_icd_dispatch, which is only ever added to. On Windows its header would bring
// windows.h and Direct3D, with their macros, into this whole folder.
constexpr std::string_view kDispatchOrder =
    " clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext "
    "clCreateContextFromType clRetainContext clReleaseContext clGetContextInfo "
    "clCreateCommandQueue clRetainCommandQueue clReleaseCommandQueue clGetCommandQueueInfo "
    "clSetCommandQueueProperty clCreateBuffer clCreateImage2D clCreateImage3D clRetainMemObject "
    "clReleaseMemObject clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo "
    "clCreateSampler clRetainSampler clReleaseSampler clGetSamplerInfo clCreateProgramWithSource "
    "clCreateProgramWithBinary clRetainProgram clReleaseProgram clBuildProgram clUnloadCompiler "
    "clGetProgramInfo clGetProgramBuildInfo clCreateKernel clCreateKernelsInProgram "
    "clRetainKernel clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo "
    "clWaitForEvents clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo clFlush "
    "clFinish clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadImage "
    "clEnqueueWriteImage clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage "
    "clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject clEnqueueNDRangeKernel "
    "clEnqueueTask clEnqueueNativeKernel clEnqueueMarker clEnqueueWaitForEvents clEnqueueBarrier "
    "clGetExtensionFunctionAddress clCreateFromGLBuffer clCreateFromGLTexture2D "
    "clCreateFromGLTexture3D clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo "
    "clEnqueueAcquireGLObjects clEnqueueReleaseGLObjects clGetGLContextInfoKHR "
    "clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR clCreateFromD3D10Texture2DKHR "
    "clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR "
    "clEnqueueReleaseD3D10ObjectsKHR clSetEventCallback clCreateSubBuffer "
    "clSetMemObjectDestructorCallback clCreateUserEvent clSetUserEventStatus "
    "clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect "
    "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT clCreateEventFromGLsyncKHR "
    "clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage "
    "clCreateProgramWithBuiltInKernels clCompileProgram clLinkProgram clUnloadPlatformCompiler "
    "clGetKernelArgInfo clEnqueueFillBuffer clEnqueueFillImage clEnqueueMigrateMemObjects "
    "clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList "
    "clGetExtensionFunctionAddressForPlatform clCreateFromGLTexture clGetDeviceIDsFromD3D11KHR "
    "clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR "
    "clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireD3D11ObjectsKHR "
    "clEnqueueReleaseD3D11ObjectsKHR clGetDeviceIDsFromDX9MediaAdapterKHR "
    "clEnqueueAcquireDX9MediaSurfacesKHR clEnqueueReleaseDX9MediaSurfacesKHR "
    "clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR "
    "clCreateEventFromEGLSyncKHR clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo "
    "clSVMAlloc clSVMFree clEnqueueSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap "
    "clEnqueueSVMUnmap clCreateSamplerWithProperties clSetKernelArgSVMPointer clSetKernelExecInfo "
    "clGetKernelSubGroupInfoKHR clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem "
    "clGetDeviceAndHostTimer clGetHostTimer clGetKernelSubGroupInfo "
    "clSetDefaultDeviceCommandQueue clSetProgramReleaseCallback "
    "clSetProgramSpecializationConstant clCreateBufferWithProperties clCreateImageWithProperties "
    "clSetContextDestructorCallback ";

}  // namespace

std::optional<std::size_t> dispatch_slot(std::string_view call) {
  const std::size_t at = kDispatchOrder.find(std::string(" ").append(call).append(" "));
  if (at == std::string_view::npos) return std::nullopt;
  return std::count(kDispatchOrder.begin(), kDispatchOrder.begin() + at, ' ');
}

void* dispatched(cl_platform_id platform, std::string_view call) {
  const auto slot = dispatch_slot(call);
  return slot ? (*reinterpret_cast<void* const* const*>(platform))[*slot] : nullptr;
}

}  // namespace clprobe
