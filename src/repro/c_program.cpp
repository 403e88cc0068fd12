#include "repro/c_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "clprobe/embedded.h"
#include "model/text.h"

namespace clprobe {
namespace {

// '?' is escaped because of trigraphs; an octal escape, unlike a hexadecimal one, has an end.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    if (c >= ' ' && c <= '~') {
      literal += c;
    } else {
      literal += c == '\n' ? "\\n" : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return literal + "\"";
}

// A comma-separated list, over several lines if it is long.
std::string c_list(const std::vector<std::string>& items) {
  std::string text;
  std::size_t column = 40;
  for (const std::string& item : items) {
    const bool wraps = column + item.size() > 96;
    if (!text.empty()) text += wraps ? "," : ", ";
    text += (wraps ? "\n      " : "") + item;
    column = (wraps ? 6 : column) + item.size() + 2;
  }
  return text;
}

std::string c_words(const std::vector<std::uint32_t>& words) {
  std::vector<std::string> items;
  items.reserve(words.size());
  for (const std::uint32_t word : words)
    items.push_back(word < 1024 ? std::to_string(word) : fmt::format("{:#x}", word));
  return c_list(items);
}

std::string c_spans(const std::vector<Span>& spans) {
  if (spans.empty()) return "NULL";
  std::vector<std::string> items;
  for (const Span& span : spans) {
    const std::string data = span.words.empty()
                                 ? fmt::format("{:#x}, {}, 0", span.seed, span.first)
                                 : fmt::format("0, 0, WORDS({})", c_words(span.words));
    items.push_back(fmt::format("{}{{{}, {}, {}}}",
                                span.label.empty() ? "" : "/* " + span.label + " */ ", span.offset,
                                span.count, data));
  }
  return "SPANS(" + c_list(items) + ")";
}

std::string c_sizes(const std::vector<std::uint64_t>& sizes) {
  std::vector<std::string> items;
  items.reserve(sizes.size());
  for (const std::uint64_t size : sizes) items.push_back(std::to_string(size));
  return sizes.empty() ? "NULL" : "SIZES(" + join(items, ", ") + ")";
}

const char* c_flags(const Memory& memory) {
  return std::array{"CL_MEM_READ_WRITE", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"}.at(
      static_cast<std::size_t>(memory.access));
}

std::string image_call(const Memory& image) {
  const bool on_buffer = image.kind == MemoryKind::image_buffer;
  const char* type = image.kind == MemoryKind::image_array ? "2D_ARRAY"
                     : image.kind == MemoryKind::image3d   ? "3D"
                                                           : "2D";
  return fmt::format("try_image({}, CL_MEM_OBJECT_IMAGE{}, {}, {}, {}, {}, {})", c_flags(image),
                     on_buffer ? "1D_BUFFER" : type, image.width, image.height, image.depth,
                     on_buffer ? fmt::format("m{}", image.parent) : "NULL",
                     c_spans(image.contents));
}

// Writes one trial as the body of a C function.
class TrialWriter {
 public:
  explicit TrialWriter(const Trial& trial) : trial_(trial) {}

  std::string body(const std::string& program_name) {
    if (trial_.expected_refusal) {
      write_refusal(trial_.memory.at(0));
      return text_;
    }
    write_program(program_name);
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_memory(i, trial_.memory[i]);
    if (!trial_.expected_output.empty()) line("begin_capture();");
    for (const Step& step : trial_.steps) std::visit(*this, step);
    if (!trial_.expected_output.empty())
      line(fmt::format("expect_output({});", c_string(trial_.expected_output)));
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_check(i, trial_.memory[i]);
    return text_;
  }

  void operator()(const Launch& launch) { line(fmt::format("launch({});", prepare(launch))); }

  void operator()(const TimerCheck& check) {
    line(
        fmt::format("expect_true_clock({}, {});", check.pause_milliseconds, prepare(check.launch)));
  }

  void operator()(const Sweep& sweep) {
    const std::uint64_t window = trial_.memory.at(sweep.out).words();
    line(fmt::format("for (cl_ulong next = 0; next < {}; next += {}) {{", sweep.words, window));
    indent_ += "  ";
    line(fmt::format("cl_ulong first = next < {0} ? next : {0};", sweep.words - window));
    line(fmt::format("write_buffer(m{}, SPANS({{0, 2, 0, 0, WORDS(first, first >> 32)}}));",
                     sweep.start));
    for (const Launch& launch : sweep.launches) (*this)(launch);
    line(fmt::format("expect_buffer(m{}, SPANS({{0, {}, {:#x}, first, 0}}));", sweep.out, window,
                     sweep.seed));
    indent_.resize(2);
    line("}");
  }

  void operator()(const Transfer& step) {
    const Memory& image = trial_.memory.at(step.image);
    const std::uint64_t row = step.span.offset / image.width;
    const std::string origin =
        fmt::format("(size_t[]){{{}, {}, {}}}", step.span.offset % image.width, row % image.height,
                    row / image.height);
    const std::string region = fmt::format("(size_t[]){{{}, 1, 1}}", step.span.count);
    const std::uint32_t pixel = step.span.word(0);
    Span pixels = step.span;
    pixels.offset = 0;
    if (step.kind == TransferKind::write) {
      line(
          fmt::format("CALL(clEnqueueWriteImage, queue, m{}, CL_TRUE, {}, {}, 0, 0,\n      "
                      "host_copy({}, {}), 0, 0, 0);",
                      step.image, origin, region, pixels.count, c_spans({pixels})));
    } else if (step.kind == TransferKind::fill) {
      line(fmt::format(
          "CALL(clEnqueueFillImage, queue, m{}, WORDS({}),\n      {}, {}, 0, 0, 0);", step.image,
          c_words({pixel & 255U, pixel >> 8U & 255U, pixel >> 16U & 255U, pixel >> 24U}), origin,
          region));
    } else {
      line(fmt::format("CALL(clEnqueueCopyImage, queue, m{0}, m{1}, {2}, {2}, {3}, 0, 0, 0);",
                       step.source, step.image, origin, region));
    }
    line("CALL(clFinish, queue);");
  }

 private:
  void line(const std::string& code) { text_ += indent_ + code + "\n"; }

  void write_refusal(const Memory& memory) {
    line(memory.is_image() ? image_call(memory) + ";"
                           : fmt::format("clCreateBuffer(context, {}, {}u, NULL, &status);",
                                         c_flags(memory), memory.bytes));
    line(fmt::format(R"(if (status != {0}) FAIL("expected the error {0}, got %d\n", status);)",
                     *trial_.expected_refusal));
  }

  void write_program(const std::string& name) {
    const Program& program = trial_.program;
    if (program.empty()) return;
    const std::string create =
        program.spirv.empty()
            ? fmt::format("clCreateProgramWithSource(context, 1, &{}, NULL, &status)", name)
            : fmt::format("clCreateProgramWithIL(context, {0}, sizeof {0}, &status)", name);
    line(fmt::format("{}build({},\n      {});", trial_.steps.empty() ? "" : "cl_program program = ",
                     create, c_string(program.options)));
    if (!trial_.steps.empty()) line("cl_kernel kernel;");
  }

  void write_memory(std::size_t index, const Memory& memory) {
    if (memory.is_svm()) {
      line(fmt::format("cl_uint *m{} = svm_buffer({}, {:d}, {});", index, memory.bytes,
                       memory.kind == MemoryKind::fine_svm, c_spans(memory.contents)));
    } else if (memory.is_image()) {
      line(fmt::format("cl_mem m{} = created({});", index, image_call(memory)));
    } else if (memory.kind == MemoryKind::sub_buffer) {
      line(fmt::format("cl_mem m{} = sub_buffer({}, m{}, {}, {});", index, c_flags(memory),
                       memory.parent, memory.origin, memory.bytes));
    } else {
      line(fmt::format("cl_mem m{} = {}_buffer({}, {}, {});", index,
                       memory.bytes <= kZeroedBufferBytes ? "small" : "large", c_flags(memory),
                       memory.bytes, c_spans(memory.contents)));
    }
  }

  void write_check(std::size_t index, const Memory& memory) {
    if (memory.expected.empty()) return;
    const std::string spans = c_spans(memory.expected);
    if (memory.is_svm()) {
      line(fmt::format("expect_svm(m{}, {}, {:d}, {});", index, memory.bytes,
                       memory.kind == MemoryKind::fine_svm, spans));
    } else if (memory.is_image()) {
      line(
          fmt::format("expect_image(m{}, {}, {}, {});", index, memory.width, memory.height, spans));
    } else {
      line(fmt::format("expect_buffer(m{}, {});", index, spans));
    }
  }

  std::string setter(std::size_t index, const Argument& argument) const {
    const Span& value = argument.value;
    switch (argument.kind) {
      case ArgumentKind::local:
        return fmt::format("SET({}, {}, NULL);", index, argument.number);
      case ArgumentKind::sampler:
        return fmt::format("set_sampler(kernel, {}, {:#x});", index, argument.number);
      case ArgumentKind::value:
        return value.count == 1
                   ? fmt::format("SET_WORD({}, {});", index, c_words({value.word(0)}))
                   : fmt::format("SET({}, {}, host_copy({}, {}));", index, value.count * kWordBytes,
                                 value.count, c_spans({value}));
      case ArgumentKind::memory:
        break;
    }
    return trial_.memory.at(argument.number).is_svm()
               ? fmt::format("CALL(clSetKernelArgSVMPointer, kernel, {}, m{});", index,
                             argument.number)
               : fmt::format("SET_MEMORY({}, m{});", index, argument.number);
  }

  // Sets the kernel up, and returns the arguments of the call that launches it.
  std::string prepare(const Launch& launch) {
    line(fmt::format("kernel = kernel_named(program, {});", c_string(launch.kernel)));
    std::string row;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      const std::string next = setter(i, launch.arguments[i]);
      if (!row.empty() && row.size() + next.size() > 94) line(std::exchange(row, ""));
      row += (row.empty() ? "" : " ") + next;
    }
    if (!row.empty()) line(row);
    if (const auto& usage = launch.usage) {
      line(fmt::format("expect_usage(kernel, CL_KERNEL_{}_MEM_SIZE, {}, {}u);",
                       usage->is_local ? "LOCAL" : "PRIVATE", usage->least, usage->most));
    }
    return fmt::format(
        "kernel, {}, {}, {}, {}, {}", launch.global.size(), launch.offset, c_sizes(launch.global),
        c_sizes(launch.local),
        std::array{"EXACT", "HALVE", "ONE_GROUP"}.at(static_cast<std::size_t>(launch.fit)));
  }

  const Trial& trial_;
  std::string indent_ = "  ";
  std::string text_;
};

std::string program_definition(const Program& program, const std::string& name) {
  if (!program.spirv.empty())
    return fmt::format("static const cl_uint {}[] = {{{}}};\n\n", name, c_words(program.spirv));
  std::string text = fmt::format("static const char *{} =", name);
  for (const std::string& line : split(program.source, "\n"))
    text += "\n    " + c_string(line + "\n");
  return text + ";\n\n";
}

// The runtime's parts start at "//@ KEY" and use only earlier ones. A part is needed if its key
// appears in the code after it.
std::string runtime_for(std::string_view trials) {
  const std::string runtime = embedded_file("src/repro/runtime.c.in");
  std::string needed;
  for (std::size_t end = runtime.size(); end > 0;) {
    const std::size_t marker = runtime.rfind("//@ ", end - 1);
    const std::size_t start = runtime.find('\n', marker) + 1;
    const std::string key = runtime.substr(marker + 4, start - marker - 5);
    if (marker == 0 || needed.find(key) != std::string::npos ||
        trials.find(key) != std::string::npos) {
      needed.insert(0, runtime.substr(start, end - start));
    }
    end = marker;
  }
  return needed;
}

}  // namespace

std::string c_program(const Reproducer& reproducer) {
  std::string sources;
  std::string functions;
  std::string calls;
  std::string program_name;
  const Program* last = nullptr;
  for (std::size_t i = 0; i < reproducer.trials.size(); ++i) {
    const auto& [title, trial] = reproducer.trials[i];
    if (!trial.program.empty() && (last == nullptr || last->source != trial.program.source)) {
      program_name = fmt::format("source{}", i + 1);
      sources += program_definition(trial.program, program_name);
      last = &trial.program;
    }
    functions += fmt::format("static void trial{}(void) {{\n{}}}\n\n", i + 1,
                             TrialWriter(trial).body(program_name));
    calls += fmt::format("  if (!result) result = run_apart({}, trial{}, wanted);\n",
                         c_string(title), i + 1);
  }
  return fmt::format(
      "/* Made by clprobe from a trial of its probe {}. The trials are at the end.\n"
      "     cc repro.c -lOpenCL && ./a.out [part of a device's name]\n"
      "     gcc repro.c C:/Windows/System32/OpenCL.dll && a.exe   (with MinGW-w64)\n"
      "   Exits 0 if the fault is gone, 1 if it is not, and 2 if the device is not there. */\n"
      "static const char *const platform_name = {};\n"
      "static const char *const device_name = {};\n"
      "static const unsigned seconds_allowed = {};\n\n"
      "{}\n{}{}"
      "int main(int argc, char **argv) {{\n"
      "  const char *wanted = argc > 1 ? argv[1] : device_name;\n"
      "  int result = 0;\n{}  return result;\n}}\n",
      reproducer.probe, c_string(reproducer.platform_name), c_string(reproducer.device_name),
      reproducer.seconds_allowed, runtime_for(functions + "run_apart("), sources, functions, calls);
}

}  // namespace clprobe
