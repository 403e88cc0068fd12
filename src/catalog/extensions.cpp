#include "catalog/extensions.h"

namespace clprobe {
namespace {

constexpr ExtensionInfo kExtensions[] = {
    {"cl_khr_3d_image_writes", "Kernels can write to 3D images."},
    {"cl_khr_byte_addressable_store", "Kernels can store single chars and shorts; core from 1.1."},
    {"cl_khr_command_buffer", "Commands can be recorded once and enqueued many times."},
    {"cl_khr_create_command_queue", "Queues can be made from a list of properties before 2.0."},
    {"cl_khr_depth_images", "Images can have the channel order CL_DEPTH."},
    {"cl_khr_device_uuid", "A device and its driver have identifiers that other APIs share."},
    {"cl_khr_extended_bit_ops", "Kernels can insert, extract and reverse bits."},
    {"cl_khr_extended_versioning", "Versions can be asked for as numbers; core from 3.0."},
    {"cl_khr_external_memory", "Buffers and images can be imported from other APIs."},
    {"cl_khr_fp16", "Kernels can compute in half precision, and not only load and store it."},
    {"cl_khr_fp64", "Kernels can use double precision. Many integrated and mobile GPUs lack it."},
    {"cl_khr_gl_sharing", "A context can share buffers and textures with OpenGL."},
    {"cl_khr_global_int32_base_atomics",
     "Atomic add, subtract and exchange on 32-bit integers in global memory; core from 1.1."},
    {"cl_khr_global_int32_extended_atomics",
     "Atomic min, max, and, or and xor on 32-bit integers in global memory; core from 1.1."},
    {"cl_khr_icd", "The driver can be reached through an ICD loader, beside other vendors'."},
    {"cl_khr_il_program", "Programs can be made from SPIR-V before 2.1."},
    {"cl_khr_image2d_from_buffer", "A 2D image can share its memory with a buffer."},
    {"cl_khr_int64_base_atomics", "Atomic add, subtract and exchange on 64-bit integers."},
    {"cl_khr_int64_extended_atomics", "Atomic min, max, and, or and xor on 64-bit integers."},
    {"cl_khr_integer_dot_product", "Kernels have dot products of four 8-bit integers."},
    {"cl_khr_local_int32_base_atomics",
     "Atomic add, subtract and exchange on 32-bit integers in local memory; core from 1.1."},
    {"cl_khr_local_int32_extended_atomics",
     "Atomic min, max, and, or and xor on 32-bit integers in local memory; core from 1.1."},
    {"cl_khr_mipmap_image", "Images can have mipmap levels."},
    {"cl_khr_pci_bus_info", "The device tells its PCI address."},
    {"cl_khr_priority_hints", "A queue can ask for a priority."},
    {"cl_khr_semaphore", "Queues can be ordered by semaphores."},
    {"cl_khr_spir", "Programs can be made from SPIR, the LLVM-based forerunner of SPIR-V."},
    {"cl_khr_subgroup_ballot", "The work-items of a sub-group can vote into a mask of bits."},
    {"cl_khr_subgroup_extended_types", "Sub-group functions take chars, shorts and some vectors."},
    {"cl_khr_subgroup_shuffle", "The work-items of a sub-group can read each other's values."},
    {"cl_khr_subgroups", "Kernels have sub-groups, with barriers, broadcasts, sums and scans."},
    {"cl_khr_suggested_local_work_size", "The driver tells the local size that it would choose."},
    {"cl_ext_cxx_for_opencl", "The compiler takes C++ for OpenCL, with -cl-std=CLC++."},
    {"cl_ext_float_atomics", "Atomic operations on floating-point values."},
    {"cl_amd_fp64", "AMD's older, partial form of cl_khr_fp64."},
    {"cl_intel_required_subgroup_size", "A kernel can fix its sub-group size."},
    {"cl_intel_subgroups", "Intel's sub-groups, with shuffles and block reads, from OpenCL 1.2."},
    {"cl_intel_unified_shared_memory", "Host, device and shared memory as plain pointers."},
};

}  // namespace

std::span<const ExtensionInfo> extension_infos() { return kExtensions; }

}  // namespace clprobe
