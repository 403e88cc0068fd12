#include "repro/trial_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "model/elements.h"
#include "model/text.h"
#include "repro/c_code.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestLiteral = 8;  // of whole numbers that have a formula
constexpr std::size_t kFewSpans = 3;  // stay with their object, so that like objects make a loop

static_assert(kChunkWords == 1048576, "write_pattern in frame.c.in writes as much at a time");

std::string c_type(Element element) {
  return element == Element::word ? "cl_uint" : fmt::format("cl_{}", name_of(element));
}

std::string c_flags(const Memory& memory, bool copied) {
  const std::array kAccess{"CL_MEM_READ_WRITE", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"};
  return std::string(kAccess.at(static_cast<std::size_t>(memory.access))) +
         (copied ? " | CL_MEM_COPY_HOST_PTR" : "");
}

CStatement filling(const Span& span) {
  return {fmt::format("fill_pattern(words + @, @, {:#x}, @);", span.seed),
          {span.offset, span.count, span.first}};
}

// Follows a call that leaves its status in `error`.
CStatement checked(CStatement call) { return call += CStatement{"CHECK(error);"}; }

// For a loop over the elements j of `words`. `expected` and `seen` are the formats of `values`.
std::string fail_if(std::string_view is_wrong, std::string_view expected, std::string_view seen,
                    std::string_view values) {
  return fmt::format(
      "if ({}) {{\nprintf(\"element %u: expected {}, got {}\\n\", j, {});\nfinish(1);\n}}",
      is_wrong, expected, seen, values);
}

class TrialWriter {
 public:
  TrialWriter(const Trial& trial, const Properties& device, const Failure& failure)
      : trial_(trial),
        failure_(failure),
        kernels_(trial.kernel_names()),
        has_1_2_(opencl_version(device) >= Version{1, 2}) {}

  ReproCode write() {
    const bool is_host_case =
        !trial_.steps.empty() && std::holds_alternative<HostCall>(trial_.steps.front());
    if (!trial_.program.empty()) write_build();
    if (!trial_.memory.empty()) write_declarations();
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_object(i, trial_.memory[i]);
    code_.add_blank_line();
    for (const std::string& name : kernels_) {
      code_.add(checked(
          {fmt::format("{}{} = clCreateKernel(program, {}, &error);",
                       is_host_case ? "" : "cl_kernel ", variable_of(name), c_string(name))}));
    }
    for (const Step& step : trial_.steps) std::visit(*this, step);
    code_.add_blank_line();
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_checks(i, trial_.memory[i]);
    return {definitions_, code_.text()};
  }

  void operator()(const HostCall& call) { code_.add({call.function + "();"}); }

  void operator()(const Launch& launch) {
    const std::string kernel = variable_of(launch.kernel);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
      write_argument(kernel, i, launch.arguments[i]);
    std::string global = c_sizes(launch.global);
    std::string local = c_sizes(launch.local);
    if (launch.fit != GroupFit::exact) {
      const std::string group = new_name("group");
      code_.add({fmt::format("const size_t {} = {}_to_fit({}, {});", group,
                             launch.fit == GroupFit::halve ? "halved" : "cut", launch.local.front(),
                             kernel)});
      local = "&" + group;
      if (launch.fit == GroupFit::one_group) global = local;
    }
    const std::string event = failure_.in_event ? new_name("launched") : "";
    if (failure_.in_event) code_.add({fmt::format("cl_event {};", event)});
    code_.add({fmt::format(
        "CHECK(clEnqueueNDRangeKernel(queue, {}, {}, {}, {}, {}, 0, NULL, {}));\n"
        "CHECK(clFinish(queue));",
        kernel, launch.global.size(),
        launch.offset == 0 ? "NULL" : fmt::format("(size_t[3]){{{:#x}}}", launch.offset), global,
        local, failure_.in_event ? "&" + event : "NULL")});
    if (!failure_.in_event) return;
    code_.add(checked({fmt::format(
        "clGetEventInfo({}, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof error, &error, NULL);",
        event)}));
  }

  void operator()(const Sweep& sweep) {
    const std::uint64_t window = trial_.memory.at(sweep.out).words();
    code_.add(
        {"for (cl_ulong next = 0; next < @; next += @) {\n"
         "// The last window ends at the last word.\n"
         "const cl_ulong first = next < @ ? next : @;\n"
         "const cl_uint halves[2] = {(cl_uint)first, (cl_uint)(first >> 32)};\n"
         "CHECK(clEnqueueWriteBuffer(queue, memory[@], CL_TRUE, 0, 8, halves, 0, NULL, NULL));",
         {sweep.words, window, sweep.words - window, sweep.words - window, sweep.start}});
    for (const Launch& launch : sweep.launches) (*this)(launch);
    code_.add(reading(sweep.out, 0, window));
    code_.add({fmt::format("expect_pattern(words, {}, {:#x}, first);\n}}", window, sweep.seed)});
  }

 private:
  std::string variable_of(const std::string& kernel) const {
    return kernels_.size() == 1
               ? "kernel"
               : fmt::format("kernel{}", std::find(kernels_.begin(), kernels_.end(), kernel) -
                                             kernels_.begin());
  }

  // "group", and then "group2".
  std::string new_name(const std::string& stem) {
    const int uses = ++uses_of_stem_[stem];
    return uses == 1 ? stem : stem + std::to_string(uses);
  }

  // Declares an array of the span's values, and returns its name.
  std::string array_of(const Span& span, const std::string& stem) {
    std::vector<std::string> values;
    for (const std::uint64_t bits : unpack_elements(span.element, span.words))
      values.push_back(c_literal(span.element, bits));
    std::string name = new_name(stem);
    code_.add({fmt::format("{} {}[] = {{{}}};", c_type(span.element), name, join(values, ", "))});
    return name;
  }

  void write_build() {
    const Program& program = trial_.program;
    definitions_ += c_string_constant("source", program.source);
    if (!program.options.empty())
      definitions_ += c_string_constant("build_options", program.options);
    const std::string build = fmt::format("clBuildProgram(program, 1, &device, {}, NULL, NULL)",
                                          program.options.empty() ? "\"\"" : "build_options");
    code_.add(checked(
        {"const char *sources[] = {source};\n"
         "cl_program program = clCreateProgramWithSource(context, 1, sources, NULL, &error);"}));
    const bool was_refused = failure_.call == "clBuildProgram" && !failure_.died();
    code_.add(was_refused ? checked({"error = " + build + ";\nprint_build_log(program);"})
                          : CStatement{"CHECK(" + build + ");"});
    code_.add_blank_line();
  }

  void write_declarations() {
    std::uint64_t words = 0;
    for (const Memory& object : trial_.memory) {
      if (object.kind != MemoryKind::image_buffer)
        words = std::max(words, object.is_large_buffer() ? kChunkWords : object.words() + 1);
    }
    for (const Step& step : trial_.steps) {
      const auto* launch = std::get_if<Launch>(&step);
      if (launch == nullptr) continue;
      for (const Argument& argument : launch->arguments)
        words = std::max(words, argument.value.count);
    }
    code_.add(
        {"// The host's side of every transfer.\n"
         "cl_uint *words = calloc(@, sizeof(cl_uint));\n"
         "cl_mem memory[@];",
         {words, trial_.memory.size()}});
    // The frame leaves out those that are not used.
    definitions_ +=
        "static const cl_image_format rgba_bytes = {CL_RGBA, CL_UNSIGNED_INT8};\n\n"
        "static cl_image_desc image_shape;\n\n"
        "static cl_sampler last_sampler;\n\n";
  }

  // Whole numbers that have a formula are not listed. Empty if these have none.
  std::string formula_of(const Span& span) {
    const std::vector<std::uint64_t> values = unpack_elements(span.element, span.words);
    const bool rises = std::adjacent_find(values.begin(), values.end(), [&](auto a, auto b) {
                         return b - a != values[1] - values[0] || b < a;
                       }) == values.end();
    if (values.size() <= kLongestLiteral || !rises) return "";
    if (values[0] == values[1]) return c_literal(span.element, values[0]);
    return is_floating(span.element) ? "" : code_.column(values, "j");
  }

  // Adds to `before` what puts an object's contents on the host, and returns the pointer to them.
  std::string host_pointer(const Memory& object, std::vector<CStatement>& before) {
    const std::uint64_t bytes = object.is_image() ? object.words() * kWordBytes : object.bytes;
    if (object.contents.empty()) {
      before.push_back({fmt::format("memset(words, {:#x}, @);", object.background), {bytes}});
      return "words";
    }
    const Span& first = object.contents.front();
    if (first.element == Element::position) {
      const std::vector<std::uint64_t> positions = unpack_elements(first.element, first.words);
      before.push_back(
          {fmt::format("for (cl_ulong j = 0; j < {}; j++) {{\n"
                       "const cl_ulong position = {};\n"
                       "words[2 * j] = (cl_uint)position;\n"
                       "words[2 * j + 1] = (cl_uint)(position >> 32);\n}}",
                       positions.size(), code_.column(positions, "j"))});
    } else if (!first.words.empty()) {
      const std::string formula = formula_of(first);
      if (formula.empty()) return array_of(first, "input");
      before.push_back(
          {fmt::format("for (cl_ulong j = 0; j < {}; j++) {{\n(({} *)words)[j] = {};\n}}",
                       bytes / element_bytes(first.element), c_type(first.element), formula)});
    } else {
      if (first.count * kWordBytes != bytes) before.push_back({"memset(words, 0, @);", {bytes}});
      for (const Span& span : object.contents) before.push_back(filling(span));
    }
    return "words";
  }

  CStatement image_creation(std::size_t index, const Memory& image, const std::string& host) const {
    const std::string flags = c_flags(image, host != "NULL");
    if (!has_1_2_) {
      const bool is_3d = image.kind == MemoryKind::image3d;
      return {fmt::format(
                  "memory[@] = clCreateImage{}(context, {}, &rgba_bytes, {}, {}, {}0, {}, &error);",
                  is_3d ? "3D" : "2D", flags, image.width, image.height,
                  is_3d ? fmt::format("{}, 0, ", image.depth) : "", host),
              {index}};
    }
    const std::array kTypes{"", "1D_BUFFER", "2D", "2D_ARRAY", "3D"};
    const bool has_buffer = image.kind == MemoryKind::image_buffer;
    return {fmt::format(
                "image_shape = (cl_image_desc){{.image_type = CL_MEM_OBJECT_IMAGE{}, "
                ".image_width = {}, .image_height = {}, .image_depth = {}, "
                ".image_array_size = {}{}}};\n"
                "memory[@] = clCreateImage(context, {}, &rgba_bytes, &image_shape, {}, &error);",
                kTypes.at(static_cast<std::size_t>(image.kind)), image.width, image.height,
                image.kind == MemoryKind::image3d ? image.depth : 1,
                image.kind == MemoryKind::image_array ? image.depth : 1,
                has_buffer ? fmt::format(", .buffer = memory[{}]", image.parent) : "", flags, host),
            {index}};
  }

  void write_object(std::size_t index, const Memory& object) {
    std::vector<CStatement> statements;
    const bool copied = object.is_image() ? !object.contents.empty() : !object.is_large_buffer();
    const std::string host = copied ? host_pointer(object, statements) : "NULL";
    statements.push_back(checked(
        object.is_image()
            ? image_creation(index, object, host)
            : CStatement{fmt::format("memory[@] = clCreateBuffer(context, {}, @, {}, &error);",
                                     c_flags(object, copied), host),
                         {index, object.bytes}}));
    for (const Span& span : object.contents) {
      if (!copied)
        statements.push_back({fmt::format("write_pattern(memory[@], @, @, {:#x}, @);", span.seed),
                              {index, span.offset, span.count, span.first}});
    }
    CStatement together;
    for (const CStatement& statement : statements) together += statement;
    if (object.contents.size() <= kFewSpans) statements = {together};
    for (CStatement& statement : statements) code_.add(std::move(statement));
  }

  void write_argument(const std::string& kernel, std::size_t index, const Argument& argument) {
    const auto set = [&](const std::string& size_and_value,
                         std::vector<std::uint64_t> numbers = {}) {
      numbers.insert(numbers.begin(), index);
      return CStatement{fmt::format("CHECK(clSetKernelArg({}, @, {}));", kernel, size_and_value),
                        numbers};
    };
    const Span& value = argument.value;
    if (argument.kind == ArgumentKind::memory)
      return code_.add(set("sizeof(cl_mem), &memory[@]", {argument.number}));
    if (argument.kind == ArgumentKind::local) return code_.add(set("@, NULL", {argument.number}));
    if (argument.kind == ArgumentKind::sampler) {
      const std::array kModes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT"};
      CStatement made =
          checked({fmt::format("last_sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_{}, "
                               "CL_FILTER_NEAREST, &error);",
                               kModes.at(argument.number & 3U))});
      return code_.add(made += set("sizeof(cl_sampler), &last_sampler"));
    }
    if (value.words.empty()) code_.add(filling(value));
    const std::string pointer = value.words.empty() ? "words"
                                : value.element == Element::word
                                    ? fmt::format("&(cl_uint){{{}}}", value.words.front())
                                    : array_of(value, "value");
    code_.add(set(fmt::format("{}, {}", value.count * kWordBytes, pointer)));
  }

  CStatement reading(std::size_t index, std::uint64_t offset, std::uint64_t count) const {
    const Memory& object = trial_.memory.at(index);
    if (!object.is_image()) {
      return {"CHECK(clEnqueueReadBuffer(queue, memory[@], CL_TRUE, @, @, words, 0, NULL, NULL));",
              {index, offset * kWordBytes, count * kWordBytes}};
    }
    return {fmt::format("CHECK(clEnqueueReadImage(queue, memory[@], CL_TRUE, (size_t[3]){{0}}, {}, "
                        "0, 0, words, 0, NULL, NULL));",
                        c_sizes({object.width, object.height, object.depth})),
            {index}};
  }

  // Element j of the span.
  std::string element_of(const Span& span, const std::string& stem) {
    const std::string formula = formula_of(span);
    return formula.empty() ? array_of(span, stem) + "[j]" : formula;
  }

  // Floats without a range are compared by their bits, so that the sign of a zero counts.
  std::string element_check(const Span& span) {
    const std::string type = c_type(span.element);
    const std::string real = span.element == Element::f32 ? "%.9g" : "%.17g";
    if (!span.highest.empty()) {
      Span highest = span;
      highest.words = span.highest;
      const std::string low = element_of(span, "lowest");
      return fmt::format("const {0} low = {1};\nconst {0} high = {2};\n", type, low,
                         element_of(highest, "highest")) +
             fail_if("!is_within(seen, low, high)", real + " to " + real, real, "low, high, seen");
    }
    const std::string head =
        fmt::format("const {} expected = {};\n", type, element_of(span, "results"));
    if (is_floating(span.element) && span.element != Element::f16)
      return head +
             fail_if("memcmp(&seen, &expected, sizeof seen) != 0", real, real, "expected, seen");
    const bool is_signed = name_of(span.element).front() != 'u' && span.element != Element::f16;
    const std::string_view whole = is_signed ? "%lld" : "%llu";
    return head + fail_if("seen != expected", whole, whole,
                          fmt::format("({0}long long)expected, ({0}long long)seen",
                                      is_signed ? "" : "unsigned "));
  }

  // `offset` is where the span lies in `words`.
  CStatement span_check(const Span& span, std::uint64_t offset) {
    if (span.words.empty()) {
      return {fmt::format("expect_pattern(words + @, @, {:#x}, @);", span.seed),
              {offset, span.count, span.first}};
    }
    return {fmt::format(
        "for (unsigned j = 0; j < {0}; j++) {{\nconst {1} seen = (({1} *)words)[j];\n{2}\n}}",
        span.count * kWordBytes / element_bytes(span.element), c_type(span.element),
        element_check(span))};
  }

  void write_checks(std::size_t index, const Memory& object) {
    CStatement whole = reading(index, 0, object.words());
    if (object.observe)
      code_.add(whole += CStatement{R"(printf("The kernel saw %u\n", words[0]);)"});
    if (!object.is_large_buffer() && object.expected.size() > 1) code_.add(whole);
    for (const Span& span : object.expected) {
      CStatement check = object.is_large_buffer()      ? reading(index, span.offset, span.count)
                         : object.expected.size() == 1 ? whole
                                                       : CStatement();
      code_.add(check += span_check(span, object.is_large_buffer() ? 0 : span.offset));
    }
  }

  const Trial& trial_;
  const Failure& failure_;
  std::vector<std::string> kernels_;
  bool has_1_2_;
  CodeWriter code_;
  std::string definitions_;
  std::map<std::string, int> uses_of_stem_;
};

}  // namespace

ReproCode trial_code(const Trial& trial, const Properties& device, const Failure& failure) {
  return TrialWriter(trial, device, failure).write();
}

}  // namespace clprobe
