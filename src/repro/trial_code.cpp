#include "repro/trial_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/elements.h"
#include "model/text.h"
#include "repro/c_code.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestLiteral = 8;  // of whole numbers that have a formula
constexpr std::size_t kFewSpans = 3;  // stay with their object, so that like objects make a loop

constexpr const char* kWritePattern =
    R"(static void write_pattern(cl_uint *words, cl_mem buffer, cl_ulong offset, cl_uint seed, cl_ulong at, cl_ulong count) {
  for (cl_ulong done = 0, n; (n = count - done < 1048576 ? count - done : 1048576) > 0; done += n) {
    for (cl_ulong j = 0; j < n; j++) words[j] = pattern(seed, at + done + j);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 4 * (offset + done), 4 * n, words, 0, NULL, NULL));
    if (n == 1048576) CHECK(clFinish(queue));
  }
}
)";
static_assert(kChunkWords == 1048576);

std::string c_type(Element element) {
  return element == Element::word ? "cl_uint" : fmt::format("cl_{}", name_of(element));
}

std::string c_literal(Element element, std::uint64_t bits) {
  if (element == Element::f16 || (element == Element::u64 && bits >> 63U != 0))
    return fmt::format("{:#x}", bits);
  std::string text = element_text(element, bits);
  if (text == "-9223372036854775808") return "CL_LONG_MIN";
  if (!is_floating(element)) return text;
  if (text.ends_with("inf") || text.ends_with("nan"))
    return replace_all(replace_all(text, "inf", "CL_INFINITY"), "nan", "CL_NAN");
  const bool is_whole = text.find_first_of(".e") == std::string::npos;
  if (is_whole && text != "-0" && text.size() < 8) return text;
  return text + (is_whole ? ".0" : "") + (element == Element::f32 ? "f" : "");
}

// "{1, 2, 3}"
std::string c_values(const Span& span) {
  std::vector<std::string> values;
  for (const std::uint64_t bits : unpack_elements(span.element, span.words))
    values.push_back(c_literal(span.element, bits));
  return "{" + join(values, ", ") + "}";
}

std::string c_sizes(const std::vector<std::uint64_t>& sizes) {
  std::vector<std::string> items;
  items.reserve(sizes.size());
  for (const std::uint64_t size : sizes) items.push_back(std::to_string(size));
  return sizes.empty() ? "NULL" : "(size_t[]){" + join(items, ", ") + "}";
}

std::string c_flags(const Memory& memory, bool copied) {
  const std::array kAccess{"CL_MEM_READ_WRITE", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"};
  return std::string(kAccess.at(static_cast<std::size_t>(memory.access))) +
         (copied ? " | CL_MEM_COPY_HOST_PTR" : "");
}

Statement filling(const Span& span) {
  if (span.count == 1)
    return {fmt::format("words[@] = pattern({:#x}, @);", span.seed), {span.offset, span.first}};
  return {fmt::format("for (cl_ulong j = 0; j < @; j++) words[@ + j] = pattern({:#x}, @ + j);",
                      span.seed),
          {span.count, span.offset, span.first}};
}

// `at` is the position of the first word, which lies at `offset` in `words`.
Statement pattern_check(const Span& span, std::uint64_t offset, std::string_view at = "@") {
  Statement check{
      fmt::format("for (cl_uint j = 0, good; good = pattern({:#x}, {} + j), j < @; j++)\n"
                  "  if (words[@ + j] != good) FAIL(\"word %u: expected %#x, got %#x\\n\", j, "
                  "good, words[@ + j]);",
                  span.seed, at),
      {span.first, span.count, offset, offset}};
  if (at != "@") check.numbers.erase(check.numbers.begin());
  return check;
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
    write_declarations();
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_object(i, trial_.memory[i]);
    for (const std::string& name : kernels_) {
      code_.add({fmt::format("{}{} = clCreateKernel(program, {}, &error){} CHECK(error);",
                             is_host_case ? "" : "cl_kernel ", variable_of(name), c_string(name),
                             is_host_case ? "," : ";")});
    }
    for (const Step& step : trial_.steps) std::visit(*this, step);
    for (std::size_t i = 0; i < trial_.memory.size(); ++i) write_checks(i, trial_.memory[i]);
    std::string calls = code_.text();
    return {(calls.find("write_pattern(") != std::string::npos ? kWritePattern : "") +
                source_definition(),
            calls};
  }

  void operator()(const HostCall& call) { code_.add({call.function + "();"}); }

  void operator()(const Launch& launch) {
    const std::string kernel = variable_of(launch.kernel);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
      write_argument(kernel, i, launch.arguments[i]);
    std::string global = c_sizes(launch.global);
    std::string local = c_sizes(launch.local);
    if (launch.fit != GroupFit::exact) {
      const std::string ask = fmt::format(
          "clGetKernelWorkGroupInfo({}, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, "
          "NULL);",
          kernel);
      code_.add({indent_ + ask});
      code_.add_beside({indent_ + (launch.fit == GroupFit::halve
                                       ? "for (group = @; group > most && most > 0;) group /= 2;"
                                       : "group = most > 0 && most < @ ? most : @;"),
                        std::vector(launch.fit == GroupFit::halve ? 1 : 2, launch.local.front())});
      local = "&group";
      if (launch.fit == GroupFit::one_group) global = local;
    }
    const bool in_event = failure_.in_event;
    code_.add({fmt::format(
        "{}CHECK(clEnqueueNDRangeKernel(queue, {}, {}, {}, {}, {}, 0, NULL, {})), "
        "CHECK(clFinish(queue));",
        indent_, kernel, launch.global.size(),
        launch.offset == 0 ? "NULL" : fmt::format("(size_t[3]){{{:#x}}}", launch.offset), global,
        local, in_event ? "&event" : "NULL")});
    if (in_event)
      code_.add({indent_ + "clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof error, "
                           "&error, NULL), CHECK(error);"});
  }

  void operator()(const Sweep& sweep) {
    const std::uint64_t window = trial_.memory.at(sweep.out).words();
    code_.add({"for (cl_ulong next = 0, at; at = next < @ ? next : @, next < @; next += @) {",
               {sweep.words - window, sweep.words - window, sweep.words, window}});
    indent_ = "  ";
    code_.add(
        {"  CHECK(clEnqueueWriteBuffer(queue, m[@], CL_TRUE, 0, 8, (cl_uint[]){at, at >> 32}, 0, "
         "NULL, NULL));",
         {sweep.start}});
    for (const Launch& launch : sweep.launches) (*this)(launch);
    Statement check = reading(sweep.out, 0, window);
    check += pattern_check({.count = window, .seed = sweep.seed}, 0, "at");
    code_.add({"  " + replace_all(check.text, "\n", "\n  ") + "\n}", check.numbers});
    indent_.clear();
  }

 private:
  std::string variable_of(const std::string& kernel) const {
    return kernels_.size() == 1
               ? "kernel"
               : fmt::format("kernel{}", std::find(kernels_.begin(), kernels_.end(), kernel) -
                                             kernels_.begin());
  }

  std::string source_definition() const {
    const std::vector<std::string> lines = split(trial_.program.source, "\n");
    if (lines.empty()) return "";
    std::string text = "static const char *source =";
    for (const std::string& line : lines)
      text += (lines.size() > 1 ? "\n    " : " ") + c_string(line + "\n");
    return text + ";\n";
  }

  void write_build() {
    const std::string build = fmt::format("clBuildProgram(program, 1, &device, {}, NULL, NULL)",
                                          c_string(trial_.program.options));
    code_.add(
        {"cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);"});
    if (failure_.call != "clBuildProgram" || failure_.died())
      return code_.add({"CHECK(error), CHECK(" + build + ");"});
    code_.add({"static char build_log[1 << 20];\nCHECK(error), error = " + build +
               ";\n"
               "clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 1 << 20, build_log, "
               "NULL), puts(build_log), CHECK(error);"});
  }

  // `words` is the host's side of every transfer.
  void write_declarations() {
    if (trial_.memory.empty()) return;
    std::uint64_t words = 0;
    bool has_image = false;
    for (const Memory& object : trial_.memory) {
      if (object.kind != MemoryKind::image_buffer)
        words = std::max(words, object.is_large_buffer() ? kChunkWords : object.words() + 1);
      has_image = has_image || object.is_image();
    }
    bool gives_way = false;
    bool has_sampler = false;
    for (const Step& step : trial_.steps) {
      const auto* launch = std::get_if<Launch>(&step);
      if (launch == nullptr) continue;
      gives_way = gives_way || launch->fit != GroupFit::exact;
      for (const Argument& argument : launch->arguments) {
        words = std::max(words, argument.value.count);
        has_sampler = has_sampler || argument.kind == ArgumentKind::sampler;
      }
    }
    code_.add({fmt::format("cl_uint *words = calloc(@, 4); cl_mem m[@];{}{}{}{}",
                           gives_way ? " size_t group, most = 0;" : "",
                           has_sampler ? " cl_sampler sampler;" : "",
                           failure_.in_event ? " cl_event event;" : "",
                           has_image ? " cl_image_format rgba = {CL_RGBA, CL_UNSIGNED_INT8};" : ""),
               {words, trial_.memory.size()}});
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
  std::string host_pointer(const Memory& object, std::vector<Statement>& before) {
    const std::uint64_t bytes = object.is_image() ? object.words() * kWordBytes : object.bytes;
    const std::string clear = fmt::format("memset(words, {:#x}, {})", object.background, bytes);
    if (object.contents.empty()) return replace_all(clear, "0x0,", "0,");
    const Span& first = object.contents.front();
    if (first.element == Element::position) {
      const std::vector<std::uint64_t> positions = unpack_elements(first.element, first.words);
      before.push_back(
          {fmt::format("for (cl_ulong j = 0; j < {0}; j++) words[2 * j] = {1}, words[2 * j + 1] = "
                       "(cl_ulong)({1}) >> 32;",
                       positions.size(), code_.column(positions, "j"))});
    } else if (!first.words.empty()) {
      const std::string formula = formula_of(first);
      if (formula.empty()) return fmt::format("({}[]){}", c_type(first.element), c_values(first));
      before.push_back(
          {fmt::format("for (cl_ulong j = 0; j < {}; j++) (({} *)words)[j] = {};",
                       bytes / element_bytes(first.element), c_type(first.element), formula)});
    } else {
      if (first.count * kWordBytes != bytes) before.push_back({"memset(words, 0, @);", {bytes}});
      for (const Span& span : object.contents) before.push_back(filling(span));
    }
    return "words";
  }

  Statement image_creation(std::size_t index, const Memory& image, const std::string& host) const {
    const std::string flags = c_flags(image, host != "NULL");
    if (!has_1_2_) {
      const bool is_3d = image.kind == MemoryKind::image3d;
      return {
          fmt::format(
              "m[@] = clCreateImage{}(context, {}, &rgba, {}, {}, {}0, {}, &error), CHECK(error);",
              is_3d ? "3D" : "2D", flags, image.width, image.height,
              is_3d ? fmt::format("{}, 0, ", image.depth) : "", host),
          {index}};
    }
    const std::array kTypes{"", "1D_BUFFER", "2D", "2D_ARRAY", "3D"};
    return {fmt::format("m[@] = clCreateImage(context, {}, &rgba,\n    "
                        "&(cl_image_desc){{CL_MEM_OBJECT_IMAGE{}, {}, {}, {}, {}, .buffer = {}}}, "
                        "{}, &error), CHECK(error);",
                        flags, kTypes.at(static_cast<std::size_t>(image.kind)), image.width,
                        image.height, image.kind == MemoryKind::image3d ? image.depth : 1,
                        image.kind == MemoryKind::image_array ? image.depth : 1,
                        image.kind == MemoryKind::image_buffer ? fmt::format("m[{}]", image.parent)
                                                               : "NULL",
                        host),
            {index}};
  }

  void write_object(std::size_t index, const Memory& object) {
    std::vector<Statement> statements;
    const bool copied = object.is_image() ? !object.contents.empty() : !object.is_large_buffer();
    const std::string host = copied ? host_pointer(object, statements) : "NULL";
    statements.push_back(
        object.is_image()
            ? image_creation(index, object, host)
            : Statement{
                  fmt::format("m[@] = clCreateBuffer(context, {}, @, {}, &error), CHECK(error);",
                              c_flags(object, copied), host),
                  {index, object.bytes}});
    for (const Span& span : object.contents) {
      if (!copied)
        statements.push_back({fmt::format("write_pattern(words, m[@], @, {:#x}, @, @);", span.seed),
                              {index, span.offset, span.first, span.count}});
    }
    Statement together;
    for (const Statement& statement : statements) together += statement;
    if (object.contents.size() <= kFewSpans) statements = {together};
    for (Statement& statement : statements) code_.add(std::move(statement));
  }

  void write_argument(const std::string& kernel, std::size_t index, const Argument& argument) {
    const auto set = [&](const std::string& size_and_value,
                         std::vector<std::uint64_t> numbers = {}) {
      numbers.insert(numbers.begin(), index);
      return Statement{
          fmt::format("{}CHECK(clSetKernelArg({}, @, {}));", indent_, kernel, size_and_value),
          numbers};
    };
    const Span& value = argument.value;
    if (argument.kind == ArgumentKind::memory)
      return code_.add_beside(set("sizeof *m, &m[@]", {argument.number}));
    if (argument.kind == ArgumentKind::local)
      return code_.add_beside(set("@, NULL", {argument.number}));
    if (argument.kind == ArgumentKind::sampler) {
      const std::array kModes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT"};
      Statement made{
          fmt::format("sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_{}, "
                      "CL_FILTER_NEAREST, &error), CHECK(error);",
                      kModes.at(argument.number & 3U))};
      return code_.add(made += set("sizeof sampler, &sampler"));
    }
    if (value.words.empty()) code_.add(filling(value));
    const std::string pointer =
        value.words.empty() ? "words"
        : value.element == Element::word
            ? fmt::format("&(cl_uint){{{}}}", value.words.front())
            : fmt::format("({}[]){}", c_type(value.element), c_values(value));
    code_.add_beside(set(fmt::format("{}, {}", value.count * kWordBytes, pointer)));
  }

  Statement reading(std::size_t index, std::uint64_t offset, std::uint64_t count) const {
    const Memory& object = trial_.memory.at(index);
    if (!object.is_image()) {
      return offset == 0 && !object.is_large_buffer()
          ? Statement{"CHECK(clEnqueueReadBuffer(queue, m[@], CL_TRUE, 0, @, words, 0, NULL, NULL));", {index, count * kWordBytes}}
          : Statement{"CHECK(clEnqueueReadBuffer(queue, m[@], CL_TRUE, 4 * (cl_ulong)(@), @, words, 0, NULL, NULL));", {index, offset, count * kWordBytes}};
    }
    return {fmt::format("CHECK(clEnqueueReadImage(queue, m[@], CL_TRUE, (size_t[3]){{0}}, {}, 0, "
                        "0, words, 0, NULL, NULL));",
                        c_sizes({object.width, object.height, object.depth})),
            {index}};
  }

  // Element j of the span.
  std::string element_of(const Span& span) {
    const std::string formula = formula_of(span);
    return formula.empty() ? fmt::format("({}[]){}[j]", c_type(span.element), c_values(span))
                           : formula;
  }

  Statement range_check(const Span& span) {
    Span highest = span;
    highest.words = span.highest;
    return {fmt::format(
        "for (unsigned j = 0; j < {0}; j++) {{\n  {1} low = {2}, high = {3}, got = (({1} "
        "*)words)[j];\n"
        "  int exact = !memcmp(&low, &high, sizeof got); /* then the sign of a zero counts */\n"
        "  if (low != low ? got == got : exact ? memcmp(&low, &got, sizeof got) != 0 : !(got >= "
        "low && got <= high))\n"
        "    FAIL(\"element %u: expected {4} to {4}, got {4}\\n\", j, low, high, got);\n}}",
        span.count * kWordBytes / element_bytes(span.element), c_type(span.element),
        element_of(span), element_of(highest), span.element == Element::f32 ? "%.9g" : "%.17g")};
  }

  // Floats are compared by their bits, so that the sign of a zero counts.
  Statement literal_check(const Span& span) {
    if (!span.highest.empty()) return range_check(span);
    const std::string type = c_type(span.element);
    const std::size_t count = span.count * kWordBytes / element_bytes(span.element);
    const std::string got = fmt::format("(({} *)words)[j]", type);
    const bool as_float = is_floating(span.element) && span.element != Element::f16;
    const bool is_signed = name_of(span.element).front() != 'u' && span.element != Element::f16;
    const std::string format = as_float    ? (span.element == Element::f32 ? "%.9g" : "%.17g")
                               : is_signed ? "%lld"
                                           : "%llu";
    const std::string cast = as_float ? "" : is_signed ? " + 0ll" : " + 0ull";
    return {fmt::format(
        "for (unsigned j = 0; j < {0}; j++) {{\n  {1} good = {2}, got = {3};\n"
        "  if ({4}) FAIL(\"element %u: expected {5}, got {5}\\n\", j, good{6}, got{6});\n}}",
        count, type, element_of(span), got,
        as_float ? "memcmp(&good, &got, sizeof got)" : "got != good", format, cast)};
  }

  void write_checks(std::size_t index, const Memory& object) {
    Statement whole = reading(index, 0, object.words());
    if (object.observe)
      code_.add(whole += Statement{R"(printf("The kernel saw %u\n", words[0]);)"});
    if (!object.is_large_buffer() && object.expected.size() > 1) code_.add(whole);
    for (const Span& span : object.expected) {
      Statement check = object.is_large_buffer()      ? reading(index, span.offset, span.count)
                        : object.expected.size() == 1 ? whole
                                                      : Statement();
      check += span.words.empty() ? pattern_check(span, object.is_large_buffer() ? 0 : span.offset)
                                  : literal_check(span);
      code_.add(check);
    }
  }

  const Trial& trial_;
  const Failure& failure_;
  std::vector<std::string> kernels_;
  bool has_1_2_;
  CodeWriter code_;
  std::string indent_;
};

}  // namespace

ReproCode trial_code(const Trial& trial, const Properties& device, const Failure& failure) {
  return TrialWriter(trial, device, failure).write();
}

}  // namespace clprobe
