#include "repro/launch_code.h"

#include <CL/cl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "clprobe/errors.h"
#include "model/elements.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "repro/c_code.h"
#include "system/path.h"
#include "worker/saved_launch.h"

namespace clprobe {
namespace {

// A C file of three times this size still compiles in seconds.
constexpr std::uint64_t kMostDataInProgram = 16 * kMiB;

// An initialiser. Zeros at its end are left to C.
template <class Number>
std::string c_list(std::vector<Number> numbers) {
  constexpr std::size_t kOnOneLine = 8;
  while (numbers.size() > 1 && numbers.back() == 0) numbers.pop_back();
  if (numbers.size() < kOnOneLine / 2) return fmt::format("{{{:#x}}}", fmt::join(numbers, ", "));
  std::string text = "{";
  for (std::size_t i = 0; i < numbers.size(); ++i)
    text += fmt::format("{}{:#x},", i % kOnOneLine == 0 ? "\n    " : " ", numbers[i]);
  return text + "\n}";
}

std::string c_bytes(std::string_view name, const std::vector<std::uint8_t>& bytes) {
  return fmt::format("static const cl_uchar {}[{}] = {};\n\n", name,
                     std::max<std::size_t>(bytes.size(), 1),
                     c_list(bytes.empty() ? std::vector<std::uint8_t>{0} : bytes));
}

std::string c_access(std::uint64_t access) {
  if (access == CL_MEM_READ_ONLY) return "CL_MEM_READ_ONLY";
  return access == CL_MEM_WRITE_ONLY ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_WRITE";
}

class LaunchWriter {
 public:
  explicit LaunchWriter(const WrongLaunch& wrong) : wrong_(wrong), launch_(wrong.request.launch) {}

  ReproCode code() {
    add_program(wrong_.request.build);
    for (std::size_t i = 0; i < launch_.memory.size(); ++i) add_memory(i);
    calls_.add_blank_line();
    add_checked(fmt::format("cl_kernel launched = clCreateKernel(program, {}, &error);",
                            c_string(launch_.kernel)));
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) add_argument(i);
    add(fmt::format(
        "CHECK(clEnqueueNDRangeKernel(queue, launched, {}, {}, {}, {}, 0, NULL, NULL));",
        launch_.global.size(), c_sizes(launch_.offset), c_sizes(launch_.global),
        c_sizes(launch_.local)));
    add("CHECK(clFinish(queue));");
    for (std::size_t i = 0; i < launch_.memory.size(); ++i) add_checks(i);
    return {definitions_, calls_.text()};
  }

 private:
  void add(std::string statement) { calls_.add({std::move(statement)}); }

  void add_checked(std::string statement) {
    add(std::move(statement));
    add("CHECK(error);");
  }

  void add_unit(const Program& unit, std::size_t index) {
    if (unit.spirv.empty()) {
      definitions_ += c_string_constant(fmt::format("source{}", index), unit.source);
      add_checked(
          fmt::format("units[{0}] = clCreateProgramWithSource(context, 1, (const char "
                      "*[]){{source{0}}}, NULL, &error);",
                      index));
    } else {
      definitions_ += fmt::format("static const cl_uint module{}[{}] = {};\n\n", index,
                                  unit.spirv.size(), c_list(unit.spirv));
      add_checked(fmt::format(
          "units[{0}] = clCreateProgramWithIL(context, module{0}, sizeof module{0}, &error);",
          index));
    }
    definitions_ += c_string_constant(fmt::format("options{}", index), unit.options);
  }

  void add_program(const SavedBuild& build) {
    add(fmt::format("cl_program units[{}];", build.units.size()));
    for (std::size_t i = 0; i < build.units.size(); ++i) {
      add_unit(build.units[i], i);
      if (!build.link_options) continue;
      add(fmt::format(
          "CHECK(clCompileProgram(units[{0}], 1, &device, options{0}, 0, NULL, NULL, NULL, NULL));",
          i));
    }
    if (build.link_options) {
      add_checked(
          fmt::format("cl_program program = clLinkProgram(context, 1, &device, {}, {}, units, "
                      "NULL, NULL, &error);",
                      c_string(*build.link_options), build.units.size()));
    } else {
      add("cl_program program = units[0];");
      add("CHECK(clBuildProgram(program, 1, &device, options0, NULL, NULL));");
    }
    calls_.add_blank_line();
  }

  void add_memory(std::size_t index) {
    const SavedMemory& memory = launch_.memory[index];
    std::vector<std::uint32_t> words((memory.size + kWordBytes - 1) / kWordBytes);
    std::ifstream(path_of(wrong_.request.contents + "/" + memory.before), std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(memory.size));
    definitions_ +=
        fmt::format("static cl_uint data{}[{}] = {};\n\n", index, words.size(), c_list(words));
    const std::string flags = c_access(memory.access) + " | CL_MEM_COPY_HOST_PTR";
    const std::string buffer =
        fmt::format("clCreateBuffer(context, {}, {}, data{}, &error)", flags, memory.size, index);
    if (!memory.image) {
      add_checked(fmt::format("cl_mem memory{} = {};", index, buffer));
      return;
    }
    const SavedImage& image = *memory.image;
    add(fmt::format("const cl_image_format format{} = {{{:#x}, {:#x}}};", index,
                    image.channel_order, image.channel_type));
    add(fmt::format(
        "cl_image_desc shape{} = {{.image_type = {:#x}, .image_width = {}, .image_height "
        "= {}, .image_depth = {}, .image_array_size = {}}};",
        index, image.type, image.width, image.height, image.depth, image.array_size));
    const bool is_on_buffer = image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (is_on_buffer) add_checked(fmt::format("shape{}.buffer = {};", index, buffer));
    add_checked(fmt::format(
        "cl_mem memory{0} = clCreateImage(context, {1}, &format{0}, &shape{0}, {2}, &error);",
        index, is_on_buffer ? c_access(memory.access) : flags,
        is_on_buffer ? "NULL" : fmt::format("data{}", index)));
  }

  void add_argument(std::size_t index) {
    const SavedArgument& argument = launch_.arguments[index];
    const std::string name = fmt::format("argument{}", index);
    std::string value = "sizeof(cl_mem), NULL";
    if (argument.kind == SavedKind::value) {
      definitions_ += c_bytes(name, argument.value);
      value = fmt::format("{}, {}", argument.value.size(), name);
    } else if (argument.kind == SavedKind::local) {
      value = fmt::format("{}, NULL", argument.size);
    } else if (argument.kind == SavedKind::sampler) {
      const SavedSampler& sampler = argument.sampler.value();
      add_checked(
          fmt::format("cl_sampler {} = clCreateSampler(context, {:d}, {:#x}, {:#x}, &error);", name,
                      sampler.normalized, sampler.addressing, sampler.filter));
      value = "sizeof(cl_sampler), &" + name;
    } else if (argument.kind == SavedKind::memory) {
      const SavedMemory& memory = launch_.memory[argument.memory];
      const bool is_whole = memory.image || argument.size == memory.size;
      if (!is_whole) {
        add_checked(
            fmt::format("cl_mem {} = clCreateSubBuffer(memory{}, 0, CL_BUFFER_CREATE_TYPE_REGION, "
                        "&(cl_buffer_region){{{}, {}}}, &error);",
                        name, argument.memory, argument.offset, argument.size));
      }
      value = "sizeof(cl_mem), &" + (is_whole ? fmt::format("memory{}", argument.memory) : name);
    }
    add(fmt::format("CHECK(clSetKernelArg(launched, {}, {}));", index, value));
  }

  void add_checks(std::size_t index) {
    if (std::ranges::count(wrong_.expected, index, &WitnessedValue::memory) == 0) return;
    const SavedMemory& memory = launch_.memory[index];
    calls_.add_blank_line();
    if (memory.image) {
      const auto region = region_of(*memory.image);
      add(fmt::format(
          "CHECK(clEnqueueReadImage(queue, memory{0}, CL_TRUE, (size_t[]){{0, 0, 0}}, {1}, 0, "
          "0, data{0}, 0, NULL, NULL));",
          index, c_sizes({region.begin(), region.end()})));
    } else {
      add(fmt::format(
          "CHECK(clEnqueueReadBuffer(queue, memory{0}, CL_TRUE, 0, {1}, data{0}, 0, NULL, NULL));",
          index, memory.size));
    }
    for (const WitnessedValue& value : wrong_.expected) {
      if (value.memory != index) continue;
      const std::string_view type = name_of(value.type);
      if (!contains(checked_types_, value.type)) definitions_ += check_function(value.type);
      add_new(checked_types_, value.type);
      // A half is held as its bits, which are in the order of its values.
      const double tolerance = value.type == Element::f16 ? 16 : value.tolerance;
      add(fmt::format("expect_{0}(\"data{1}\", data{1}, {2}, {3}, {4:.3g});", type, index,
                      value.offset / element_bytes(value.type), c_literal(value.type, value.bits),
                      tolerance));
    }
  }

  static std::string check_function(Element element) {
    const bool is_real = element >= Element::f32;
    const bool is_signed = is_signed_integer(element);
    const char* format = is_real ? "%.9g" : is_signed ? "%lld" : "%llu";
    const char* cast = is_real ? "" : is_signed ? "(long long)" : "(unsigned long long)";
    return fmt::format(
        R"(// Other drivers, and Oclgrind, give the expected value.
static void expect_{0}(const char *name, const void *data, size_t element, cl_{0} expected,
                       double tolerance) {{
  cl_{0} seen;
  memcpy(&seen, (const char *)data + element * sizeof seen, sizeof seen);
  const double distance = seen > expected ? (double)seen - expected : (double)expected - seen;
  if (seen == expected || (tolerance > 0 && distance <= tolerance){3}) {{
    return;
  }}
  WRONG(.place = as_text("%s, element %zu", name, element),
        .expected = as_text("{1}", {2}expected),
        .seen = as_text("{1}", {2}seen));
}}

)",
        name_of(element), format, cast,
        is_real ? " ||\n      (seen != seen && expected != expected)" : "");
  }

  const WrongLaunch& wrong_;
  const SavedLaunch& launch_;
  std::string definitions_;
  CodeWriter calls_;
  std::vector<Element> checked_types_;
};

}  // namespace

ReproCode launch_code(const WrongLaunch& wrong) {
  const std::uint64_t bytes = memory_bytes_of(wrong.request.launch);
  if (bytes > kMostDataInProgram) {
    throw UserError(
        fmt::format("the launch has {} of data, and a C program holds at most {}; send "
                    "the recording instead",
                    scaled_bytes(bytes), scaled_bytes(kMostDataInProgram)));
  }
  return LaunchWriter(wrong).code();
}

}  // namespace clprobe
