#include "cases/case_trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "cases/builtin_case.h"
#include "cases/conditions.h"
#include "cases/values.h"
#include "clprobe/errors.h"
#include "kit.h"
#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

Argument add_input_values(Trial& trial, const Values& values) {
  Memory object = values.shape;
  if (object.is_image()) object.access = Access::read_only;
  if (object.kind == MemoryKind::image_buffer) {
    object.parent = add_input(trial, values.data).number;
  } else {
    object.contents = {values.data};
  }
  return add_memory(trial, object);
}

Values expected_values(std::string_view text, const HeaderLine& line, std::uint32_t seed,
                       std::uint8_t padding) {
  Values values = read_values(text, line, seed, padding);
  if (!values.given) line.refuse("the expected values are missing");
  if (values.shape.kind == MemoryKind::image_buffer)
    line.refuse("a buffer image can only be an input");
  if (values.type.width == 3)
    line.refuse("the fourth lane of a 3-vector is undefined; have the kernel store scalars");
  if (contains_ignoring_case(text, "nan"))
    line.refuse("results are compared bit for bit, and a NaN has many forms; store isnan() of it");
  return values;
}

// Lets each expected float or double be off by a share of itself.
template <class Number, class Bits>
void widen(Span& span, const HeaderLine& line) {
  const std::optional<std::uint64_t> parsed = parse_element(span.element, line.text);
  const auto share = std::bit_cast<Number>(static_cast<Bits>(parsed.value_or(0)));
  if (!(share > 0 && share < 1)) line.refuse("it takes a share between 0 and 1, such as 1e-5");
  std::vector<std::uint64_t> lowest;
  std::vector<std::uint64_t> highest;
  for (const std::uint64_t bits : unpack_elements(span.element, span.words)) {
    const auto value = std::bit_cast<Number>(static_cast<Bits>(bits));
    const Number error = std::isinf(value) ? 0 : std::fabs(value) * share;
    lowest.push_back(std::bit_cast<Bits>(value == 0 ? -Number{0} : value - error));
    highest.push_back(std::bit_cast<Bits>(value + error));
  }
  span.words = pack_elements(span.element, lowest, 0);
  span.highest = pack_elements(span.element, highest, 0);
}

class TrialMaker {
 public:
  TrialMaker(const Case& each, const Properties& device, std::uint32_t seed)
      : case_(each), device_(device), seed_(seed) {}

  Trial make() {
    const std::string source = case_.shared_source + case_.own_source;
    if (!source.empty()) trial_.program = {source, text_of("options")};
    if (!case_.function.empty()) {
      trial_.steps = {
          HostCall{case_.file, case_.function, case_.kernel, seed_, number_of("memory")}};
    } else if (text_of("global") != "none") {
      Launch launch{.kernel = case_.kernel, .offset = number_of("offset")};
      for (const HeaderLine& line : case_.arguments)
        launch.arguments.push_back(argument(line, launch.arguments.size()));
      shape(launch);
      trial_.steps = {launch};
      if (const HeaderLine* line = case_.setting("warm-up")) warm_up(*line, launch);
    }
    return trial_;
  }

 private:
  // The same launch comes first, with a first argument that makes it harmless.
  void warm_up(const HeaderLine& line, Launch launch) {
    if (launch.arguments.empty() || launch.arguments.front().kind != ArgumentKind::value)
      line.refuse("it replaces the first argument, which must be a 'value:'");
    std::get<Launch>(trial_.steps.front()).arguments.front().value =
        read_values(line.text, line, seed_).data;
    launch.warmed_up = true;
    trial_.steps.emplace_back(std::move(launch));
  }

  std::string text_of(std::string_view key) const {
    const HeaderLine* line = case_.setting(key);
    return line != nullptr ? filled_in(*line, device_) : "";
  }

  std::uint64_t number_of(std::string_view key) const {
    if (case_.setting(key) == nullptr) return 0;
    const std::optional<std::uint64_t> number = parse_number(text_of(key));
    if (!number)
      case_.setting(key)->refuse(fmt::format("'{}' is not a whole number", text_of(key)));
    return *number;
  }

  Argument argument(const HeaderLine& line, std::size_t index) {
    const std::string text = filled_in(line, device_);
    if (line.key == "out" || line.key == "inout") return output(line, text, index);
    const Values values = read_values(text, line, seed_);
    if (line.key == "local-memory") return local_argument(values.shape.bytes);
    if (line.key == "observe")
      return add_memory(trial_, {.bytes = values.shape.bytes, .observe = true});
    if (!values.given) line.refuse("the values are missing");
    if (line.key == "in") return add_input_values(trial_, values);
    const std::uint64_t bytes = element_bytes(values.type.element) * values.type.width;
    if (values.shape.is_image() ||
        bytes * values.items < kWordBytes - (values.type.width == 3 ? 1 : 0))
      line.refuse("a value has at least 4 bytes; pass anything else with 'in:'");
    return {.value = values.data};
  }

  // "TYPE VALUES", or for `inout` "TYPE BEFORE -> AFTER".
  Argument output(const HeaderLine& line, const std::string& text, std::size_t index) {
    const std::size_t arrow = text.find("->");
    if ((line.key == "inout") != (arrow != std::string::npos))
      line.refuse("write 'out: uint 5', or 'inout: uint 0 -> 5' for what the kernel also reads");
    const bool is_read = arrow != std::string::npos;
    const std::string after = is_read ? split(text).front() + " " + text.substr(arrow + 2) : text;
    Values values = expected_values(after, line, seed_, kUnwritten);
    Memory object = values.shape;
    object.background = kUnwritten;
    if (is_read) {
      object.contents = {read_values(text.substr(0, arrow), line, seed_, kUnwritten).data};
      if (object.contents[0].count != values.data.count)
        line.refuse("there are not as many values before the arrow as after it");
    }
    if (!is_read && values.data.words == std::vector(values.data.count, kUnwritten * 0x01010101U))
      line.refuse("an output starts as 0xaa bytes, so expecting only those would prove nothing");
    if (object.is_image()) object.access = Access::write_only;
    if (index < case_.parameters.size()) values.data.label = case_.parameters[index];
    if (!case_.expression.empty()) {
      values.data.label = case_.from_user ? "result" : case_.expression;
      if (names_.empty()) values.data.subjects = {""};
    }
    // The names run on from one output to the next.
    for (std::uint64_t i = 0; i < values.items * values.type.width && named_ < names_.size(); ++i)
      values.data.names.push_back(names_[named_++]);
    const HeaderLine* within = case_.setting("within");
    if (within != nullptr && values.type.element == Element::f32)
      widen<float, std::uint32_t>(values.data, *within);
    if (within != nullptr && values.type.element == Element::f64)
      widen<double, std::uint64_t>(values.data, *within);
    object.expected = {values.data};
    if (items_ == 0) items_ = values.items;
    return add_memory(trial_, object);
  }

  std::vector<std::uint64_t> sizes(std::string_view key, std::string_view text) const {
    constexpr std::uint64_t kMostItems = 16 * kMiB;
    std::vector<std::uint64_t> sizes;
    std::uint64_t items = 1;
    for (const std::string& word : split(text, " \t,")) {
      sizes.push_back(parse_number(word).value_or(0));
      if (sizes.back() == 0 || sizes.back() > kMostItems / items || sizes.size() > 3)
        case_.setting(key)->refuse(
            fmt::format("'{}' is not one to three sizes, of at most {} work-items in all", text,
                        grouped(kMostItems)));
      items *= sizes.back();
    }
    return sizes;
  }

  void shape(Launch& launch) const {
    const std::string global = text_of("global");
    const std::string local = text_of("local");
    const bool gives_way = local.starts_with("up to ");
    launch.local = sizes("local", local.substr(gives_way ? 6 : 0));
    if (global == "one group") {
      if (launch.local.empty())
        case_.setting("global")->refuse("'one group' needs a 'local:' line");
      launch.global = launch.local;
    } else {
      launch.global = global.empty() ? std::vector{std::max<std::uint64_t>(items_, 1)}
                                     : sizes("global", global);
    }
    if (launch.local.empty()) return;
    const bool may_be_uneven = std::ranges::any_of(case_.needs, [](const HeaderLine& need) {
      return need.text.find("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT") != std::string::npos;
    });
    const auto divides = [&](std::uint64_t whole, std::uint64_t part) {
      return may_be_uneven || whole % part == 0;
    };
    if (!std::equal(launch.global.begin(), launch.global.end(), launch.local.begin(),
                    launch.local.end(), divides))
      case_.setting("local")->refuse(
          "the local size must divide the global size, in each dimension");
    if (!gives_way) return;
    std::uint64_t& group = launch.local.front();
    if (launch.local.size() > 1 || (global != "one group" && !std::has_single_bit(group)))
      case_.setting("local")->refuse(
          "'up to' takes one power of two, or any one size with 'global: one group'");
    if (global == "one group") {
      launch.fit = GroupFit::one_group;
      launch.global.front() = group = std::min(group, largest_row(device_));
    } else {
      launch.fit = GroupFit::halve;
      group = std::min(group, std::bit_floor(largest_row(device_)));
    }
  }

  const Case& case_;
  const Properties& device_;
  std::uint32_t seed_;
  Trial trial_;
  std::vector<std::string> names_ = split(text_of("names"), " \t,");
  std::size_t named_ = 0;
  std::uint64_t items_ = 0;  // of the first output
};

// Nothing is launched past a reported limit.
std::string_view exceeded_limit(const Launch& launch, const Properties& device) {
  const auto sizes =
      device.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES").value_or(std::vector<std::uint64_t>());
  std::uint64_t group = 1;
  for (std::size_t axis = 0; axis < launch.local.size(); ++axis) {
    if (axis < sizes.size() && launch.local[axis] > std::max<std::uint64_t>(1, sizes[axis]))
      return "CL_DEVICE_MAX_WORK_ITEM_SIZES";
    group *= launch.local[axis];
  }
  if (group > 1 && group > device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE"))
    return "CL_DEVICE_MAX_WORK_GROUP_SIZE";
  std::uint64_t local_bytes = 0;
  std::uint64_t parameter_bytes = 0;
  for (const Argument& argument : launch.arguments) {
    if (argument.kind == ArgumentKind::local) local_bytes += argument.number;
    parameter_bytes += argument.kind == ArgumentKind::value ? argument.value.count * kWordBytes
                                                            : pointer_bytes(device);
  }
  if (local_bytes > device.number("CL_DEVICE_LOCAL_MEM_SIZE").value_or(kKiB))
    return "CL_DEVICE_LOCAL_MEM_SIZE";
  return parameter_bytes > std::max<std::uint64_t>(
                               256, device.number("CL_DEVICE_MAX_PARAMETER_SIZE").value_or(0))
             ? "CL_DEVICE_MAX_PARAMETER_SIZE"
             : "";
}

bool is_set(const Case& each, std::string_view key, const Properties& device) {
  const HeaderLine* line = each.setting(key);
  return line != nullptr && holds(*line, device);
}

std::uint32_t seed_of(const Case& each, std::uint32_t run_seed) {
  for (const char letter : each.info.id) run_seed = pattern(run_seed, letter);
  return run_seed;
}

}  // namespace

std::vector<Mismatch> calls_of(const Case& each, const Properties& device, std::uint32_t run_seed) {
  return builtin_calls(each, device, seed_of(each, run_seed));
}

Trial case_trial(const Case& each, const Properties& device, std::uint32_t run_seed,
                 std::optional<std::uint64_t> element) {
  const std::uint32_t seed = seed_of(each, run_seed);
  if (each.add_arguments) return TrialMaker(with_arguments(each, seed), device, seed).make();
  return each.builtin ? builtin_trial(each, device, seed, element)
                      : TrialMaker(each, device, seed).make();
}

Case with_arguments(Case each, std::uint32_t seed) {
  if (const auto add = std::exchange(each.add_arguments, nullptr)) add(each, seed);
  return each;
}

std::string why_unsupported(const Case& each, const Properties& device) {
  for (const HeaderLine& need : each.needs) {
    if (!holds(need, device)) return "it needs " + need.text;
  }
  if (each.builtin) return "";
  try {
    const Trial trial = case_trial(each, device, 0);
    const auto* launch = trial.steps.empty() ? nullptr : std::get_if<Launch>(&trial.steps.front());
    const std::string_view limit = launch != nullptr ? exceeded_limit(*launch, device) : "";
    return limit.empty() ? "" : fmt::format("its launch would exceed {}", limit);
  } catch (const UserError& error) {
    return std::string("with this device's figures, ") + error.what();
  }
}

bool is_optional(const Case& each, const Properties& device) {
  return is_set(each, "optional", device);
}

bool is_risky(const Case& each, const Properties& device) { return is_set(each, "risky", device); }

bool spoils_context(const Case& each, const Properties& device) {
  return is_set(each, "spoils-context", device);
}

}  // namespace clprobe
