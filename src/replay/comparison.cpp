#include "replay/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "model/elements.h"
#include "model/units.h"
#include "system/path.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kPieceBytes = 256 * kKiB;
constexpr std::size_t kSampledElements = 4096;

// Errors as shares of the larger value. A tenth of each also holds as a share of what is typical in
// that memory, since a small sum has the errors of its large terms.
struct Tolerance {
  double rounding;
  double far;
  double smallest_normal;  // a device may flush anything less to zero
};

Tolerance tolerance_for(Element type, const Leeway& leeway) {
  if (type == Element::f16) return {1e-2, 0.25, 0x1p-14};
  if (!leeway.unbounded_error.empty()) return {4e-3, 0.1, 0x1p-126};
  return type == Element::f32 ? Tolerance{1e-4, 1e-2, 0x1p-126} : Tolerance{1e-9, 1e-4, 0x1p-1022};
}

// Whether bits of an unknown type look like a float of this one. A small integer does not.
bool is_plausible(double value) {
  return value == 0 || (std::abs(value) > 1e-24 && std::abs(value) < 1e24);
}

// A kernel with floats may round them to its integers, and then pixels are often off by one.
Gap gap_of_integers(Element type, double own, double other, const Leeway& leeway) {
  if (!leeway.floats) return Gap::far;
  const double distance = std::abs(own - other);
  if (element_bytes(type) > 2) return distance <= 1 ? Gap::unclear : Gap::far;
  const bool may_be_flags = own + other == 1;
  if (distance == 1 && !may_be_flags) return Gap::rounding;
  return distance <= 4 ? Gap::unclear : Gap::far;
}

// Calls `visit` with the first byte that differs. It returns where to go on.
void each_unequal_byte(MemoryReader& a, MemoryReader& b, std::size_t memory, std::uint64_t size,
                       const std::function<std::uint64_t(std::uint64_t)>& visit) {
  for (std::uint64_t offset = 0; offset < size;) {
    const std::string_view first = a.from(memory, offset).substr(0, size - offset);
    const std::string_view second = b.from(memory, offset).substr(0, size - offset);
    const auto unequal = first == second
                             ? first.end()
                             : std::mismatch(first.begin(), first.end(), second.begin()).first;
    offset += unequal - first.begin();
    if (unequal != first.end()) offset = visit(offset);
  }
}

}  // namespace

std::string_view MemoryReader::from(std::size_t memory, std::uint64_t offset) {
  const std::uint64_t start = offset - offset % kPieceBytes;
  if (piece_.empty() || memory != memory_ || start != start_) {
    memory_ = memory;
    start_ = start;
    piece_.assign(kPieceBytes, '\0');
    std::ifstream file(path_of(files_.at(memory)), std::ios::binary);
    file.seekg(static_cast<std::streamoff>(start));
    file.read(piece_.data(), kPieceBytes);
  }
  return std::string_view(piece_).substr(offset - start);
}

// Elements are aligned, so none lies in two pieces.
std::uint64_t MemoryReader::bits(const Place& place) {
  const char* bytes = from(place.memory, place.offset).data();
  const auto read = [bytes](auto number) -> std::uint64_t {
    std::memcpy(&number, bytes, sizeof number);
    return number;
  };
  const std::size_t size = element_bytes(place.type);
  if (size <= 2) return size == 1 ? read(std::uint8_t{}) : read(std::uint16_t{});
  return size == 4 ? read(std::uint32_t{}) : read(std::uint64_t{});
}

double MemoryReader::value(const Place& place) { return element_value(place.type, bits(place)); }

void Comparison::each_difference(const MemoryFiles& other,
                                 const std::function<bool(const Place&, Gap)>& visit) {
  MemoryReader reader(other);
  bool goes_on = true;
  for (std::size_t memory = 0; goes_on && memory < other.size(); ++memory) {
    if (other[memory] == files_[memory]) continue;
    const std::uint64_t size = facts_.launch.memory[memory].size;
    each_unequal_byte(result_, reader, memory, size, [&](std::uint64_t offset) {
      const Graded found = graded(memory, offset, reader);
      if (found.gap > Gap::rounding) goes_on = visit(found.place, found.gap);
      return goes_on ? found.end : size;
    });
  }
}

bool Comparison::agrees_with(const MemoryFiles& other) {
  bool agrees = true;
  each_difference(other, [&](const Place& /*place*/, Gap /*gap*/) { return agrees = false; });
  return agrees;
}

Comparison::Graded Comparison::graded(std::size_t memory, std::uint64_t offset,
                                      MemoryReader& other) {
  const TypeLayout& layout = facts_.layouts[memory];
  if (!layout.is_known()) return best_reading(memory, offset, other);
  const std::uint64_t within = offset % layout.size;
  const auto after =
      std::ranges::upper_bound(layout.scalars, within, {}, &TypeLayout::Scalar::offset);
  const TypeLayout::Scalar& scalar = *(after - 1);
  const Place place{memory, offset - within + scalar.offset, scalar.type};
  const std::uint64_t end = place.offset + element_bytes(place.type);
  if (offset >= end) return {place, Gap::none, offset + 1};  // padding
  // Programs pass any data as bytes, and floats as integers for the sake of atomics.
  const bool may_be_cast = facts_.leeway.floats && layout.scalars.size() == 1 &&
                           !is_floating(scalar.type) && !facts_.launch.memory[memory].image;
  if (may_be_cast) return best_reading(memory, offset, other);
  return {place, gap(place, other.bits(place)), end};
}

// Reads a word or two as each type that they may hold, and takes that in which they differ least.
Comparison::Graded Comparison::best_reading(std::size_t memory, std::uint64_t offset,
                                            MemoryReader& other) {
  const Leeway& leeway = facts_.leeway;
  const TypeLayout& layout = facts_.layouts[memory];
  const Element declared = layout.is_known() ? layout.scalars[0].type : Element::u32;
  const bool is_untyped = !layout.is_known() || element_bytes(declared) == 1;
  std::vector<Element> readings{declared};
  if (leeway.floats) readings.push_back(Element::f32);
  if (is_untyped) std::ranges::reverse(readings);
  if (leeway.doubles) readings.push_back(Element::f64);
  if (leeway.floats && is_untyped) readings.insert(readings.end(), {Element::u8, Element::u16});

  const std::uint64_t width =
      leeway.doubles ? 8 : std::max<std::uint64_t>(4, element_bytes(declared));
  const std::uint64_t start = offset - offset % width;
  std::optional<Graded> best;
  for (const Element type : readings) {
    std::optional<Graded> worst;
    for (Place at{memory, start, type}; at.offset < start + width;
         at.offset += element_bytes(type)) {
      if (result_.bits(at) == other.bits(at)) continue;
      if (is_floating(type) &&
          !(is_plausible(result_.value(at)) && is_plausible(other.value(at)))) {
        worst.reset();
        break;
      }
      const Gap found = gap(at, other.bits(at));
      if (!worst || found > worst->gap) worst = {at, found, start + width};
    }
    if (worst && (!best || worst->gap < best->gap)) best = worst;
  }
  return best.value();
}

Gap Comparison::gap(const Place& place, std::uint64_t other_bits) {
  if (result_.bits(place) == other_bits) return Gap::none;
  const double own = result_.value(place);
  const double other = element_value(place.type, other_bits);
  const Gap found = is_floating(place.type)
                        ? gap_of_floats(place, own, other)
                        : gap_of_integers(place.type, own, other, facts_.leeway);
  const bool may_be_padding =
      facts_.leeway.three_vectors && place.offset / element_bytes(place.type) % 4 == 3;
  return may_be_padding ? std::min(found, Gap::unclear) : found;
}

Gap Comparison::gap_of_floats(const Place& place, double own, double other) {
  if (std::isnan(own) && std::isnan(other)) return Gap::none;
  if (!std::isfinite(own) || !std::isfinite(other)) return Gap::far;
  const Tolerance tolerance = tolerance_for(place.type, facts_.leeway);
  const double distance = std::abs(own - other);
  double size = std::max(std::abs(own), std::abs(other));
  if (distance <= std::max(tolerance.rounding * size, tolerance.smallest_normal))
    return Gap::rounding;
  size = std::max(size, typical_size(place) / 10);
  if (distance <= tolerance.rounding * size) return Gap::rounding;
  return distance <= tolerance.far * size ? Gap::unclear : Gap::far;
}

// The median of the first values that the launch wrote to that member of the memory's elements.
double Comparison::typical_size(const Place& place) {
  const std::uint64_t stride =
      std::max<std::uint64_t>(facts_.layouts[place.memory].size, element_bytes(place.type));
  const auto [known, is_new] =
      typical_sizes_.try_emplace({place.memory, place.offset % stride, place.type}, 0);
  if (!is_new) return known->second;
  MemoryReader before(facts_.inputs);
  MemoryReader after(files_);
  const std::uint64_t size = facts_.launch.memory[place.memory].size;
  std::vector<double> sizes;
  each_unequal_byte(before, after, place.memory, size, [&](std::uint64_t offset) {
    const std::uint64_t element = offset - offset % stride;
    const double value = after.value({place.memory, element + place.offset % stride, place.type});
    if (value != 0 && is_plausible(value)) sizes.push_back(std::abs(value));
    return sizes.size() < kSampledElements ? element + stride : size;
  });
  std::ranges::sort(sizes);
  return known->second = sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

std::uint64_t Comparison::changed_words() {
  MemoryReader before(facts_.inputs);
  std::uint64_t count = 0;
  for (std::size_t memory = 0; memory < files_.size(); ++memory) {
    each_unequal_byte(before, result_, memory, facts_.launch.memory[memory].size,
                      [&](std::uint64_t offset) {
                        ++count;
                        return offset - offset % kWordBytes + kWordBytes;
                      });
  }
  return count;
}

}  // namespace clprobe
