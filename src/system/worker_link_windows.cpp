#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <random>

#include "system/worker_link.h"

namespace clprobe::win32 {
namespace {

constexpr DWORD kLinkBlock = 64 * 1024;
// Output is collected only now and then, and a driver that fills its pipe stands still meanwhile.
constexpr DWORD kOutputRoom = 1024 * 1024;

std::wstring new_pipe_name() {
  static std::atomic<unsigned> count;
  return wide(fmt::format(R"(\\.\pipe\clprobe-{}-{}-{:x})", GetCurrentProcessId(), count++,
                          std::random_device()()));
}

}  // namespace

NotesView view_of_notes(HANDLE notes) {
  void* view = MapViewOfFile(notes, FILE_MAP_WRITE, 0, 0, sizeof(WorkerNotes));
  require(view != nullptr, "MapViewOfFile");
  return NotesView(static_cast<WorkerNotes*>(view));
}

Pipe make_pipe() {
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  require(CreatePipe(&reader, &writer, &inheritable, kOutputRoom) != 0, "CreatePipe");
  return {Handle(reader), Handle(writer)};
}

std::string read_available(HANDLE pipe) {
  DWORD count = 0;
  if (PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return "";
  std::string bytes(std::min(count, kOutputRoom), '\0');
  if (ReadFile(pipe, bytes.data(), bytes.size(), &count, nullptr) == 0) return "";
  bytes.resize(count);
  return bytes;
}

// Only a pipe with a name can be waited for.
Link::Link()
    : name_(new_pipe_name()),
      pipe_(required(CreateNamedPipeW(
                         name_.c_str(),
                         PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, kLinkBlock, kLinkBlock, 0, nullptr),
                     "CreateNamedPipe")) {
  reading_.bytes.resize(kLinkBlock);
}

// The system writes to a transfer until it has ended.
Link::~Link() {
  CancelIoEx(pipe_.get(), nullptr);
  for (Transfer* transfer : {&reading_, &writing_}) {
    DWORD count = 0;
    if (transfer->pending) GetOverlappedResult(pipe_.get(), &transfer->overlapped, &count, TRUE);
  }
}

Handle Link::connect() {
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  return required(CreateFileW(name_.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inheritable,
                              OPEN_EXISTING, 0, nullptr),
                  "CreateFile");
}

void Link::note_start(Transfer& transfer, BOOL completed) {
  transfer.pending = completed != 0 || GetLastError() == ERROR_IO_PENDING;
}

// The bytes moved, once the transfer is over.
std::optional<DWORD> Link::finish(Transfer& transfer) {
  if (!transfer.pending) return std::nullopt;
  DWORD count = 0;
  const bool moved = GetOverlappedResult(pipe_.get(), &transfer.overlapped, &count, FALSE) != 0;
  if (!moved && GetLastError() == ERROR_IO_INCOMPLETE) return std::nullopt;
  transfer.pending = false;
  return moved ? count : 0;
}

std::string Link::advance() {
  finish(writing_);
  if (!writing_.pending && !unsent_.empty()) {
    writing_.bytes = std::exchange(unsent_, "");
    note_start(writing_, WriteFile(pipe_.get(), writing_.bytes.data(), writing_.bytes.size(),
                                   nullptr, &writing_.overlapped));
  }

  std::string received;
  while (received.size() < 16 * kLinkBlock) {  // a flood must not hold us
    if (!reading_.pending) {
      note_start(reading_, ReadFile(pipe_.get(), reading_.bytes.data(), kLinkBlock, nullptr,
                                    &reading_.overlapped));
    }
    const DWORD count = finish(reading_).value_or(0);
    if (count == 0) break;
    received.append(reading_.bytes, 0, count);
  }
  return received;
}

std::vector<HANDLE> Link::events() const {
  std::vector<HANDLE> events;
  for (const Transfer* transfer : {&reading_, &writing_}) {
    if (transfer->pending) events.push_back(transfer->event.get());
  }
  return events;
}

}  // namespace clprobe::win32
