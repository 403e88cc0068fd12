#include "clprobe/failure.h"

#include <fmt/format.h>

#include "model/text.h"

namespace clprobe {
namespace {

struct ErrorName {
  std::int32_t code;
  const char* name;
};

constexpr ErrorName kErrorNames[] = {
    {-1, "CL_DEVICE_NOT_FOUND"},
    {-2, "CL_DEVICE_NOT_AVAILABLE"},
    {-3, "CL_COMPILER_NOT_AVAILABLE"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
    {-5, "CL_OUT_OF_RESOURCES"},
    {-6, "CL_OUT_OF_HOST_MEMORY"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE"},
    {-8, "CL_MEM_COPY_OVERLAP"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED"},
    {-11, "CL_BUILD_PROGRAM_FAILURE"},
    {-12, "CL_MAP_FAILURE"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE"},
    {-16, "CL_LINKER_NOT_AVAILABLE"},
    {-17, "CL_LINK_PROGRAM_FAILURE"},
    {-18, "CL_DEVICE_PARTITION_FAILED"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE"},
    {-30, "CL_INVALID_VALUE"},
    {-31, "CL_INVALID_DEVICE_TYPE"},
    {-32, "CL_INVALID_PLATFORM"},
    {-33, "CL_INVALID_DEVICE"},
    {-34, "CL_INVALID_CONTEXT"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES"},
    {-36, "CL_INVALID_COMMAND_QUEUE"},
    {-37, "CL_INVALID_HOST_PTR"},
    {-38, "CL_INVALID_MEM_OBJECT"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR"},
    {-40, "CL_INVALID_IMAGE_SIZE"},
    {-41, "CL_INVALID_SAMPLER"},
    {-42, "CL_INVALID_BINARY"},
    {-43, "CL_INVALID_BUILD_OPTIONS"},
    {-44, "CL_INVALID_PROGRAM"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE"},
    {-46, "CL_INVALID_KERNEL_NAME"},
    {-47, "CL_INVALID_KERNEL_DEFINITION"},
    {-48, "CL_INVALID_KERNEL"},
    {-49, "CL_INVALID_ARG_INDEX"},
    {-50, "CL_INVALID_ARG_VALUE"},
    {-51, "CL_INVALID_ARG_SIZE"},
    {-52, "CL_INVALID_KERNEL_ARGS"},
    {-53, "CL_INVALID_WORK_DIMENSION"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE"},
    {-56, "CL_INVALID_GLOBAL_OFFSET"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST"},
    {-58, "CL_INVALID_EVENT"},
    {-59, "CL_INVALID_OPERATION"},
    {-60, "CL_INVALID_GL_OBJECT"},
    {-61, "CL_INVALID_BUFFER_SIZE"},
    {-62, "CL_INVALID_MIP_LEVEL"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE"},
    {-64, "CL_INVALID_PROPERTY"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR"},
    {-66, "CL_INVALID_COMPILER_OPTIONS"},
    {-67, "CL_INVALID_LINKER_OPTIONS"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT"},
    {-69, "CL_INVALID_PIPE_SIZE"},
    {-70, "CL_INVALID_DEVICE_QUEUE"},
    {-71, "CL_INVALID_SPEC_ID"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR"},
};

// The first in full, and the subjects of the others.
std::string describe_all(const std::vector<Mismatch>& mismatches) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> others;
  for (std::size_t i = 1; i < mismatches.size(); ++i)
    others.push_back(mismatches[i].subject.empty() ? mismatches[i].place : mismatches[i].subject);
  const std::string first = describe(mismatches.at(0));
  return others.empty() ? first : first + "; also wrong: " + some_of(others, kMostNamed);
}

}  // namespace

std::string detail_of(const Failure& failure) {
  if (failure.mismatches.empty()) return failure.in_event ? "in its event" : failure.detail;
  return failure.kind == FailureKind::wrong_data ? describe_all(failure.mismatches)
                                                 : failure.mismatches.back().subject;
}

std::string describe(const Mismatch& mismatch) {
  const std::string& where = mismatch.place.empty() ? mismatch.subject : mismatch.place;
  const std::string what =
      mismatch.expected.empty()
          ? mismatch.seen
          : fmt::format("expected {}, got {}", mismatch.expected, mismatch.seen);
  return where + (where.empty() || what.empty() ? "" : ": ") + what;
}

std::string error_text(std::int32_t code) {
  for (const ErrorName& error : kErrorNames) {
    if (error.code == code) return fmt::format("{} ({})", error.name, code);
  }
  return fmt::format("error {}", code);
}

std::string describe(const Failure& failure) {
  const std::string call = failure.call.empty() ? "the driver" : failure.call;
  const std::string during = failure.call.empty() ? "" : " in " + failure.call;
  std::string detail = detail_of(failure);
  if (!detail.empty()) detail = " (" + detail + ")";
  switch (failure.kind) {
    case FailureKind::wrong_data:
      return "the results were wrong" + detail;
    case FailureKind::crash:
      return "the driver crashed" + during + detail;
    case FailureKind::hang:
      return "the driver hung" + during + detail;
    case FailureKind::error:
      break;
  }
  if (!failure.code) return call + " failed" + detail;
  return fmt::format("{} returned {}{}", call, error_text(*failure.code), detail);
}

}  // namespace clprobe
