#include "catalog/clauses.h"

#include <fmt/format.h>

#include <utility>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kRegistry = "https://registry.khronos.org/OpenCL";

struct LinkedHeading {
  std::string_view heading;
  std::string_view anchor;
};

// tests/e2e/test_clauses.py holds these against the specification's sources.
constexpr LinkedHeading kLinkedHeadings[] = {
    {"API, Accessing Mapped Regions of a Memory Object", "accessing-mapped-regions"},
    {"API, Alignment of Application Data Types", "alignment-app-data-types"},
    {"API, Buffer Objects", "_buffer_objects"},
    {"API, Building Program Executables", "_building_program_executables"},
    {"API, Checking for Memory Copy Overlap", "check-copy-overlap"},
    {"API, Command-Queues", "_command_queues"},
    {"API, Compiler Options", "compiler-options"},
    {"API, Contexts", "_contexts"},
    {"API, Copying Kernel Objects", "_copying_kernel_objects"},
    {"API, Creating Buffer Objects", "_creating_buffer_objects"},
    {"API, Creating Image Objects", "_creating_image_objects"},
    {"API, Creating Kernel Objects", "_creating_kernel_objects"},
    {"API, Creating Program Objects", "_creating_program_objects"},
    {"API, Creating Sampler Objects", "_creating_sampler_objects"},
    {"API, Event Objects", "event-objects"},
    {"API, Executing Kernels", "_executing_kernels"},
    {"API, Extension Function Pointers", "getting-opencl-api-extension-function-pointers"},
    {"API, Filling Buffer Objects", "_filling_buffer_objects"},
    {"API, Filling Image Objects", "_filling_image_objects"},
    {"API, Flush and Finish", "_flush_and_finish"},
    {"API, Image Descriptor", "image-descriptor"},
    {"API, Image Object Queries", "image-object-queries"},
    {"API, Image Objects", "_image_objects"},
    {"API, Kernel Object Queries", "_kernel_object_queries"},
    {"API, Kernel Objects", "_kernel_objects"},
    {"API, Library Linking Options", "_library_linking_options"},
    {"API, Mapping Buffer Objects", "_mapping_buffer_objects"},
    {"API, Mapping Image Objects", "_mapping_image_objects"},
    {"API, Markers, Barriers and Waiting for Events", "markers-barriers-waiting-for-events"},
    {"API, Memory Object Queries", "memory-object-queries"},
    {"API, Migrating Memory Objects", "_migrating_memory_objects"},
    {"API, OpenCL 3.0 Backwards Compatibility", "opencl-3.0-backwards-compatibility"},
    {"API, OpenCL Embedded Profile", "opencl-embedded-profile"},
    {"API, Optimization Options", "optimization-options"},
    {"API, Options Controlling the OpenCL C Version", "opencl-c-version"},
    {"API, Options to Request or Suppress Warnings", "_options_to_request_or_suppress_warnings"},
    {"API, Out-of-Order Execution of Kernels and Memory Object Commands",
     "_out_of_order_execution_of_kernels_and_memory_object_commands"},
    {"API, Partitioning a Device", "platform-device-partitioning"},
    {"API, Pipe Object Queries", "_pipe_object_queries"},
    {"API, Preprocessor Options", "preprocessor-options"},
    {"API, Profiling Operations on Memory Objects and Kernels", "profiling-operations"},
    {"API, Program Linking Options", "program-linking-options"},
    {"API, Program Object Queries", "_program_object_queries"},
    {"API, Querying Devices", "platform-querying-devices"},
    {"API, Querying List of Supported Image Formats", "_querying_list_of_supported_image_formats"},
    {"API, Querying Platform Info", "_querying_platform_info"},
    {"API, Reading, Writing and Copying Buffer Objects",
     "_reading_writing_and_copying_buffer_objects"},
    {"API, Reading, Writing and Copying Image Objects",
     "_reading_writing_and_copying_image_objects"},
    {"API, Retaining and Releasing Memory Objects", "_retaining_and_releasing_memory_objects"},
    {"API, Sampler Object Queries", "_sampler_object_queries"},
    {"API, Separate Compilation and Linking of Programs",
     "_separate_compilation_and_linking_of_programs"},
    {"API, Setting Kernel Arguments", "setting-kernel-arguments"},
    {"API, Shared Virtual Memory", "_shared_virtual_memory"},
    {"API, The OpenCL Runtime", "opencl-runtime"},
    {"API, Unloading the OpenCL Compiler", "_unloading_the_opencl_compiler"},
    {"OpenCL C, 3D Image Writes", "cl_khr_3d_image_writes"},
    {"OpenCL C, Additional Requirements Beyond C99 TC2", "additional-requirements-beyond-c99-tc2"},
    {"OpenCL C, Address Space Qualifier Functions", "address-space-qualifier-functions"},
    {"OpenCL C, Address Space Qualifiers", "address-space-qualifiers"},
    {"OpenCL C, Addressing and Filter Modes", "addressing-and-filter-modes"},
    {"OpenCL C, Alignment of Types", "alignment-of-types"},
    {"OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch",
     "async-copies"},
    {"OpenCL C, Atomic Functions", "atomic-functions"},
    {"OpenCL C, Built-in Image Query Functions", "built-in-image-query-functions"},
    {"OpenCL C, Built-in Scalar Data Types", "built-in-scalar-data-types"},
    {"OpenCL C, Byte-Addressable Storage", "cl_khr_byte_addressable_store"},
    {"OpenCL C, Common Functions", "common-functions"},
    {"OpenCL C, Conversion Rules", "conversion-rules"},
    {"OpenCL C, Determining the Border Color or Value", "determining-the-border-color-or-value"},
    {"OpenCL C, Double-Precision Floating-Point Support", "double-precision-support"},
    {"OpenCL C, Edge Case Behavior", "edge-case-behavior"},
    {"OpenCL C, Enqueuing Kernels", "enqueuing-kernels"},
    {"OpenCL C, Explicit Casts", "explicit-casts"},
    {"OpenCL C, Explicit Conversions", "explicit-conversions"},
    {"OpenCL C, Extended Bit Operations", "extended-bit-operations"},
    {"OpenCL C, Extensions", "extensions"},
    {"OpenCL C, Features", "features"},
    {"OpenCL C, Floating-point Macros and Pragmas", "floating-point-macros-and-pragmas"},
    {"OpenCL C, Function Qualifiers", "function-qualifiers"},
    {"OpenCL C, Geometric Functions", "geometric-functions"},
    {"OpenCL C, Half-Precision Floating-Point", "cl_khr_fp16"},
    {"OpenCL C, INF, NaN and Denormalized Numbers", "inf-nan-and-denormalized-numbers"},
    {"OpenCL C, Image Read and Write Functions", "image-read-and-write-functions"},
    {"OpenCL C, Integer Dot Product", "cl_khr_integer_dot_product"},
    {"OpenCL C, Integer Functions", "integer-functions"},
    {"OpenCL C, Integer Macros", "integer-macros"},
    {"OpenCL C, Kernel Clock Functions", "kernel-clock-functions"},
    {"OpenCL C, Legacy 64-Bit Atomic Extensions", "atomic-legacy-int64"},
    {"OpenCL C, Mapping Image Channels to Color Values Returned by read_image and Color Values "
     "Passed to write_image to Image Channels",
     "mapping-image-channels-to-color-values-returned-by-read_image-and-color-values-passed-to-"
     "write_image-to-image-channels"},
    {"OpenCL C, Math Functions", "math-functions"},
    {"OpenCL C, Miscellaneous Vector Functions", "miscellaneous-vector-functions"},
    {"OpenCL C, OpenCL C 1.x Legacy Atomics", "atomic-legacy"},
    {"OpenCL C, Operators", "operators"},
    {"OpenCL C, Optional Attribute Qualifiers", "optional-attribute-qualifiers"},
    {"OpenCL C, Out-of-Range Behavior and Saturated Conversions", "out-of-range-behavior"},
    {"OpenCL C, Pipe Functions", "pipe-functions"},
    {"OpenCL C, Preprocessor Directives and Macros", "preprocessor-directives-and-macros"},
    {"OpenCL C, Preprocessor Directives for Optional Extensions",
     "preprocessor-directives-for-optional-extensions"},
    {"OpenCL C, Reinterpreting Types Using Unions", "reinterpreting-types-using-unions"},
    {"OpenCL C, Reinterpreting Types Using as_type() and as_typen()",
     "reinterpreting-types-using-as_type-and-as_typen"},
    {"OpenCL C, Relational Functions", "relational-functions"},
    {"OpenCL C, Relative Error as ULPs", "relative-error-as-ulps"},
    {"OpenCL C, Rounding Modes", "rounding-modes"},
    {"OpenCL C, Samplers", "samplers"},
    {"OpenCL C, Selecting an Image From an Image Array", "selecting-an-image-from-an-image-array"},
    {"OpenCL C, Specifying Attribute for Unrolling Loops",
     "specifying-attribute-for-unrolling-loops"},
    {"OpenCL C, Specifying Attributes of Types", "specifying-attributes-of-types"},
    {"OpenCL C, Specifying Attributes of Variables", "specifying-attributes-of-variables"},
    {"OpenCL C, Storage-Class Specifiers", "storage-class-specifiers"},
    {"OpenCL C, Sub-Group Functions", "sub-group-functions"},
    {"OpenCL C, Synchronization Functions", "synchronization-functions"},
    {"OpenCL C, The Generic Address Space", "the-generic-address-space"},
    {"OpenCL C, Usage for Declaration Scopes and Variable Types",
     "_usage_for_declaration_scopes_and_variable_types"},
    {"OpenCL C, Vector Components", "vector-components"},
    {"OpenCL C, Vector Data Load and Store Functions", "vector-data-load-and-store-functions"},
    {"OpenCL C, Work-Item Functions", "work-item-functions"},
    {"OpenCL C, Work-group Collective Functions", "work-group-functions"},
    {"OpenCL C, __constant (or constant)", "constant-or-constant"},
    {"OpenCL C, printf", "printf"},
    {"OpenCL C, printf Format String", "printf-format-string"},
};

// The rules on reported values cite by number, to be brief in a sentence.
constexpr std::pair<std::string_view, std::string_view> kNumberedClauses[] = {
    {"API specification, section 4.1", "API, Querying Platform Info"},
    {"API specification, section 4.2", "API, Querying Devices"},
    {"API specification, Embedded Profile chapter", "API, OpenCL Embedded Profile"},
    {"API specification, section 4.2 and the Embedded Profile chapter",
     "API, Querying Devices; API, OpenCL Embedded Profile"},
    {"API specification, appendix H", "API, OpenCL 3.0 Backwards Compatibility"},
};

// AMD's are plain text.
std::string address_of_extension(const std::string& name, bool has_heading) {
  const std::vector<std::string> words = split(name, "_");
  const bool is_plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  if (!is_plain || words.size() < 3 || words[1] == "khr") return "";
  return fmt::format("{}/extensions/{}/{}.{}{}", kRegistry, words[1], name,
                     words[1] == "amd" ? "txt" : "html",
                     has_heading ? "#_new_opencl_c_functions" : "");
}

std::string address_of(std::string_view part) {
  const std::string_view heading = part.substr(0, part.find(": "));
  if (heading.starts_with("cl_")) {
    return address_of_extension(std::string(heading.substr(0, heading.find(','))),
                                heading.ends_with(", New OpenCL C Functions"));
  }
  const LinkedHeading* known = find_in(kLinkedHeadings, heading, &LinkedHeading::heading);
  if (known == nullptr) return "";
  return fmt::format("{}/specs/unified/html/OpenCL_{}.html#{}", kRegistry,
                     heading.starts_with("API") ? "API" : "C", known->anchor);
}

}  // namespace

std::vector<ClauseLink> links_of(std::string_view clause) {
  for (const auto& [numbered, named] : kNumberedClauses) {
    if (clause == numbered) clause = named;
  }
  return transformed(split(clause, ";"), [](const std::string& part) {
    return ClauseLink{std::string(trim(part)), address_of(trim(part))};
  });
}

}  // namespace clprobe
