#include "import/listing.h"

namespace clprobe {
namespace {

// Copies of the script add rows of their own. "Device - FP" does not say for which precision.
constexpr ListingLabel kPyOpenClLabels[] = {
    {"Platform - Name: {}", "CL_PLATFORM_NAME", LabelRole::starts_platform},
    {"Platform - Vendor: {}", "CL_PLATFORM_VENDOR"},
    {"Platform - Version: {}", "CL_PLATFORM_VERSION"},
    {"Platform - Profile: {}", "CL_PLATFORM_PROFILE"},
    {"Platform - Extensions: {}", "CL_PLATFORM_EXTENSIONS"},
    {"Device - Name: {}", "CL_DEVICE_NAME", LabelRole::starts_device},
    {"Device - Vendor: {}", "CL_DEVICE_VENDOR"},
    {"Device - Version: {}", "CL_DEVICE_VERSION"},
    {"Device - Driver Version: {}", "CL_DRIVER_VERSION"},
    {"Device - Extensions: {}", "CL_DEVICE_EXTENSIONS"},
    // PyOpenCL names every constant that shares a bit with the type.
    {"Device - Type: ALL | {}", "CL_DEVICE_TYPE"},
    {"Device - Type: {}", "CL_DEVICE_TYPE"},
    {"Device - Max Clock Speed: {}", "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {"Device - Compute Units: {}", "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {"Device - Local Memory: {}", "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"Device - Constant Memory: {}", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    {"Device - Global Memory: {}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Device - Max Buffer/Image Size: {}", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {"Device - Max Work Group Size: {}", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"Device - Max Work Item Dimensions: {}", "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"},
    {"Device - Max Work Item Sizes: {}", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
};

// The labels with underscores are those of releases before 4.0.
constexpr ListingLabel kDarktableLabels[] = {
    {"DEVICE: {_}: '{}'{_}", "CL_DEVICE_NAME", LabelRole::starts_device},
    {"{_}[opencl_init] device {_}: {}", "CL_DEVICE_NAME", LabelRole::starts_device},
    {"PLATFORM, VENDOR & ID: {}, {}, ID={}",
     "CL_PLATFORM_NAME CL_PLATFORM_VENDOR CL_DEVICE_VENDOR_ID"},
    {"PLATFORM NAME & VENDOR: {}, {}", "CL_PLATFORM_NAME CL_PLATFORM_VENDOR"},
    {"DRIVER VERSION: {}", "CL_DRIVER_VERSION"},
    {"DRIVER_VERSION: {}", "CL_DRIVER_VERSION"},
    {"DEVICE VERSION: {}", "CL_DEVICE_VERSION"},
    {"DEVICE_VERSION: {}", "CL_DEVICE_VERSION"},
    {"DEVICE_TYPE: {}, {_}", "CL_DEVICE_TYPE"},
    {"DEVICE_TYPE: {}", "CL_DEVICE_TYPE"},
    {"GLOBAL MEM SIZE: {}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"GLOBAL_MEM_SIZE: {}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"MAX MEM ALLOC: {}", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {"MAX IMAGE SIZE: {} x {}", "CL_DEVICE_IMAGE2D_MAX_WIDTH CL_DEVICE_IMAGE2D_MAX_HEIGHT"},
    {"MAX CONSTANT BUFFER: {}", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    {"LOCAL MEM SIZE: {}", "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"COMPUTE UNITS: {}", "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {"MAX WORK GROUP SIZE: {}", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"MAX_WORK_GROUP_SIZE: {}", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"MAX WORK ITEM DIMENSIONS: {}", "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"},
    {"MAX_WORK_ITEM_DIMENSIONS: {}", "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"},
    {"MAX WORK ITEM SIZES: {}", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {"MAX_WORK_ITEM_SIZES: {}", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
};

// hashcat's vendor id and its "allocatable" size are its own figures, not the driver's.
constexpr ListingLabel kHashcatLabels[] = {
    {"CUDA Info:", "", LabelRole::leaves_opencl},
    {"HIP Info:", "", LabelRole::leaves_opencl},
    {"Metal Info:", "", LabelRole::leaves_opencl},
    {"OpenCL Platform ID #{_}", "", LabelRole::starts_platform},
    {"Platform ID #{_}", "", LabelRole::starts_platform},
    {"Backend Device ID #{_}", "", LabelRole::starts_device},
    {"Device ID #{_}", "", LabelRole::starts_device},
    {"Vendor: {}", "VENDOR"},
    {"Name: {}", "NAME"},
    {"Version: {}", "VERSION"},
    {"Type: {}", "CL_DEVICE_TYPE"},
    {"Processor(s): {}", "CL_DEVICE_MAX_COMPUTE_UNITS"},
    {"Clock: {}", "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {"Memory.Total: {} ({_}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Memory.Total: {}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Memory: {_}/{} allocatable", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Local.Memory: {}", "CL_DEVICE_LOCAL_MEM_SIZE"},
    {"OpenCL.Version: {}", "CL_DEVICE_OPENCL_C_VERSION"},
    {"OpenCL Version: {}", "CL_DEVICE_OPENCL_C_VERSION"},
    {"Driver.Version: {}", "CL_DRIVER_VERSION"},
    {"Driver Version: {}", "CL_DRIVER_VERSION"},
};

// John the Ripper adds its opinion to a version, and the byte order to a type.
constexpr ListingLabel kJohnLabels[] = {
    {"Platform #{_} name: {}, version: {}", "CL_PLATFORM_NAME CL_PLATFORM_VERSION",
     LabelRole::starts_platform},
    {"Platform #{_} name: {}", "CL_PLATFORM_NAME", LabelRole::starts_platform},
    {"Platform extensions: {}", "CL_PLATFORM_EXTENSIONS"},
    {"Device #{_} name: {}", "CL_DEVICE_NAME", LabelRole::starts_device},
    {"Board name: {}", "CL_DEVICE_BOARD_NAME_AMD"},
    {"Device vendor: {}", "CL_DEVICE_VENDOR"},
    {"Device type: {} ({_}", "CL_DEVICE_TYPE"},
    {"Device version: {} <the minimum{_}", "CL_DEVICE_VERSION"},
    {"Device version: {}", "CL_DEVICE_VERSION"},
    {"OpenCL version support: {}", "CL_DEVICE_OPENCL_C_VERSION"},
    {"Driver version: {} - {_}", "CL_DRIVER_VERSION"},
    {"Driver version: {} [{_}", "CL_DRIVER_VERSION"},
    {"Driver version: {}", "CL_DRIVER_VERSION"},
    {"Native vector widths: char {}, short {}, int {}, long {}",
     "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT "
     "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG"},
    {"Preferred vector width: char {}, short {}, int {}, long {}",
     "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT "
     "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG"},
    {"Device extensions: {}", "CL_DEVICE_EXTENSIONS"},
    {"Global Memory: {}", "CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"Global Memory Cache: {}", "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"},
    {"Local Memory: {} ({})", "CL_DEVICE_LOCAL_MEM_SIZE CL_DEVICE_LOCAL_MEM_TYPE"},
    {"Constant Buffer size: {}", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    {"Max memory alloc. size: {}", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {"Max clock (MHz): {}", "CL_DEVICE_MAX_CLOCK_FREQUENCY"},
    {"Profiling timer res: {}", "CL_DEVICE_PROFILING_TIMER_RESOLUTION"},
    {"Max Work Group Size: {}", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
    {"Parallel compute cores: {}", "CL_DEVICE_MAX_COMPUTE_UNITS"},
};

constexpr ListingLabel kClNameLabels[] = {
    {"Platform index: {}", "", LabelRole::names_platform},
};

constexpr ListingLayout kLayouts[] = {
    {"a PyOpenCL script's listing", kPyOpenClLabels},
    {"darktable's log", kDarktableLabels},
    {"hashcat's listing", kHashcatLabels},
    {"John the Ripper's listing", kJohnLabels},
    {"a program's listing of OpenCL queries", kClNameLabels, true},
};

struct ForeignListing {
  std::string_view name;
  std::string_view mark;
  std::string_view second_mark;
};

constexpr ForeignListing kForeignListings[] = {
    {"rocminfo's listing", "Marketing Name:", "Vendor Name:"},
    {"another program's list of platforms, such as xmrig's", "Number of platforms:", "Index:"},
    {"nvidia-smi's table", "NVIDIA-SMI", "Driver Version:"},
    {"vulkaninfo's listing", "apiVersion", "deviceName"},
    {"a listing of CUDA devices", "CUDA Capability", "CUDA Driver Version"},
    {"hashcat's listing of other backends", "Backend Device ID #", "Processor(s)"},
    {"a part of darktable's log", "[opencl_init]", ""},
};

}  // namespace

std::span<const ListingLayout> listing_layouts() { return kLayouts; }

std::string_view foreign_listing(std::string_view text) {
  for (const auto& [name, mark, second_mark] : kForeignListings) {
    if (text.find(mark) != text.npos && text.find(second_mark) != text.npos) return name;
  }
  return {};
}

}  // namespace clprobe
