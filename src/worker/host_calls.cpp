#include "worker/host_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "model/text.h"
#include "model/units.h"
#include "system/process.h"
#include "worker/host_case.h"

HostState clprobe_state;

namespace clprobe {
namespace {

// What the running case has said so far.
struct CaseRecord {
  struct Wrong {
    std::string subject;
    std::string text;  // starts with the subject
  };

  const char* last_call = "";
  std::string subject;
  std::vector<Wrong> wrongs;  // the first of each subject
  std::filesystem::path folder;
  std::string folder_name;

  void add_wrong(const std::string& text) {
    const Wrong wrong{subject.empty() ? text.substr(0, text.find(": ")) : subject,
                      subject.empty() ? text : subject + ", " + text};
    if (std::ranges::none_of(wrongs,
                             [&](const Wrong& old) { return old.subject == wrong.subject; }))
      wrongs.push_back(wrong);
  }

  std::string log() const {
    constexpr std::size_t kMostLines = 40;
    std::string lines;
    for (std::size_t i = 0; i < std::min(wrongs.size(), kMostLines); ++i)
      lines += wrongs[i].text + "\n";
    return lines;
  }

  // The first in full, after the subjects of the others.
  Failure failure() const {
    constexpr std::size_t kMostNamed = 5;
    if (wrongs.size() == 1) return {.kind = FailureKind::wrong_data, .detail = wrongs.front().text};
    std::vector<std::string> named;
    for (std::size_t i = 0; i < std::min(wrongs.size(), kMostNamed); ++i)
      named.push_back(wrongs[i].subject);
    const std::size_t more = wrongs.size() - named.size();
    return {.kind = FailureKind::wrong_data,
            .detail =
                fmt::format("{}{} fail; {}", join(named, ", "),
                            more > 0 ? fmt::format(" and {} more", more) : "", wrongs.front().text),
            .log = log()};
  }
};

CaseRecord case_record;

// What a case enqueues is small, so a stall there is a hang, and a crash the device's. A large
// object, though, may be allocated by the first command that uses it.
Phase phase_of(std::string_view call) {
  if (clprobe_state.memory_bytes > kMiB) return Phase::set_up;
  if (call == "clFinish" || call == "clWaitForEvents") return Phase::wait;
  return call.starts_with("clEnqueue") ? Phase::launch : Phase::set_up;
}

std::string formatted(const char* format, std::va_list values) {
  std::array<char, 512> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  return std::string(trim(text.data()));
}

const HostFunction& function_for(const HostCall& call) {
  for (const HostFile* file = clprobe_host_files; file->path != nullptr; ++file) {
    for (const HostFunction* function = file->functions; function->name != nullptr; ++function) {
      if (call.file == file->path && call.function == function->name) return *function;
    }
  }
  throw std::logic_error("no host case is named " + call.function);
}

}  // namespace

void run_host_call(const OpenDevice& open, const HostCall& call, cl_kernel kernel) {
  struct CleanUp {
    ~CleanUp() {  // NOLINT(bugprone-exception-escape): a worker out of memory may as well end
      std::error_code ignored;
      if (!case_record.folder.empty()) std::filesystem::remove_all(case_record.folder, ignored);
    }
  } const clean_up;
  case_record = {};
  clprobe_state = {open.device, open.context, open.queue, kernel,
                   call.seed,   CL_SUCCESS,   call.bytes};
  function_for(call).run();
  if (!case_record.wrongs.empty()) throw CallFailed{case_record.failure()};
}

}  // namespace clprobe

void* clprobe_announce(const char* call) {
  using namespace clprobe;
  case_record.last_call = call;
  tell_supervisor(Calling{call, phase_of(call)});
  return resolve_call(call);
}

void clprobe_check(cl_int status) {
  using namespace clprobe;
  die_if_fault(status);
  if (status == CL_SUCCESS) return;
  throw CallFailed{{.call = case_record.last_call,
                    .code = status,
                    .detail = case_record.subject,
                    .log = case_record.log()}};
}

void clprobe_fail(const char* format, ...) {
  using namespace clprobe;
  std::va_list values;
  va_start(values, format);
  case_record.add_wrong(formatted(format, values));
  va_end(values);
  throw CallFailed{case_record.failure()};
}

void clprobe_wrong(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  clprobe::case_record.add_wrong(clprobe::formatted(format, values));
  va_end(values);
}

void clprobe_trying(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  clprobe::case_record.subject = clprobe::formatted(format, values);
  va_end(values);
}

void clprobe_skip(const char* format, ...) {
  using namespace clprobe;
  if (!case_record.wrongs.empty()) throw CallFailed{case_record.failure()};
  std::va_list values;
  va_start(values, format);
  const std::string reason = formatted(format, values);
  va_end(values);
  throw NotAdvertised{reason};
}

void clprobe_nap() {
  using namespace clprobe;
  tell_supervisor(Calling{case_record.last_call, Phase::set_up});
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

const char* clprobe_new_folder(const char* name) {
  using namespace clprobe;
  std::error_code problem;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(problem) /
                                       fmt::format("clprobe-{:x}-{}", std::random_device()(), name);
  if (problem || !std::filesystem::create_directory(folder, problem))
    throw NotAdvertised{"there is no folder for temporary files"};
  case_record.folder = folder;
  case_record.folder_name = folder.generic_string();
  return case_record.folder_name.c_str();
}

const char* clprobe_output_of(void (*work)()) {
  using namespace clprobe;
  static std::string printed;
  const std::optional<std::string> captured = capture_stdout(work);
  if (!captured)
    throw NoEvidence{"no text arrived, and the driver may print where clprobe cannot read"};
  printed = *captured;
  return printed.c_str();
}
