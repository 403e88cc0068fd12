#include "catalog/error_codes.h"

#include <fmt/format.h>

#include "clprobe/failure.h"
#include "model/lists.h"

namespace clprobe {
namespace {

constexpr std::string_view kSeeBuildLog =
    "Read the build log. `clprobe kernel FILE.cl` shows it for every device.";
constexpr std::string_view kSeeKernelFit =
    "`clprobe kernel FILE.cl` shows what each kernel needs and what each device allows.";

constexpr ErrorCodeInfo kErrorCodes[] = {
    {-1, "CL_DEVICE_NOT_FOUND", "The platform has no device of the type that was asked for.",
     "`clprobe info` lists the devices, and says why a platform has none."},
    {-2, "CL_DEVICE_NOT_AVAILABLE",
     "The device exists and cannot be used now, as when another process has it to itself."},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "The device has no compiler, so it cannot build source."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "The driver found no memory for a buffer or an image. Many drivers allocate at first use, so "
     "a launch or a transfer can return it.",
     "`clprobe audit --probe allocation` finds the largest buffer that works."},
    {-5, "CL_OUT_OF_RESOURCES",
     "The device lacked something that the command needs: registers, local or constant memory, or "
     "memory. Drivers also return it from a later call after a kernel went out of bounds or was "
     "stopped by a watchdog.",
     "`clprobe kernel FILE.cl` shows whether the kernel fits. If it does, look for an access out "
     "of bounds, for example under Oclgrind."},
    {-6, "CL_OUT_OF_HOST_MEMORY",
     "The driver could not allocate on the host. Some drivers return it for any internal failure, "
     "such as a GPU that they cannot open.",
     "`clprobe audit --probe smoke` shows whether the device works at all."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "An event has no times: its queue lacks CL_QUEUE_PROFILING_ENABLE, its command has not "
     "finished, or it is a user event."},
    {-8, "CL_MEM_COPY_OVERLAP",
     "The source and the destination of a copy overlap in one memory object."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "The two images of a copy have different formats."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "The device does not support this image format for this kind of image and access.",
     "`clprobe info --image-formats` lists those that it does."},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "The program did not build.", kSeeBuildLog},
    {-12, "CL_MAP_FAILURE", "The region could not be mapped into the host's address space."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "A sub-buffer's offset is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN.",
     "That query counts bits, and the offset bytes."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "A command that this one waits for has failed.",
     "Ask each event for its status: the first error is the cause."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "clCompileProgram could not compile the source.",
     kSeeBuildLog},
    {-16, "CL_LINKER_NOT_AVAILABLE", "The device has no linker."},
    {-17, "CL_LINK_PROGRAM_FAILURE", "clLinkProgram could not link the programs.",
     "Read the build log."},
    {-18, "CL_DEVICE_PARTITION_FAILED",
     "The device supports this way of partitioning, and could not be split any further."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "The program holds no information on its kernels' arguments.",
     "Build it from source with -cl-kernel-arg-info."},
    {-30, "CL_INVALID_VALUE",
     "An argument is wrong: an unknown query or flag, too little room for an answer, or a region "
     "outside its object."},
    {-31, "CL_INVALID_DEVICE_TYPE", "The device type is not one of OpenCL's."},
    {-32, "CL_INVALID_PLATFORM",
     "The platform is not valid. With an ICD loader, a null platform may not be either."},
    {-33, "CL_INVALID_DEVICE",
     "The device is not valid, or does not belong to this context or program."},
    {-34, "CL_INVALID_CONTEXT",
     "The context is not valid, or the call mixes objects of two contexts."},
    {-35, "CL_INVALID_QUEUE_PROPERTIES",
     "The device does not support these queue properties; see CL_DEVICE_QUEUE_PROPERTIES."},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "The command queue is not valid. Some drivers also return it after a kernel in that queue "
     "went out of bounds."},
    {-37, "CL_INVALID_HOST_PTR",
     "A host pointer was given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, or one of "
     "them without a pointer."},
    {-38, "CL_INVALID_MEM_OBJECT",
     "The buffer or image is not valid, or is of the wrong kind for this call or argument."},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "The image format is missing, or its channel order and type do not go together."},
    {-40, "CL_INVALID_IMAGE_SIZE", "The image is larger than the device's limit in some dimension.",
     "`clprobe audit --probe limits` finds the sizes that work."},
    {-41, "CL_INVALID_SAMPLER", "The sampler is not valid."},
    {-42, "CL_INVALID_BINARY",
     "The program binary is not one that this device and driver can load.",
     "Build it from source again; a binary does not outlive a driver's update."},
    {-43, "CL_INVALID_BUILD_OPTIONS", "The compiler does not know one of the build options.",
     "`clprobe kernel FILE.cl --options=\"...\"` tries them on every device."},
    {-44, "CL_INVALID_PROGRAM", "The program is not valid."},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "The program has not been built for this device.",
     "Check what clBuildProgram returned."},
    {-46, "CL_INVALID_KERNEL_NAME", "The program has no kernel of this name."},
    {-47, "CL_INVALID_KERNEL_DEFINITION",
     "The kernel's arguments differ between the devices for which it was built."},
    {-48, "CL_INVALID_KERNEL", "The kernel is not valid.", "Check what clCreateKernel returned."},
    {-49, "CL_INVALID_ARG_INDEX", "The kernel has no argument of this index."},
    {-50, "CL_INVALID_ARG_VALUE",
     "The argument's value is not allowed: a __local argument takes a null pointer."},
    {-51, "CL_INVALID_ARG_SIZE",
     "The argument's size is not that of its type. A three-element vector is as large as "
     "one of four, and a buffer as a cl_mem."},
    {-52, "CL_INVALID_KERNEL_ARGS", "One of the kernel's arguments has not been set."},
    {-53, "CL_INVALID_WORK_DIMENSION",
     "The launch has no dimension, or more than CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "The local size is over the kernel's own limit, which can be below "
     "CL_DEVICE_MAX_WORK_GROUP_SIZE. Or it does not divide the global size, or differs from the "
     "kernel's reqd_work_group_size.",
     kSeeKernelFit},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "The local size is over CL_DEVICE_MAX_WORK_ITEM_SIZES in some dimension."},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "The global offset plus the size does not fit the device's size_t. OpenCL 1.0 takes no "
     "offset at all."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST",
     "The wait list and its count disagree, or the list holds an event that is not valid."},
    {-58, "CL_INVALID_EVENT", "The event is not valid."},
    {-59, "CL_INVALID_OPERATION",
     "The call is not allowed here, most often because the device lacks an optional feature."},
    {-60, "CL_INVALID_GL_OBJECT",
     "The OpenGL object does not exist, has no data, or is of the wrong kind."},
    {-61, "CL_INVALID_BUFFER_SIZE",
     "The buffer's size is zero, or over CL_DEVICE_MAX_MEM_ALLOC_SIZE."},
    {-62, "CL_INVALID_MIP_LEVEL",
     "The texture has no such mipmap level, or the driver supports none but level 0."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE",
     "The global size does not fit the device's size_t or, before OpenCL 2.1, is zero."},
    {-64, "CL_INVALID_PROPERTY",
     "A property in the list is unknown, repeated, or has a value that is not allowed."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR",
     "The image's description is missing, or its fields contradict each other."},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "clCompileProgram does not know one of the options."},
    {-67, "CL_INVALID_LINKER_OPTIONS", "clLinkProgram does not know one of the options."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "The partition asks for more sub-devices or compute units than the device has."},
    {-69, "CL_INVALID_PIPE_SIZE",
     "The pipe's packet size or count is zero, or over CL_DEVICE_PIPE_MAX_PACKET_SIZE."},
    {-70, "CL_INVALID_DEVICE_QUEUE", "A queue_t argument is not a valid queue on the device."},
    {-71, "CL_INVALID_SPEC_ID", "The SPIR-V module has no specialization constant with this id."},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
     "A buffer argument is larger than its SPIR-V decoration allows."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "The ICD loader found no driver that loads.",
     "`clprobe info` says why."},
};

}  // namespace

std::span<const ErrorCodeInfo> error_code_infos() { return kErrorCodes; }

std::string error_text(std::int32_t code) {
  const ErrorCodeInfo* known = find_in(kErrorCodes, code, &ErrorCodeInfo::code);
  return known != nullptr ? fmt::format("{} ({})", known->name, code)
                          : fmt::format("error {}", code);
}

}  // namespace clprobe
