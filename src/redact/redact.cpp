#include "redact/redact.h"

#include "model/json_codec.h"
#include "model/lists.h"
#include "model/text.h"
#include "redact/redact_text.h"

namespace clprobe {
namespace {

// Whether a property, a variable or an unknown field of this name holds nothing but an identifier.
bool names_identifier(std::string_view key) {
  const std::vector<std::string> words = split(lower_case(key), "_- ");
  const auto has = [&](std::string_view word) { return contains(words, word); };
  if (has("valid")) return false;
  const std::string whole = join(words, "");
  return has("uuid") || has("luid") || has("serial") || has("hostname") || has("username") ||
         whole == "user" || whole == "logname" || whole == "serialnumber" ||
         whole == "computername";
}

// A case's id has one slash inside it, where a path has more, or a dot.
bool looks_like_id(std::string_view text) {
  const std::size_t slash = text.find('/');
  return text.find_first_of("\\.@ ") == std::string_view::npos && slash != 0 &&
         slash == text.rfind('/');
}

class ReportRedactor {
 public:
  ReportRedactor(const Report& report, const Identity& identity) : redact_(identity) {
    for (const Device* device : report.devices()) {
      for (const auto& [name, value] : device->properties.all()) {
        const auto* text = std::get_if<std::string>(&value);
        if (text != nullptr && names_identifier(name)) redact_.add_secret(trim(*text));
      }
    }
  }

  template <class T, class... Marks>
  void operator()(std::string_view key, T& value, Marks... marks) {
    using json_detail::kIs;
    if constexpr (kHasMark<NotRedactedMark, Marks...>) {
      return;
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (!kHasMark<IdMark, Marks...> || !looks_like_id(value)) value = redact_(value);
    } else if constexpr (std::is_same_v<T, RawJson>) {
      value.text = without_identifiers(JsonIn::parse(value.text)).dump();
    } else if constexpr (std::is_same_v<T, Properties>) {
      Properties::Map values = value.all();
      (*this)(key, values);
      value = {};
      for (auto& [name, item] : values) value.set(name, std::move(item));
    } else if constexpr (kIs<T, std::optional>) {
      if (value) (*this)(key, *value, marks...);
    } else if constexpr (kIs<T, std::variant>) {
      std::visit([&](auto& item) { (*this)(key, item); }, value);
    } else if constexpr (kIs<T, std::vector>) {
      for (auto& item : value) (*this)(key, item, marks...);
    } else if constexpr (kIs<T, std::map>) {
      redact_entries(value);
    } else if constexpr (std::is_class_v<T>) {
      T::fields(value, *this);
      if constexpr (json_detail::KeepsUnknown<T>) redact_entries(value.unknown);
    }
  }

 private:
  template <class Map>
  void redact_entries(Map& entries) {
    using Item = typename Map::mapped_type;
    Map result;
    for (auto& [key, item] : entries) {
      if (names_identifier(key)) {
        if constexpr (std::is_same_v<Item, RawJson>) item.text = JsonIn(kRedacted).dump();
        if constexpr (std::is_assignable_v<Item&, std::string>) item = std::string(kRedacted);
      } else {
        (*this)(key, item);
      }
      result.emplace(redacted_key(key), std::move(item));
    }
    entries = std::move(result);
  }

  std::string redacted_key(std::string key) {
    (*this)("", key, kId);
    return key;
  }

  JsonIn without_identifiers(JsonIn json) {
    if (json.is_string()) return redact_(json.get_ref<const std::string&>());
    if (json.is_array()) {
      for (JsonIn& item : json) item = without_identifiers(std::move(item));
    }
    if (!json.is_object()) return json;
    JsonIn result = JsonIn::object();
    for (auto& [key, item] : json.get_ref<JsonIn::object_t&>()) {
      result[redacted_key(key)] =
          names_identifier(key) ? JsonIn(kRedacted) : without_identifiers(std::move(item));
    }
    return result;
  }

  TextRedactor redact_;
};

}  // namespace

Report redacted(Report report, const Identity& identity) {
  ReportRedactor(report, identity)("", report);
  return report;
}

}  // namespace clprobe
