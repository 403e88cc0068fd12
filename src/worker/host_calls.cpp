#include "worker/host_calls.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <optional>
#include <random>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "system/process.h"
#include "system/signals.h"
#include "worker/host_case.h"

HostState clprobe_state;

namespace clprobe {
namespace {

// The parts that are there, such as "CL_R CL_FLOAT, pixel 3".
std::string narrowed(const std::string& whole, const char* part) {
  if (part == nullptr) return whole;
  return whole.empty() ? part : whole + ", " + part;
}

// What the running case has said so far.
struct CaseRecord {
  const char* last_call = "";
  std::string subject;
  std::vector<Mismatch> mismatches;  // the first of each subject
  std::deque<std::string> texts;     // that the case holds pointers to
  std::filesystem::path folder;
  bool has_turn = false;

  void add(const HostMismatch& given) {
    Mismatch mismatch{narrowed(subject, given.subject), "", given.expected, given.seen};
    if (given.place != nullptr) mismatch.place = narrowed(mismatch.subject, given.place);
    if (!contains(mismatches, mismatch.subject, &Mismatch::subject)) mismatches.push_back(mismatch);
  }

  void fail_if_wrong() const {
    if (!mismatches.empty())
      throw CallFailed{{.kind = FailureKind::wrong_data, .mismatches = mismatches}};
  }

  const char* keep(std::string text) { return texts.emplace_back(std::move(text)).c_str(); }
};

CaseRecord case_record;

// Taken at one fixed moment, so that it does not depend on what the worker has run since.
std::optional<std::vector<std::string>> replaced_at_opening;

// What a case enqueues is small, so a stall there is a hang, and a crash the device's. A large
// object, though, may be allocated by the first command that uses it.
Phase phase_of(std::string_view call) {
  if (clprobe_state.memory_bytes > kMiB) return Phase::set_up;
  if (call == "clFinish" || call == "clWaitForEvents") return Phase::wait;
  return call.starts_with("clEnqueue") ? Phase::launch : Phase::set_up;
}

// Making a context or building a program can take a second, and other workers do both at any time.
bool needs_turn(std::string_view call) {
  const auto mentions = [&](std::string_view word) {
    return call.find(word) != std::string_view::npos;
  };
  return !(mentions("Context") || mentions("Program") || call.ends_with("Info") ||
           call.ends_with("IDs"));
}

void take_turn() {
  if (!std::exchange(case_record.has_turn, true)) await_turn();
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

void note_replaced_handlers() { replaced_at_opening = signals_with_replaced_handlers(); }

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
  if (call.bytes > kMiB) take_turn();
  function_for(call).run();
  case_record.fail_if_wrong();
}

}  // namespace clprobe

void* clprobe_announce(const char* call) {
  using namespace clprobe;
  if (needs_turn(call)) take_turn();
  case_record.last_call = call;
  tell_supervisor(Calling{call, phase_of(call)});
  return resolve_call(call);
}

void clprobe_check(cl_int status) {
  using namespace clprobe;
  die_if_fault(status);
  if (status == CL_SUCCESS) return;
  Failure failure{
      .call = case_record.last_call, .code = status, .mismatches = case_record.mismatches};
  // The last mismatch is the subject that met the error.
  if (!case_record.subject.empty() || !failure.mismatches.empty()) {
    std::erase_if(failure.mismatches,
                  [](const Mismatch& earlier) { return earlier.subject == case_record.subject; });
    failure.mismatches.push_back({case_record.subject, "", "CL_SUCCESS", error_text(status)});
  }
  throw CallFailed{failure};
}

void clprobe_fail(HostMismatch mismatch) {
  clprobe::case_record.add(mismatch);
  clprobe::case_record.fail_if_wrong();
}

void clprobe_wrong(HostMismatch mismatch) { clprobe::case_record.add(mismatch); }

void clprobe_trying(const char* subject) { clprobe::case_record.subject = subject; }

void clprobe_skip(const char* reason) {
  clprobe::case_record.fail_if_wrong();
  throw clprobe::NotAdvertised{reason};
}

void clprobe_inconclusive(const char* reason) {
  clprobe::case_record.fail_if_wrong();
  throw clprobe::NoEvidence{reason, clprobe::Stop::machine};
}

const char* clprobe_as_text(const char* format, ...) {
  std::array<char, 4096> text{};
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(text.data(), text.size(), format, values);
  va_end(values);
  return clprobe::case_record.keep(text.data());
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
    clprobe_inconclusive("there is no folder for temporary files");
  case_record.folder = folder;
  return case_record.keep(folder.generic_string());
}

const char* clprobe_output_of(void (*work)()) {
  using namespace clprobe;
  const std::optional<std::string> captured = capture_stdout(work);
  if (!captured)
    throw NoEvidence{"no text arrived, and the driver may print where clprobe cannot read"};
  return case_record.keep(*captured);
}

const char* clprobe_replaced_handlers() {
  using namespace clprobe;
  return replaced_at_opening ? case_record.keep(join(*replaced_at_opening, " ")) : nullptr;
}
