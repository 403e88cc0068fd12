// The supervisor's side of process.h.

// clang-format off
#include <windows.h>
#include <psapi.h>
// clang-format on
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "system/console.h"
#include "system/output_tail.h"
#include "system/process.h"
#include "system/worker_link.h"

namespace clprobe {
namespace {

using win32::Handle;

constexpr DWORD kMillisecondsToDie = 2000;

std::wstring environment_block(const EnvironmentChanges& changes) {
  std::wstring block;
  for (const std::wstring& entry : win32::environment()) {
    const std::wstring name = entry.substr(0, entry.find(L'=', 1));
    const auto is_it = [&](const auto& change) {
      return win32::same_name(win32::wide(change.first), name);
    };
    if (std::none_of(changes.begin(), changes.end(), is_it)) block += entry + L'\0';
  }
  for (const auto& [name, value] : changes) {
    if (value) block += win32::wide(name + "=" + *value) + L'\0';
  }
  return block;
}

// Its processes end when its last handle closes, which is ours, however we end.
Handle make_job() {
  Handle job = win32::required(CreateJobObjectW(nullptr, nullptr), "CreateJobObject");
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  win32::require(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                         sizeof limits) != 0,
                 "SetInformationJobObject");
  return job;
}

// Lists of handles for a new process. Each must outlive this.
class StartAttributes {
 public:
  explicit StartAttributes(DWORD count) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, count, 0, &size);
    storage_.resize(size);
    win32::require(InitializeProcThreadAttributeList(get(), count, 0, &size) != 0,
                   "InitializeProcThreadAttributeList");
  }
  ~StartAttributes() { DeleteProcThreadAttributeList(get()); }
  StartAttributes(const StartAttributes&) = delete;
  StartAttributes& operator=(const StartAttributes&) = delete;

  void set(DWORD_PTR attribute, std::span<HANDLE> handles) {
    win32::require(UpdateProcThreadAttribute(get(), 0, attribute, handles.data(),
                                             handles.size_bytes(), nullptr, nullptr) != 0,
                   "UpdateProcThreadAttribute");
  }
  LPPROC_THREAD_ATTRIBUTE_LIST get() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }

 private:
  std::vector<std::byte> storage_;
};

// The child is born in its job, and inherits only its own handles: other threads start workers too.
Handle spawn(const std::wstring& program, const std::wstring& arguments,
             const EnvironmentChanges& changes, HANDLE job, std::vector<HANDLE> inherited,
             HANDLE output, HANDLE errors) {
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  const Handle input =
      win32::required(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  &inheritable, OPEN_EXISTING, 0, nullptr),
                      "CreateFile");
  inherited.insert(inherited.end(), {input.get(), output});
  if (errors != output) inherited.push_back(errors);
  StartAttributes attributes(2);
  attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited);
  attributes.set(PROC_THREAD_ATTRIBUTE_JOB_LIST, {&job, 1});
  STARTUPINFOEXW startup{{.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input.get(),
                          .hStdOutput = output,
                          .hStdError = errors},
                         attributes.get()};

  std::wstring environment = environment_block(changes);
  std::wstring command = L'"' + program + L"\" " + arguments;
  // Ctrl-C does not reach a new group. Where we have no console, the child must not open one.
  const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT |
                      CREATE_NEW_PROCESS_GROUP | (GetConsoleCP() == 0 ? DETACHED_PROCESS : 0);
  PROCESS_INFORMATION started{};
  win32::require(CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE, flags,
                                environment.data(), nullptr, &startup.StartupInfo, &started) != 0,
                 "CreateProcess");
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

Handle spawn_self(std::string_view argument, EnvironmentChanges changes, HANDLE job,
                  const win32::WorkerHandles& own, HANDLE output, HANDLE errors) {
  changes[win32::kHandlesVariable] =
      fmt::format("{} {} {} {}", own.link, own.stdout_reader, own.stdout_mutex, own.notes);
  const std::wstring program = win32::text_from(
      [](wchar_t* buffer, DWORD room) { return GetModuleFileNameW(nullptr, buffer, room); });
  return spawn(program, win32::wide(argument), changes, job,
               {own.link, own.stdout_reader, own.stdout_mutex, own.notes}, output, errors);
}

// As the C runtime reads it back: backslashes count double before a quotation mark.
std::string quoted_argument(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

ProcessEnd end_of(DWORD code, bool by_own_hand) {
  static const std::map<DWORD, ProcessEnd> statuses{
      {0x80000002, {"STATUS_DATATYPE_MISALIGNMENT"}},
      {0x80000003, {"STATUS_BREAKPOINT"}},
      {0xC0000005, {"STATUS_ACCESS_VIOLATION"}},
      {0xC0000006, {"STATUS_IN_PAGE_ERROR", true}},
      {0xC0000008, {"STATUS_INVALID_HANDLE"}},
      {0xC0000017, {"STATUS_NO_MEMORY", true}},
      {0xC000001D, {"STATUS_ILLEGAL_INSTRUCTION"}},
      {0xC000008E, {"STATUS_FLOAT_DIVIDE_BY_ZERO"}},
      {0xC0000090, {"STATUS_FLOAT_INVALID_OPERATION"}},
      {0xC0000094, {"STATUS_INTEGER_DIVIDE_BY_ZERO"}},
      {0xC0000095, {"STATUS_INTEGER_OVERFLOW"}},
      {0xC0000096, {"STATUS_PRIVILEGED_INSTRUCTION"}},
      {0xC00000FD, {"STATUS_STACK_OVERFLOW"}},
      {0xC000012D, {"STATUS_COMMITMENT_LIMIT", true}},
      {0xC000013A, {"STATUS_CONTROL_C_EXIT", true}},
      {0xC0000142, {"STATUS_DLL_INIT_FAILED", true}},
      {0xC0000374, {"STATUS_HEAP_CORRUPTION"}},
      {0xC0000409, {"STATUS_STACK_BUFFER_OVERRUN or abort()"}},
      {0xC0000602, {"STATUS_FAIL_FAST_EXCEPTION"}},
      {0xE06D7363, {"an uncaught C++ exception"}}};
  if (const auto known = statuses.find(code); known != statuses.end()) {
    return {fmt::format("{}, 0x{:08X}", known->second.how, code), known->second.from_outside};
  }
  // Task Manager and taskkill leave 1, and Stop-Process -1; so does a driver that calls exit().
  const bool may_be_killed = code == 1 || code == MAXDWORD;
  if (!may_be_killed && code >= 0x10000) return {fmt::format("exception 0x{:08X}", code)};
  const auto status = static_cast<std::int32_t>(code);
  return {fmt::format("exit status {}", status), may_be_killed && !by_own_hand, status};
}

}  // namespace

struct ChildProcess::State {
  Handle job = make_job();
  Handle process;
  win32::Link link;
  Handle stdout_reader;
  Handle stderr_reader;
  Handle stdout_mutex;
  win32::NotesView notes;

  std::optional<ProcessEnd> peek_end() const {
    DWORD code = 0;
    if (WaitForSingleObject(process.get(), 0) != WAIT_OBJECT_0) return std::nullopt;
    GetExitCodeProcess(process.get(), &code);
    return end_of(code, notes->exiting);
  }

  void collect_output(std::string& output) const {
    if (WaitForSingleObject(stdout_mutex.get(), 0) != WAIT_TIMEOUT) {
      output += win32::read_available(stdout_reader.get());
      ReleaseMutex(stdout_mutex.get());
    }
    output += win32::read_available(stderr_reader.get());
    std::erase(output, '\r');
    output = output_tail(output, kOutputKept);
  }
};

ChildProcess::ChildProcess(std::string_view argument, const EnvironmentChanges& environment)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  state.stdout_mutex = win32::required(CreateMutexW(&inheritable, FALSE, nullptr), "CreateMutex");
  const Handle notes =
      win32::required(CreateFileMappingW(INVALID_HANDLE_VALUE, &inheritable, PAGE_READWRITE, 0,
                                         sizeof(win32::WorkerNotes), nullptr),
                      "CreateFileMapping");
  state.notes = win32::view_of_notes(notes.get());
  const Handle link = state.link.connect();
  win32::Pipe output = win32::make_pipe();
  win32::Pipe errors = win32::make_pipe();
  state.process =
      spawn_self(argument, environment, state.job.get(),
                 {link.get(), output.reader.get(), state.stdout_mutex.get(), notes.get()},
                 output.writer.get(), errors.writer.get());
  state.stdout_reader = std::move(output.reader);
  state.stderr_reader = std::move(errors.reader);
}

ChildProcess::~ChildProcess() {
  TerminateJobObject(state_->job.get(), 1);
  WaitForSingleObject(state_->process.get(), kMillisecondsToDie);
}

void ChildProcess::send(std::string_view bytes) { state_->link.queue(bytes); }

std::string ChildProcess::exchange(Seconds timeout) {
  State& state = *state_;
  std::string received = state.link.advance();
  if (received.empty()) {
    std::vector<HANDLE> watched = state.link.events();
    watched.push_back(state.process.get());
    WaitForMultipleObjects(watched.size(), watched.data(), FALSE,
                           static_cast<DWORD>(timeout.count() * 1000) + 1);
    const std::optional<ProcessEnd> end = state.peek_end();
    received = state.link.advance();
    if (received.empty()) end_ = end;
  }
  state.collect_output(output_);
  return received;
}

ToolRun run_tool(const std::vector<std::string>& command, Seconds timeout,
                 const std::string& folder) {
  std::string arguments;
  for (const std::string& word : std::span(command).subspan(1))
    arguments += quoted_argument(word) + ' ';
  const Handle job = make_job();
  const win32::Pipe pipe = win32::make_pipe();
  const Handle process =
      spawn(win32::wide(command.front()), win32::wide(arguments), {{"TMP", folder}}, job.get(), {},
            pipe.writer.get(), pipe.writer.get());
  ToolRun run;
  for (const auto start = Clock::now();
       !run.end && Clock::now() - start < timeout && !interrupted();) {
    DWORD code = 0;
    if (WaitForSingleObject(process.get(), 5) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(process.get(), &code) != 0) {
      run.end = end_of(code, true);
    }
    run.output.append(win32::read_available(pipe.reader.get()), 0,
                      kToolOutputKept - run.output.size());
  }
  TerminateJobObject(job.get(), 1);
  WaitForSingleObject(process.get(), kMillisecondsToDie);
  std::erase(run.output, '\r');
  return run;
}

ProcessUsage ChildProcess::usage() const {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job{};
  QueryInformationJobObject(state_->job.get(), JobObjectBasicAccountingInformation, &job,
                            sizeof job, nullptr);
  const auto ticks = std::max<std::uint64_t>(
      job.TotalUserTime.QuadPart + job.TotalKernelTime.QuadPart, state_->notes->cpu_ticks);
  PROCESS_MEMORY_COUNTERS memory{};
  GetProcessMemoryInfo(state_->process.get(), &memory, sizeof memory);
  return {static_cast<double>(ticks) * 1e-7, memory.WorkingSetSize};
}

}  // namespace clprobe
