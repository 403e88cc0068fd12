#include "model/report_json.h"

#include <gmock/gmock.h>

#include <random>

#include "model/json_codec.h"

namespace clprobe {
namespace {

// Fills any record through its `fields`, so that a field added later is covered too.
class RandomFiller {
 public:
  explicit RandomFiller(std::uint32_t seed) : random_(seed) {}

  template <class T>
  void operator()(const char* key, T& value, auto... /*marks*/) {
    using json_detail::kIs;
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(below(names_of(T{}).size()));
    } else if constexpr (std::is_same_v<T, bool>) {
      value = below(2) == 0;
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(random_() >> below(64));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(below(1'000'000)) / 997;
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = text();
    } else if constexpr (std::is_same_v<T, RawJson>) {
      value.text = JsonIn{{text(), {-1, 0.5, nullptr, text()}}}.dump();
    } else if constexpr (std::is_same_v<T, Properties>) {
      fill_properties(value, std::make_index_sequence<std::variant_size_v<Value>>());
    } else if constexpr (kIs<T, std::optional>) {
      if (below(3) != 0) (*this)(key, value.emplace());
    } else if constexpr (kIs<T, std::vector>) {
      for (std::size_t count = below(3); count > 0; --count) (*this)(key, value.emplace_back());
    } else if constexpr (kIs<T, std::map>) {
      for (std::size_t count = below(3); count > 0; --count) (*this)(key, value[text()]);
    } else {
      T::fields(value, *this);
      if constexpr (json_detail::KeepsUnknown<T>) (*this)(key, value.unknown);
    }
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string text() {
    constexpr std::string_view kPieces[] = {"a",       " ", "\"", "\\", "\n", "\x1b",
                                            {"\0", 1}, "<", "{",  "é",  "显", "😀"};
    std::string pieces;
    for (std::size_t count = below(6); count > 0; --count)
      pieces += kPieces[below(std::size(kPieces))];
    return pieces;
  }

  template <std::size_t... Index>
  void fill_properties(Properties& properties, std::index_sequence<Index...> /*types*/) {
    const auto add = [&](auto value) {
      (*this)("", value);
      properties.set(text(), std::move(value));
    };
    (add(std::variant_alternative_t<Index, Value>{}), ...);
  }

  std::mt19937_64 random_;
};

TEST(ReportJson, AReportWrittenAndReadBackIsEqual) {
  std::size_t devices = 0;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    Report report;
    RandomFiller filler(seed);
    filler("", report);
    report.schema_version = kSchemaVersion;
    if (report.kernel) {  // one without an id would be given one
      for (KernelFinding& finding : report.kernel->problems) finding.id += "id";
    }
    devices += report.devices().size();
    EXPECT_TRUE(report_from_json(JsonIn::parse(report_to_json(report))) == report)
        << "seed " << seed;
  }
  EXPECT_GT(devices, 50);
}

TEST(ReportJson, IsValidWhateverBytesADriverReturns) {
  Report report;
  Device& device = report.platforms.emplace_back().devices.emplace_back();
  for (int byte = 255; byte >= 0; --byte) device.name += static_cast<char>(byte);
  device.properties.set("CL_DEVICE_NAME", "\xed\xa0\x80 \xf0\x9f" + device.name);
  EXPECT_TRUE(JsonIn::accept(report_to_json(report)));
}

TEST(ReportJson, KeepsFieldsAndValuesOfALaterRelease) {
  const JsonIn later = JsonIn::parse(R"({"schema_version": 1, "new": [1, {"a": null}],
      "platforms": [{"devices": [{"limits": [{"verdict": "newer", "odds": 0.5}]}]}]})");
  const JsonIn written = JsonIn::parse(report_to_json(report_from_json(later)));
  EXPECT_EQ(written["new"], later["new"]);
  const JsonIn& limit = written["platforms"][0]["devices"][0]["limits"][0];
  EXPECT_EQ(limit["verdict"], "newer");
  EXPECT_EQ(limit["odds"], 0.5);
}

}  // namespace
}  // namespace clprobe
