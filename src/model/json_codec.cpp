#include "model/json_codec.h"

#include <algorithm>

#include "model/text.h"

namespace clprobe {
namespace {

bool is_named_version(const JsonIn& json) {
  return json.is_object() && json.size() == 2 && json.value("name", JsonIn()).is_string() &&
         json.value("version", JsonIn()).is_number_unsigned() &&
         std::in_range<std::uint32_t>(json["version"].get<std::uint64_t>());
}

template <class T>
Value decoded_as(const JsonIn& json) {
  T value{};
  decode(json, value);
  return value;
}

// A property's type follows from its JSON, so that one unknown to this release is still kept.
Value decode_value(const JsonIn& json) {
  const auto list_of = [&](auto is_item) {
    return json.is_array() && std::all_of(json.begin(), json.end(), is_item);
  };
  if (json.is_boolean()) return decoded_as<bool>(json);
  if (json.is_number_unsigned()) return decoded_as<std::uint64_t>(json);
  if (json.is_string()) return decoded_as<std::string>(json);
  if (list_of([](const JsonIn& item) { return item.is_number_unsigned(); })) {
    return decoded_as<std::vector<std::uint64_t>>(json);
  }
  if (list_of([](const JsonIn& item) { return item.is_string(); })) {
    return decoded_as<std::vector<std::string>>(json);
  }
  if (list_of(is_named_version)) return decoded_as<std::vector<NamedVersion>>(json);
  return decoded_as<RawJson>(json);
}

}  // namespace

std::string json_text(const JsonOut& json, int indent) {
  // GitHub's runner would take "##[" for a command.
  return replace_all(json.dump(indent, ' ', false, JsonOut::error_handler_t::replace), "##[",
                     "##\\u005b");
}

std::string json_file_text(const JsonOut& json) { return json_text(json, 2) + "\n"; }

namespace json_detail {

void append(JsonOut& object, const std::string& key, JsonOut value) {
  object.get_ref<JsonOut::object_t&>().emplace_back(key, std::move(value));
}

void restore_unknown(JsonOut& object, const UnknownFields& unknown) {
  auto& entries = object.get_ref<JsonOut::object_t&>();
  const auto declared = static_cast<std::ptrdiff_t>(entries.size());
  for (const auto& field : unknown) {
    const auto end = entries.begin() + declared;
    const auto same = std::find_if(entries.begin(), end,
                                   [&](const auto& entry) { return entry.first == field.first; });
    if (same != end) {
      same->second = encode(field.second);
    } else {
      append(object, field.first, encode(field.second));
    }
  }
}

JsonOut encode_properties(const Properties& properties) {
  JsonOut object = JsonOut::object();
  for (const auto& [name, value] : properties.all()) {
    append(object, name, std::visit([](const auto& typed) { return encode(typed); }, value));
  }
  return object;
}

Properties decode_properties(const JsonIn& json) {
  expect(json.is_object(), "an object");
  Properties properties;
  for (const auto& [name, value] : json.get_ref<const JsonIn::object_t&>()) {
    properties.set(name, decode_value(value));
  }
  return properties;
}

}  // namespace json_detail
}  // namespace clprobe
