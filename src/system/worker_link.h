#pragma once

// On Windows, what joins a worker to its supervisor.

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/win32.h"

namespace clprobe::win32 {

// Holds the numbers of a worker's WorkerHandles, in their order.
inline constexpr const char* kHandlesVariable = "CLPROBE_WORKER_HANDLES";

// What a worker inherits besides its standard streams.
struct WorkerHandles {
  HANDLE link;
  // Each driver's C runtime keeps the standard output that it found at its start, so that cannot
  // be redirected later. The worker reads the pipe itself instead, while it holds the mutex.
  HANDLE stdout_reader;
  HANDLE stdout_mutex;
  HANDLE notes;  // shared memory that holds WorkerNotes
};

// What the supervisor cannot see from outside.
struct WorkerNotes {
  std::atomic<bool> exiting;             // by its own hand
  std::atomic<std::uint64_t> cpu_ticks;  // under Wine, where a process can time only itself
};

struct Unmap {
  void operator()(WorkerNotes* notes) const { UnmapViewOfFile(notes); }
};
using NotesView = std::unique_ptr<WorkerNotes, Unmap>;
NotesView view_of_notes(HANDLE notes);

// Both ends are inheritable.
struct Pipe {
  Handle reader;
  Handle writer;
};
Pipe make_pipe();

// What can be read from a pipe without waiting.
std::string read_available(HANDLE pipe);

// The supervisor's end of a two-way pipe. No call waits, whatever the worker does.
class Link {
 public:
  Link();
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  // The other end, inheritable. There is only one.
  Handle connect();

  void queue(std::string_view bytes) { unsent_ += bytes; }
  // Sends what it can, and returns what has arrived.
  std::string advance();
  // The events that are set when advance() has more to do.
  std::vector<HANDLE> events() const;

 private:
  struct Transfer {
    Handle event = required(CreateEventW(nullptr, TRUE, FALSE, nullptr), "CreateEvent");
    OVERLAPPED overlapped{.hEvent = event.get()};
    std::string bytes;
    bool pending = false;
  };

  static void note_start(Transfer& transfer, BOOL completed);
  std::optional<DWORD> finish(Transfer& transfer);

  std::wstring name_;
  Handle pipe_;
  Transfer reading_;
  Transfer writing_;
  std::string unsent_;
};

}  // namespace clprobe::win32
