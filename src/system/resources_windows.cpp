#include <algorithm>
#include <bit>
#include <limits>

#include "system/resources.h"
#include "system/win32.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// Containers and build services cap memory through the job that we run in.
std::uint64_t room_in_job() {
  std::uint64_t room = kUnlimited;
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  if (QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                                nullptr) == 0) {
    return room;
  }
  const DWORD limits = job.BasicLimitInformation.LimitFlags;
  if ((limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) room = job.ProcessMemoryLimit;
  if ((limits & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) room = std::min(room, job.JobMemoryLimit);
  return room;
}

}  // namespace

// Windows does not overcommit: what is left to commit binds even where pages are free.
std::uint64_t available_host_memory(const std::string& /*root*/) {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return std::min({memory.ullAvailPhys, memory.ullAvailPageFile, room_in_job()});
}

std::optional<std::uint64_t> process_memory_cap() {
  const std::uint64_t room = room_in_job();
  return room != kUnlimited ? std::optional(room) : std::nullopt;
}

std::optional<std::uint64_t> tight_open_files_cap() { return std::nullopt; }

unsigned usable_cores() {
  DWORD_PTR ours = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &ours, &all);
  // No mask describes a process that spans groups of processors.
  return ours != 0 ? std::popcount(ours) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

}  // namespace clprobe
