#include "catalog/error_codes.h"

namespace clprobe {
namespace {

constexpr std::string_view kSeeBuildLog =
    "Read the build log. `clprobe kernel FILE.cl` shows it for every device.";
constexpr std::string_view kSeeKernelFit =
    "`clprobe kernel FILE.cl` shows what each kernel needs and what each device allows.";

constexpr ErrorCodeInfo kErrorCodes[] = {
    {-1, "The platform has no device of the type that was asked for.",
     "`clprobe info` lists the devices, and says why a platform has none."},
    {-2, "The device exists and cannot be used now, as when another process has it to itself."},
    {-3, "The device has no compiler, so it cannot build source."},
    {-4,
     "The driver found no memory for a buffer or an image. Many drivers allocate at first use, so "
     "a launch or a transfer can return it.",
     "`clprobe audit --probe allocation` finds the largest buffer that works."},
    {-5,
     "The device lacked something that the command needs: registers, local or constant memory, or "
     "memory. Drivers also return it from a later call after a kernel went out of bounds or was "
     "stopped by a watchdog.",
     "`clprobe kernel FILE.cl` shows whether the kernel fits. If it does, look for an access out "
     "of bounds, for example under Oclgrind."},
    {-6,
     "The driver could not allocate on the host. Some drivers return it for any internal failure, "
     "such as a GPU that they cannot open.",
     "`clprobe audit --probe smoke` shows whether the device works at all."},
    {-7,
     "An event has no times: its queue lacks CL_QUEUE_PROFILING_ENABLE, its command has not "
     "finished, or it is a user event."},
    {-8, "The source and the destination of a copy overlap in one memory object."},
    {-9, "The two images of a copy have different formats."},
    {-10, "The device does not support this image format for this kind of image and access.",
     "`clprobe info --image-formats` lists those that it does."},
    {-11, "The program did not build.", kSeeBuildLog},
    {-12, "The region could not be mapped into the host's address space."},
    {-13, "A sub-buffer's offset is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN.",
     "That query counts bits, and the offset bytes."},
    {-14, "A command that this one waits for has failed.",
     "Ask each event for its status: the first error is the cause."},
    {-15, "clCompileProgram could not compile the source.", kSeeBuildLog},
    {-16, "The device has no linker."},
    {-17, "clLinkProgram could not link the programs.", "Read the build log."},
    {-18, "The device supports this way of partitioning, and could not be split any further."},
    {-19, "The program holds no information on its kernels' arguments.",
     "Build it from source with -cl-kernel-arg-info."},
    {-30,
     "An argument is wrong: an unknown query or flag, too little room for an answer, or a region "
     "outside its object."},
    {-31, "The device type is not one of OpenCL's."},
    {-32, "The platform is not valid. With an ICD loader, a null platform may not be either."},
    {-33, "The device is not valid, or does not belong to this context or program."},
    {-34, "The context is not valid, or the call mixes objects of two contexts."},
    {-35, "The device does not support these queue properties; see CL_DEVICE_QUEUE_PROPERTIES."},
    {-36,
     "The command queue is not valid. Some drivers also return it after a kernel in that queue "
     "went out of bounds."},
    {-37,
     "A host pointer was given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, or one of "
     "them without a pointer."},
    {-38, "The buffer or image is not valid, or is of the wrong kind for this call or argument."},
    {-39, "The image format is missing, or its channel order and type do not go together."},
    {-40, "The image is larger than the device's limit in some dimension.",
     "`clprobe audit --probe limits` finds the sizes that work."},
    {-41, "The sampler is not valid."},
    {-42, "The program binary is not one that this device and driver can load.",
     "Build it from source again; a binary does not outlive a driver's update."},
    {-43, "The compiler does not know one of the build options.",
     "`clprobe kernel FILE.cl --options=\"...\"` tries them on every device."},
    {-44, "The program is not valid."},
    {-45, "The program has not been built for this device.", "Check what clBuildProgram returned."},
    {-46, "The program has no kernel of this name."},
    {-47, "The kernel's arguments differ between the devices for which it was built."},
    {-48, "The kernel is not valid.", "Check what clCreateKernel returned."},
    {-49, "The kernel has no argument of this index."},
    {-50, "The argument's value is not allowed: a __local argument takes a null pointer."},
    {-51,
     "The argument's size is not that of its type. A three-element vector is as large as "
     "one of four, and a buffer as a cl_mem."},
    {-52, "One of the kernel's arguments has not been set."},
    {-53, "The launch has no dimension, or more than CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS."},
    {-54,
     "The local size is over the kernel's own limit, which can be below "
     "CL_DEVICE_MAX_WORK_GROUP_SIZE. Or it does not divide the global size, or differs from the "
     "kernel's reqd_work_group_size.",
     kSeeKernelFit},
    {-55, "The local size is over CL_DEVICE_MAX_WORK_ITEM_SIZES in some dimension."},
    {-56,
     "The global offset plus the size does not fit the device's size_t. OpenCL 1.0 takes no "
     "offset at all."},
    {-57, "The wait list and its count disagree, or the list holds an event that is not valid."},
    {-58, "The event is not valid."},
    {-59, "The call is not allowed here, most often because the device lacks an optional feature."},
    {-60, "The OpenGL object does not exist, has no data, or is of the wrong kind."},
    {-61, "The buffer's size is zero, or over CL_DEVICE_MAX_MEM_ALLOC_SIZE."},
    {-62, "The texture has no such mipmap level, or the driver supports none but level 0."},
    {-63, "The global size does not fit the device's size_t or, before OpenCL 2.1, is zero."},
    {-64, "A property in the list is unknown, repeated, or has a value that is not allowed."},
    {-65, "The image's description is missing, or its fields contradict each other."},
    {-66, "clCompileProgram does not know one of the options."},
    {-67, "clLinkProgram does not know one of the options."},
    {-68, "The partition asks for more sub-devices or compute units than the device has."},
    {-69, "The pipe's packet size or count is zero, or over CL_DEVICE_PIPE_MAX_PACKET_SIZE."},
    {-70, "A queue_t argument is not a valid queue on the device."},
    {-71, "The SPIR-V module has no specialization constant with this id."},
    {-72, "A buffer argument is larger than its SPIR-V decoration allows."},
    {-1001, "The ICD loader found no driver that loads.", "`clprobe info` says why."},
};

}  // namespace

std::span<const ErrorCodeInfo> error_code_infos() { return kErrorCodes; }

}  // namespace clprobe
