#pragma once

// What a call does besides while launches are being saved.

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "interposer/saver.h"

namespace clprobe::interposer {

template <Function F, Function... Others>
inline constexpr bool kIsAny = ((F == Others) || ...);

template <class Item>
std::span<const Item> items_of(const Item* first, cl_uint count) {
  return {first, first == nullptr ? 0 : count};
}

// Stands between the driver and a callback of the program's that is called once.
template <class... Subjects>
struct WrappedCallback {
  Gate& gate;
  void(CL_CALLBACK* function)(Subjects..., void*);
  void* data;

  static void CL_CALLBACK call(Subjects... subjects, void* self) {
    const std::unique_ptr<WrappedCallback> wrapped(static_cast<WrappedCallback*>(self));
    const Gate::Callback running(wrapped->gate);
    wrapped->function(subjects..., wrapped->data);
  }
};

template <Function F, class Result, class... Parameters>
class SavedCall {
 public:
  SavedCall(Saver& saver, Result (*real)(Parameters...), std::tuple<Parameters...>& arguments)
      : saver_(saver), real_(real), arguments_(arguments) {}

  // `entry` and `shape` are a launch's.
  Result run(layout::Ref entry, const layout::Shape& shape) {
    using enum Function;
    if constexpr (kIsCommand) {
      const Gate::Pass pass(saver_.gate());
      saver_.note_command(get<0>(), wait_list());
      if constexpr (kIsAny<F, clEnqueueNDRangeKernel, clEnqueueTask>) return launch(entry, shape);
      return call_and_note();
    } else if constexpr (F == clReleaseCommandQueue) {
      const Gate::Pass pass(saver_.gate());
      return saver_.release_queue(get<0>(), real_);
    } else if constexpr (F == clReleaseContext) {
      const Gate::Pass pass(saver_.gate());
      saver_.release_finished_markers(get<0>());
      return std::apply(real_, arguments_);
    } else if constexpr (F == clSetEventCallback) {
      return call_with_wrapped<WrappedCallback<cl_event, cl_int>>(get<2>(), get<3>());
    } else if constexpr (F == clSetMemObjectDestructorCallback) {
      return call_with_wrapped<WrappedCallback<cl_mem>>(get<1>(), get<2>());
    } else {
      return call_and_note();
    }
  }

  // Whether it was a launch that has finished, with all before it.
  bool has_drained() const { return has_drained_; }

 private:
  static constexpr bool kIsCommand =
      std::string_view(kFunctionNames[static_cast<std::size_t>(F)]).starts_with("clEnqueue");

  template <std::size_t Index>
  auto& get() {
    return std::get<Index>(arguments_);
  }

  // Its length comes just before it.
  template <std::size_t Index = 1>
  std::span<const cl_event> wait_list() {
    if constexpr (Index >= sizeof...(Parameters)) {
      return {};
    } else if constexpr (std::is_same_v<decltype(get<Index>()), const cl_event*&>) {
      return items_of(get<Index>(), get<Index - 1>());
    } else {
      return wait_list<Index + 1>();
    }
  }

  cl_int launch(layout::Ref entry, const layout::Shape& shape) {
    const Saver::Turn turn = saver_.sample(entry, shape);
    if (turn.due == Due::no) return std::apply(real_, arguments_);
    static constexpr std::size_t kOne = 1;
    cl_event*& event = std::get<cl_event*>(arguments_);
    LaunchCall call{get<0>(), get<1>(), 1, nullptr, &kOne, &kOne, wait_list(), event};
    if constexpr (F == Function::clEnqueueNDRangeKernel) {
      call.dimensions = get<2>();
      call.offset = get<3>();
      call.global = get<4>();
      call.local = get<5>();
    }
    const Saver::Enqueued enqueued = saver_.save(turn, entry, call, [&](cl_event* place) {
      event = place;
      return std::apply(real_, arguments_);
    });
    event = call.event;
    has_drained_ = enqueued.has_finished;
    return enqueued.code;
  }

  template <class Wrapped>
  cl_int call_with_wrapped(auto& function, void*& data) {
    if (function == nullptr) return std::apply(real_, arguments_);
    auto* wrapped = new Wrapped{saver_.gate(), function, data};
    function = &Wrapped::call;
    data = wrapped;
    const cl_int code = std::apply(real_, arguments_);
    if (code != CL_SUCCESS) delete wrapped;
    return code;
  }

  Result call_and_note() {
    using enum Function;
    using enum KeptArgument::Kind;
    if constexpr (F == clEnqueueSVMFree) {
      for (void* pointer : items_of(get<2>(), get<1>())) saver_.remove_shared(pointer);
    }
    Result result = std::apply(real_, arguments_);
    if constexpr (F == clSetKernelArg) {
      saver_.set_argument(get<0>(), get<1>(), get<2>(), get<3>(),
                          result == CL_SUCCESS ? value : unset);
    } else if constexpr (F == clSetKernelArgSVMPointer) {
      saver_.set_argument(get<0>(), get<1>(), sizeof(void*), &get<2>(),
                          result == CL_SUCCESS ? shared : unset);
    } else if constexpr (std::is_pointer_v<Result>) {
      if (result != nullptr) note_result(result);
    } else if (result == CL_SUCCESS) {
      note_success();
    }
    return result;
  }

  void note_result([[maybe_unused]] Result result) {
    using enum Function;
    if constexpr (std::is_same_v<Result, cl_command_queue>) {
      saver_.add_queue(result);
    } else if constexpr (F == clCreateUserEvent) {
      saver_.add_user_event(result);
    } else if constexpr (kIsAny<F, clEnqueueMapBuffer, clEnqueueMapImage>) {
      saver_.add_mapping(get<1>(), result, get<3>());
    } else if constexpr (F == clSVMAlloc) {
      saver_.add_shared(result, get<2>(), get<1>());
    } else if constexpr (kIsAny<F, clGetExtensionFunctionAddress,
                                clGetExtensionFunctionAddressForPlatform>) {
      saver_.note_extension_function(std::get<const char*>(arguments_));
    }
  }

  void note_success() {
    using enum Function;
    if constexpr (F == clRetainCommandQueue) {
      saver_.retain_queue(get<0>());
    } else if constexpr (F == clSetUserEventStatus) {
      saver_.set_user_event(get<0>());
    } else if constexpr (F == clEnqueueUnmapMemObject) {
      saver_.remove_mapping(get<1>(), get<2>());
    } else if constexpr (F == clEnqueueSVMMap) {
      saver_.count_shared_mapping(get<3>(), 1);
    } else if constexpr (F == clEnqueueSVMUnmap) {
      saver_.count_shared_mapping(get<1>(), -1);
    } else if constexpr (F == clSetKernelExecInfo) {
      if (get<1>() == CL_KERNEL_EXEC_INFO_SVM_PTRS ||
          get<1>() == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
        saver_.allow_indirect_pointers(get<0>());
      }
    }
  }

  Saver& saver_;
  Result (*real_)(Parameters...);
  std::tuple<Parameters...>& arguments_;
  bool has_drained_ = false;
};

}  // namespace clprobe::interposer
