#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdlib>

#include "clprobe/errors.h"
#include "system/console.h"
#include "system/win32.h"

// The C runtime's own parser. CommandLineToArgvW would load the shell into every worker.
extern "C" int __wgetmainargs(int* count, wchar_t*** arguments, wchar_t*** environment,
                              int expand_wildcards, int* startup);

namespace clprobe {
namespace {

std::atomic<bool> interrupt_seen;

// The console outlives us, so what we change is put back.
struct ConsoleSettings {
  HANDLE screen;
  DWORD mode;
  UINT code_page;
};
std::optional<ConsoleSettings> console_as_found;

void restore_console() {
  if (!console_as_found) return;
  std::fflush(stdout);
  SetConsoleMode(console_as_found->screen, console_as_found->mode);
  SetConsoleOutputCP(console_as_found->code_page);
}

HANDLE handle_of(std::FILE* stream) {
  const int number = _fileno(stream);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime's type for a handle
  return number < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(number));
}

std::optional<DWORD> console_mode(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

// Runs on a thread of its own.
BOOL WINAPI on_interrupt(DWORD event) {
  const bool again = interrupt_seen.exchange(true);
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
    Sleep(INFINITE);  // The window is closing: returning would end us before the report is written.
  } else if (again) {
    restore_console();
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(ExitCode::interrupted));
  }
  return TRUE;
}

}  // namespace

void prepare_console() {
  // At the keyboard, only text mode lets Ctrl-Z end the input.
  if (!console_mode(stdin)) _setmode(_fileno(stdin), _O_BINARY);
  // Without a buffer, the C runtime hands a console one byte at a time, which tears UTF-8 apart.
  if (console_mode(stdout)) std::setvbuf(stdout, nullptr, _IOFBF, std::size_t{1} << 20U);
  for (std::FILE* stream : {stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
    const auto mode = console_mode(stream);
    if (!mode || console_as_found) continue;
    console_as_found = {handle_of(stream), *mode, GetConsoleOutputCP()};
    std::atexit(restore_console);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(handle_of(stream),
                   *mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// A legacy console would print escape sequences as text.
bool is_terminal(std::FILE* stream) {
  return (console_mode(stream).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_columns(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handle_of(stream), &screen) == 0) return 80;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

void catch_interrupts() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

bool interrupted() { return interrupt_seen; }

std::optional<std::string> environment_variable(const char* name) {
  const std::wstring value = win32::text_from([name](wchar_t* buffer, DWORD room) {
    return GetEnvironmentVariableW(win32::wide(name).c_str(), buffer, room);
  });
  return value.empty() ? std::nullopt : std::optional(win32::utf8(value));
}

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  int startup = 0;
  wchar_t** words = nullptr;
  wchar_t** environment = nullptr;
  __wgetmainargs(&count, &words, &environment, 0, &startup);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(win32::utf8(words[i]));
  return arguments;
}

}  // namespace clprobe
