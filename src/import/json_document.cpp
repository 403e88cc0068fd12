#include "import/json_document.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "model/text.h"

namespace clprobe {
namespace {

// clinfo repeats keys, as in {"OpenCL C": ..., "OpenCL C": ...}, and a tree would keep only one.
// So this follows the parser's events, and turns each property into the text of the raw form.
class ClinfoEvents : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return true; }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool boolean(bool value) override { return scalar(value ? "CL_TRUE" : "CL_FALSE"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override {
    // In hexadecimal, an Arm mask is not taken for the number of a bit.
    return scalar(fmt::format(fmt::runtime(is_raw_member() ? "{:#x}" : "{}"), value));
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return scalar(text);
  }
  bool string(string_t& text) override { return scalar(std::move(text)); }

  bool key(string_t& name) override {
    if (levels_.size() == 1 && name == "schema_version") document_.is_report = true;
    levels_.back().key = std::move(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (is_at({"platforms", ""})) {
      open_record(dump_.platforms.emplace_back());
    } else if (is_at({"devices", ""})) {
      dump_.sections.emplace_back();
    } else if (is_at({"devices", "", "online", ""}) && !dump_.sections.empty()) {
      DumpedDevice& device = dump_.sections.back().devices.emplace_back();
      device.has_last_row = true;
      open_record(device);
    } else if (is_at({"icd_loader"})) {
      open_record(dump_.loader);
    }
    levels_.emplace_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    if (is_at({"platforms"})) has_platforms_ = true;
    levels_.push_back({.is_array = true});
    return true;
  }

  bool end_object() override { return end_level(); }
  bool end_array() override { return end_level(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message has its own idea of the position, and may quote megabytes.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash < cause.find('\'') ? dash + 3 : cause.find("] ") + 2);
    document_.error = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 100));
    document_.error_at = position == 0 ? 0 : position - 1;
    return false;
  }

  JsonDocument finish() {
    const bool names_platforms =
        has_cl_names_ || (dump_.platforms.empty() && dump_.sections.empty());
    if (has_platforms_ && names_platforms && !document_.is_report) {
      dump_.platform_count = dump_.platforms.size();
      dump_.has_ending = true;
      for (std::size_t i = 0; i < std::min(dump_.platforms.size(), dump_.sections.size()); ++i) {
        dump_.sections[i].platform_name = dump_.platforms[i].properties.text("CL_PLATFORM_NAME");
      }
      document_.clinfo = std::move(dump_);
    }
    return std::move(document_);
  }

 private:
  struct Level {
    bool is_array = false;
    std::string key;   // of the member being read
    std::string text;  // of the members so far, inside a property's value
    bool has_raw = false;
  };

  // Whether these keys lead to the value being read. An array's key is empty.
  bool is_at(std::initializer_list<std::string_view> keys) const {
    return record_ == nullptr &&
           std::equal(keys.begin(), keys.end(), levels_.begin(), levels_.end(),
                      [](std::string_view key, const Level& level) { return level.key == key; });
  }

  bool is_raw_member() const { return !levels_.empty() && trim(levels_.back().key) == "raw"; }

  void open_record(Reading& record) {
    record_ = &record;
    record_depth_ = levels_.size() + 1;
  }

  bool scalar(std::string text) {
    if (record_ == nullptr || document_.is_report) return true;
    Level& level = levels_.back();
    if (levels_.size() == record_depth_) {
      if (!level.key.starts_with("CL_")) return true;
      has_cl_names_ = true;
      if (!Dump::store(*record_, level.key, text)) dump_.unread.push_back(level.key.substr(0, 100));
    } else if (is_raw_member()) {  // the other members only spell it out
      level.text = std::move(text);
      level.has_raw = true;
    } else if (!level.has_raw) {
      const bool is_named = !level.is_array && levels_.size() == record_depth_ + 1;
      if (!level.text.empty()) level.text += level.is_array ? ", " : is_named ? " " : ":";
      level.text.append(is_named ? level.key + ":" : "").append(text);
    }
    return true;
  }

  bool end_level() {
    if (levels_.size() == record_depth_) record_ = nullptr;
    std::string text = std::move(levels_.back().text);
    levels_.pop_back();
    return scalar(std::move(text));
  }

  JsonDocument document_;
  Dump dump_;
  std::vector<Level> levels_;
  Reading* record_ = nullptr;  // the platform, device or loader whose object is open
  std::size_t record_depth_ = 0;
  bool has_platforms_ = false;
  bool has_cl_names_ = false;
};

}  // namespace

JsonDocument read_json_document(std::string_view json) {
  ClinfoEvents events;
  nlohmann::json::sax_parse(json, &events);
  return events.finish();
}

}  // namespace clprobe
