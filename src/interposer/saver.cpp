#include "interposer/saver.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

#include "interposer/queries.h"

namespace clprobe::interposer {
namespace {

// A library that is no whole loader may lack some.
bool has_needed_functions() {
  using enum Function;
  constexpr std::array kNeeded{clCreateBuffer,     clCreateKernel,      clEnqueueCopyBuffer,
                               clEnqueueMarker,    clEnqueueReadBuffer, clFlush,
                               clGetEventInfo,     clReleaseEvent,      clReleaseKernel,
                               clReleaseMemObject, clSetKernelArg,      clWaitForEvents};
  return std::ranges::all_of(kNeeded, [](Function function) {
    return active_call.library->functions[static_cast<std::size_t>(function)] != nullptr;
  });
}

bool reports_program_storage(const LaunchCall& call) {
  auto* const device =
      value_of<cl_device_id>(nullptr, REAL(clGetCommandQueueInfo), call.queue, CL_QUEUE_DEVICE);
  if (text_of(REAL(clGetDeviceInfo), device, CL_DEVICE_VERSION) < "OpenCL 2.0") return false;
  auto* const program =
      value_of<cl_program>(nullptr, REAL(clGetKernelInfo), call.kernel, CL_KERNEL_PROGRAM);
  return value_of<std::size_t>(0, REAL(clGetProgramBuildInfo), program, device,
                               CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0;
}

SavedLaunch launch_of(const LaunchCall& call, std::uint64_t number) {
  const auto sizes = [&](const std::size_t* first) {
    const bool is_given = first != nullptr && call.dimensions <= 3;
    return std::vector<std::uint64_t>(first, is_given ? first + call.dimensions : first);
  };
  SavedLaunch launch{.number = number,
                     .global = sizes(call.global),
                     .local = sizes(call.local),
                     .offset = sizes(call.offset)};
  if (launch.global.empty() || std::ranges::count(launch.global, 0) > 0 ||
      std::ranges::count(launch.local, 0) > 0) {
    throw Unsaved{"it was launched over no work-items"};
  }
  return launch;
}

}  // namespace

// One launch, from the closing of the gate until its note is final. All but the destructor throw
// Unsaved.
class Saver::Attempt {
 public:
  Attempt(Saver& saver, Turn turn, layout::KernelEntry& kernel, const LaunchCall& call)
      : saver_(saver),
        due_(turn.due),
        kernel_(kernel),
        call_(call),
        note_{.launch = launch_of(call, turn.number)},
        closure_(saver.gate_) {}

  ~Attempt() {
    if (!is_kept_) saver_.folder_.remove(note_);
    if (!allowance_) return;
    if (is_kept_) allowance_->keep();
    if (!is_kept_ && due_ == Due::draft) allowance_->refund();
    const Recorder::Lock lock(saver_.recorder_);
    saver_.spent_[kernel_.name] += allowance_->spent();
    if (note_.launch.finished && is_kept_)
      saver_.schedules_[saver_.recorder_.file_.ref_of(&kernel_)].note_saved();
  }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;

  void save_inputs() {
    const Recipe recipe = find_recipe();
    saver_.gate_.wait_for_other_calls();
    sources_ = saver_.describe_arguments(call_.kernel, kernel_, note_.launch);
    allowance_.emplace(saver_.room_, note_.launch, due_, take_serial());
    note_.program = recipe.program;
    for (std::size_t i = 0; i < recipe.contents.size(); ++i) {
      SavedUnit& unit = note_.program.units[i];
      const auto produce = [&](const TakeBytes& take) { take(recipe.contents[i]); };
      unit.content = saver_.folder_.store(produce, unit.is_spirv ? ".spv" : ".cl").id;
    }
    saver_.drain(call_);
    save_memory(&SavedMemory::before);
    saver_.folder_.write(note_);
  }

  // `code` is the driver's answer to the launch.
  void save_outcome(cl_int code, cl_event event) {
    saver_.gate_.check_unspoiled();
    if (code != CL_SUCCESS && due_ == Due::draft) return;
    note_.launch.error = code != CL_SUCCESS ? code : wait_for_launch(event);
    if (note_.launch.error == CL_SUCCESS) {
      has_finished_ = true;
      if (due_ == Due::draft) return;
      save_memory(&SavedMemory::after);
      note_.launch.finished = true;
    }
    saver_.folder_.write(note_);
    is_kept_ = true;
  }

  bool has_finished() const { return has_finished_; }

 private:
  Recipe find_recipe() {
    Recipe recipe{.obstacle =
                      "its program is built in, or came from a call that clprobe cannot follow"};
    {
      const Recorder::Lock lock(saver_.recorder_);
      const Recorder::Object* object = saver_.recorder_.find(call_.kernel);
      if (object != nullptr && object->recipes.contains(kernel_.device))
        recipe = object->recipes.at(kernel_.device);
    }
    if (!recipe.obstacle.empty()) throw Unsaved{recipe.obstacle};
    if (!has_needed_functions()) throw Unsaved{"its OpenCL library lacks calls that saving needs"};
    if (saver_.has_device_queue_) throw Unsaved{"it may use the program's queue on the device"};
    if (has_program_variables(recipe, reports_program_storage(call_)))
      throw Unsaved{"its program has global variables, which keep their values between launches"};
    return recipe;
  }

  // Returns the bytes that kernels of this name have taken.
  std::uint64_t take_serial() {
    note_.serial = ++std::atomic_ref(saver_.room_.serial);
    if (due_ == Due::draft) note_.draft_suffix = "-" + std::to_string(note_.serial);
    const Recorder::Lock lock(saver_.recorder_);
    if (kernel_.serial == 0) kernel_.serial = note_.serial;
    note_.kernel = kernel_.serial;
    return saver_.spent_[kernel_.name];
  }

  void save_memory(ContentId SavedMemory::*content) {
    for (std::size_t i = 0; i < note_.launch.memory.size(); ++i) {
      SavedMemory& memory = note_.launch.memory[i];
      const auto produce = [&](const TakeBytes& take) {
        read_memory(saver_.gate_, call_.queue, memory, sources_.stretches[i],
                    [&](std::string_view bytes) {
                      saver_.gate_.check_unspoiled();
                      if (!memory.image) sources_.check_for_pointers(bytes);
                      take(bytes);
                    });
      };
      const ContentFolder::Stored stored =
          saver_.folder_.store(produce, ".bin", note_.draft_suffix);
      memory.*content = stored.id;
      if (stored.is_new) allowance_->spend(memory.size);
    }
  }

  // If we give up, the inputs are still right, and are of use if the program never gets further.
  cl_int wait_for_launch(cl_event event) {
    REAL(clFlush)(call_.queue);
    try {
      return saver_.gate_.wait_for(event);
    } catch (const Unsaved&) {
      note_.is_abandoned = true;
      saver_.folder_.write(note_);
      is_kept_ = true;
      throw;
    }
  }

  Saver& saver_;
  Due due_;
  layout::KernelEntry& kernel_;
  const LaunchCall& call_;
  layout::LaunchNote note_;
  Gate::Closure closure_;
  Sources sources_;
  std::optional<Allowance> allowance_;
  bool has_finished_ = false;
  bool is_kept_ = false;
};

Saver* Saver::start(Recorder& recorder, const std::string& records_folder) {
  const std::string folder = records_folder + "/" + layout::kContentsFolder;
  const int file = open((folder + "/" + layout::kRoomFile).c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* room = mmap(nullptr, sizeof(layout::Room), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (room == MAP_FAILED) return nullptr;
  return new Saver(recorder, folder, *static_cast<layout::Room*>(room));
}

void Saver::note_unsaved(layout::KernelEntry& kernel, std::string_view reason) {
  kernel.unsaved = recorder_.file_.text(reason);
}

Saver::Turn Saver::sample(layout::Ref entry, const layout::Shape& shape) {
  if (entry == 0) return {};
  const Recorder::Lock lock(recorder_);
  Schedule& schedule = schedules_[entry];
  Due due = schedule.next(shape);
  if (due == Due::no && !recorder_.sync_) return {};
  if (const char* obstacle = gate_.obstacle()) {
    note_unsaved(*recorder_.file_.at<layout::KernelEntry>(entry), obstacle);
    return {};
  }
  if (due == Due::no) due = Due::draft;
  schedule.take(shape);
  return {due, schedule.launches()};
}

Saver::Enqueued Saver::save(Turn turn, layout::Ref entry, const LaunchCall& call,
                            const std::function<cl_int(cl_event*)>& enqueue) {
  layout::KernelEntry& kernel = *recorder_.file_.at<layout::KernelEntry>(entry);
  std::optional<Attempt> attempt;
  const auto succeeds = [&](const auto& step) {
    try {
      step();
      return true;
    } catch (const Unsaved& unsaved) {
      const Recorder::Lock lock(recorder_);
      note_unsaved(kernel, unsaved.reason);
      return false;
    }
  };
  const auto save_inputs = [&] { attempt.emplace(*this, turn, kernel, call).save_inputs(); };
  bool has_inputs = succeeds(save_inputs);
  if (!has_inputs && recorder_.sync_ && turn.due != Due::draft) {
    turn.due = Due::draft;  // which has more room
    has_inputs = succeeds(save_inputs);
  }
  note_command(call.queue, {});  // another thread may have drained it while this one waited
  if (!has_inputs) {
    attempt.reset();
    return {enqueue(call.event)};
  }
  cl_event own = nullptr;
  cl_event* event = call.event != nullptr ? call.event : &own;
  const cl_int code = enqueue(event);
  succeeds([&] { attempt->save_outcome(code, code == CL_SUCCESS ? *event : nullptr); });
  if (code == CL_SUCCESS && own != nullptr) REAL(clReleaseEvent)(own);
  return {code, attempt->has_finished()};
}

}  // namespace clprobe::interposer
