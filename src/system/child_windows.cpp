// The worker's side of process.h.

#include <array>
#include <bit>
#include <cstdio>
#include <thread>

#include "model/text.h"
#include "system/console.h"
#include "system/process.h"
#include "system/worker_link.h"

namespace clprobe {
namespace {

win32::WorkerHandles from_parent{};
win32::WorkerNotes* own_notes = nullptr;

// The exit status then names the exception, and no debugger or crash reporter starts.
LONG WINAPI end_at_once(EXCEPTION_POINTERS* exception) {
  TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

// Called on exit() from any library's C runtime, and not when the process is killed. Windows says
// so to the executable; Wine only frees the storage of the thread that exits.
void NTAPI note_own_exit(void* /*stored*/) {
  if (own_notes != nullptr) own_notes->exiting = true;
}

void NTAPI on_module_event(void* module, DWORD event, void* /*reserved*/) {
  if (event == DLL_PROCESS_DETACH) note_own_exit(module);
}
[[gnu::section(".CRT$XLF"), gnu::used]] const PIMAGE_TLS_CALLBACK kOnModuleEvent = on_module_event;

[[noreturn]] void keep_noting_cpu_time() {
  for (;; Sleep(50)) {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    own_notes->cpu_ticks =
        std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user);
  }
}

// A runtime that is linked into a driver is out of reach.
void flush_shared_runtimes() {
  for (const wchar_t* runtime : {L"msvcrt.dll", L"ucrtbase.dll"}) {
    if (auto* flush = win32::function_in<int(void*)>(runtime, "fflush")) flush(nullptr);
  }
}

}  // namespace

bool attach_to_parent() {
  std::vector<HANDLE> handles;
  for (const std::string& word :
       split(environment_variable(win32::kHandlesVariable).value_or(""))) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number
    handles.push_back(reinterpret_cast<HANDLE>(parse_number(word).value_or(0)));
  }
  if (handles.size() != 4 || GetFileType(handles[0]) != FILE_TYPE_PIPE) return false;
  from_parent = {handles[0], handles[1], handles[2], handles[3]};
  for (HANDLE handle : handles) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
  SetEnvironmentVariableA(win32::kHandlesVariable, nullptr);
  own_notes = win32::view_of_notes(from_parent.notes).release();
  FlsSetValue(FlsAlloc(note_own_exit), own_notes);
  if (win32::wine_version()) std::thread(keep_noting_cpu_time).detach();

  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter(end_at_once);
  return true;
}

std::string receive_from_parent() {
  std::array<char, 65536> block{};
  DWORD count = 0;
  if (ReadFile(from_parent.link, block.data(), block.size(), &count, nullptr) == 0) return "";
  return {block.data(), count};
}

void send_to_parent(std::string_view bytes) {
  DWORD sent = 0;
  while (!bytes.empty() &&
         WriteFile(from_parent.link, bytes.data(), bytes.size(), &sent, nullptr) != 0) {
    bytes.remove_prefix(sent);
  }
}

// Silence proves nothing here: the text may sit in the buffer of a driver's own C runtime, or under
// Wine have gone to the host's standard output.
std::optional<std::string> capture_stdout(const std::function<void()>& work) {
  struct Turn {
    Turn() { WaitForSingleObject(from_parent.stdout_mutex, INFINITE); }
    ~Turn() { ReleaseMutex(from_parent.stdout_mutex); }
  } const turn;
  flush_shared_runtimes();
  win32::read_available(from_parent.stdout_reader);
  work();
  flush_shared_runtimes();
  std::string text = win32::read_available(from_parent.stdout_reader);
  return text.empty() ? std::nullopt : std::optional(std::move(text));
}

}  // namespace clprobe
