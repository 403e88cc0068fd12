#include "interposer/contents.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "interposer/queries.h"
#include "model/json_codec.h"
#include "model/units.h"
#include "recording/content.h"

namespace clprobe::interposer {
namespace {

constexpr std::uint64_t kPieceBytes = 16 * kMiB;

// A new file, which is removed unless it is given a name.
class Draft {
 public:
  explicit Draft(const std::string& folder)
      : path_(folder + "/draft-XXXXXX"), file_(mkostemp(path_.data(), O_CLOEXEC)) {
    getrlimit(RLIMIT_FSIZE, &limit_);
    check(file_ >= 0);
  }
  ~Draft() {
    close(file_);
    if (!is_named_) unlink(path_.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void add(std::string_view bytes) {
    size_ += bytes.size();
    check(size_ <= limit_.rlim_cur);  // a write past it would kill the program
    while (!bytes.empty()) {
      const ssize_t written = write(file_, bytes.data(), bytes.size());
      check(written > 0 || errno == EINTR);
      bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  void name(const std::string& path) {
    check(std::rename(path_.c_str(), path.c_str()) == 0);
    is_named_ = true;
  }

 private:
  static void check(bool holds) {
    if (!holds) throw Unsaved{"its files could not be written in TMPDIR, which may be full"};
  }

  std::string path_;
  int file_;
  rlimit limit_{};
  std::uint64_t size_ = 0;
  bool is_named_ = false;
};

// No read blocks, so that the gate can give up on it.
class PieceReader {
 public:
  PieceReader(Gate& gate, cl_command_queue queue, std::uint64_t room, const TakeBytes& take)
      : gate_(gate), queue_(queue), room_(room), take_(take), piece_(std::malloc(room)) {
    if (piece_ == nullptr) throw Unsaved{"there was no memory to save it with"};
  }
  ~PieceReader() {
    if (staging_ != nullptr) REAL(clReleaseMemObject)(staging_);
    if (event_ != nullptr) {
      REAL(clReleaseEvent)(event_);  // the driver may still write to the piece
    } else {
      std::free(piece_);
    }
  }
  PieceReader(const PieceReader&) = delete;
  PieceReader& operator=(const PieceReader&) = delete;

  void read_buffer(const Stretch& from) {
    for (std::uint64_t done = 0; done < from.size; done += room_) {
      const std::size_t start = from.offset + done;
      const std::size_t size = std::min(room_, from.size - done);
      if (from.pointer != nullptr) {
        finish(REAL(clEnqueueSVMMemcpy)(queue_, CL_FALSE, piece_, from.pointer + start, size, 0,
                                        nullptr, &event_));
      } else if (from.is_host_readable) {
        fetch(from.object, start, size);
      } else {
        finish(REAL(clEnqueueCopyBuffer)(queue_, from.object, staging(), start, 0, size, 0, nullptr,
                                         &event_));
        fetch(staging_, 0, size);
      }
      take_({static_cast<const char*>(piece_), size});
    }
  }

  // A piece is some whole slices, or some rows of one. A 1D array's layers count as rows.
  void read_image(const Stretch& from, const SavedImage& image) {
    const bool has_row_layers = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const std::size_t rows = has_row_layers ? image.array_size : image.height;
    const std::size_t slices = has_row_layers ? 1 : image.depth * image.array_size;
    const std::size_t row_bytes = from.size / rows / slices;
    const std::size_t pixel_bytes = row_bytes / image.width;
    const std::array<std::size_t, 3> step{std::min<std::size_t>(image.width, room_ / pixel_bytes),
                                          std::clamp<std::size_t>(room_ / row_bytes, 1, rows),
                                          std::max<std::size_t>(room_ / row_bytes / rows, 1)};
    for (std::size_t z = 0; z < slices; z += step[2]) {
      for (std::size_t y = 0; y < rows; y += step[1]) {
        for (std::size_t x = 0; x < image.width; x += step[0]) {
          read_region(from, {x, y, z},
                      {std::min<std::size_t>(step[0], image.width - x), std::min(step[1], rows - y),
                       std::min(step[2], slices - z)},
                      pixel_bytes);
        }
      }
    }
  }

 private:
  void read_region(const Stretch& from, const std::array<std::size_t, 3>& origin,
                   const std::array<std::size_t, 3>& region, std::size_t pixel_bytes) {
    const std::size_t size = region[0] * region[1] * region[2] * pixel_bytes;
    if (from.is_host_readable) {
      finish(REAL(clEnqueueReadImage)(queue_, from.object, CL_FALSE, origin.data(), region.data(),
                                      0, 0, piece_, 0, nullptr, &event_));
    } else {
      finish(REAL(clEnqueueCopyImageToBuffer)(queue_, from.object, staging(), origin.data(),
                                              region.data(), 0, 0, nullptr, &event_));
      fetch(staging_, 0, size);
    }
    take_({static_cast<const char*>(piece_), size});
  }

  void fetch(cl_mem buffer, std::size_t start, std::size_t size) {
    finish(REAL(clEnqueueReadBuffer)(queue_, buffer, CL_FALSE, start, size, piece_, 0, nullptr,
                                     &event_));
  }

  cl_mem staging() {
    if (staging_ != nullptr) return staging_;
    auto* const context =
        value_of<cl_context>(nullptr, REAL(clGetCommandQueueInfo), queue_, CL_QUEUE_CONTEXT);
    cl_int code = CL_SUCCESS;
    staging_ = REAL(clCreateBuffer)(context, CL_MEM_READ_WRITE, room_, nullptr, &code);
    check(code);
    return staging_;
  }

  // `code` is that of the call that enqueued the command.
  void finish(cl_int code) {
    if (code == CL_SUCCESS) {
      REAL(clFlush)(queue_);
      code = gate_.wait_for(event_);
      REAL(clReleaseEvent)(event_);
    }
    event_ = nullptr;
    check(code);
  }

  static void check(cl_int code) {
    if (code != CL_SUCCESS)
      throw Unsaved{"the driver gave error " + std::to_string(code) + " for a read of its memory"};
  }

  Gate& gate_;
  cl_command_queue queue_;
  std::uint64_t room_;
  const TakeBytes& take_;
  void* piece_;
  cl_mem staging_ = nullptr;
  cl_event event_ = nullptr;
};

}  // namespace

void read_memory(Gate& gate, cl_command_queue queue, const SavedMemory& memory,
                 const std::vector<Stretch>& stretches, const TakeBytes& take) {
  PieceReader reader(gate, queue, std::min(memory.size, kPieceBytes), take);
  for (const Stretch& stretch : stretches) {
    if (memory.image) {
      reader.read_image(stretch, *memory.image);
    } else {
      reader.read_buffer(stretch);
    }
  }
}

ContentFolder::Stored ContentFolder::store(const std::function<void(const TakeBytes&)>& produce,
                                           std::string_view extension,
                                           const std::string& suffix) const {
  Draft draft(path_);
  XXH3_state_t hash;
  XXH3_INITSTATE(&hash);
  XXH3_128bits_reset(&hash);
  produce([&](std::string_view bytes) {
    XXH3_128bits_update(&hash, bytes.data(), bytes.size());
    draft.add(bytes);
  });
  Stored stored{digits_of(XXH3_128bits_digest(&hash)).append(extension)};
  const std::string path = path_ + "/" + stored.id + suffix;
  stored.is_new = access(path.c_str(), F_OK) != 0;
  if (stored.is_new) draft.name(path);
  return stored;
}

void ContentFolder::write(const layout::LaunchNote& note) const {
  Draft draft(path_);
  try {
    draft.add(encode(note).dump());
  } catch (const JsonOut::type_error&) {
    throw Unsaved{"the options of its build are not UTF-8"};
  }
  draft.name(path_of(note));
}

void ContentFolder::remove(const layout::LaunchNote& note) const {
  unlink(path_of(note).c_str());
  if (note.draft_suffix.empty()) return;
  for (const SavedMemory& memory : note.launch.memory)
    unlink((path_ + "/" + memory.before + note.draft_suffix).c_str());
}

std::string ContentFolder::path_of(const layout::LaunchNote& note) const {
  return path_ + "/" + std::to_string(note.serial) + layout::kNoteExtension;
}

}  // namespace clprobe::interposer
