#pragma once

// JSON for records (clprobe/record.h) and for what they hold. A missing field keeps its default,
// and a value of the wrong type throws JsonShapeError. This header is heavy: keep it out of others.

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "clprobe/properties.h"
#include "clprobe/record.h"

namespace clprobe {

// Written with the fields in their declared order.
using JsonOut = nlohmann::ordered_json;
// Read into sorted maps, since an ordered object takes quadratic time to fill.
using JsonIn = nlohmann::json;

// A value has the wrong type. `path` says where, as a JSON pointer.
struct JsonShapeError : std::runtime_error {
  explicit JsonShapeError(const std::string& expected)
      : std::runtime_error("expected " + expected) {}
  std::string path;
};

// Valid JSON text whatever bytes the strings hold. An `indent` below zero gives one line.
std::string json_text(const JsonOut& json, int indent = -1);
// Indented and ended. It may go to a job's log, so it spells no command of GitHub's runner.
std::string json_file_text(const JsonOut& json);

namespace json_detail {

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Parts>
inline constexpr bool kIs<Template<Parts...>, Template> = true;

template <class T>
concept KeepsUnknown = requires(T record) {
  record.unknown;
};

JsonOut encode_properties(const Properties& properties);
Properties decode_properties(const JsonIn& json);
// Adds a key that the object is known not to have, in constant time.
void append(JsonOut& object, const std::string& key, JsonOut value);
void restore_unknown(JsonOut& object, const UnknownFields& unknown);

inline void expect(bool holds, const char* what) {
  if (!holds) throw JsonShapeError(what);
}

}  // namespace json_detail

template <class T>
JsonOut encode(const T& value) {
  using json_detail::kIs;
  if constexpr (std::is_enum_v<T>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, RawJson>) {
    return JsonIn::parse(value.text);
  } else if constexpr (std::is_same_v<T, Properties>) {
    return json_detail::encode_properties(value);
  } else if constexpr (kIs<T, std::optional>) {
    return value ? encode(*value) : JsonOut();
  } else if constexpr (kIs<T, std::vector>) {
    JsonOut array = JsonOut::array();
    for (const auto& item : value) array.push_back(encode(item));
    return array;
  } else if constexpr (kIs<T, std::map>) {
    JsonOut object = JsonOut::object();
    for (const auto& [key, item] : value) json_detail::append(object, key, encode(item));
    return object;
  } else if constexpr (kIs<T, std::variant>) {  // [index, value]: for messages, not for reports
    return JsonOut::array(
        {value.index(), std::visit([](const auto& item) { return encode(item); }, value)});
  } else {
    JsonOut object = JsonOut::object();
    auto field = [&](const char* key, const auto& member, auto... /*marks*/) {
      object[key] = encode(member);
    };
    T::fields(value, field);
    if constexpr (json_detail::KeepsUnknown<T>) json_detail::restore_unknown(object, value.unknown);
    return object;
  }
}

template <class T>
void decode(const JsonIn& json, T& value);

namespace json_detail {

template <class T>
void decode_at(const std::string& key, const JsonIn& json, T& value) {
  try {
    decode(json, value);
  } catch (JsonShapeError& error) {
    error.path.insert(0, "/" + key);
    throw;
  }
}

template <class Variant, std::size_t Index = 0>
void decode_alternative(std::size_t index, const JsonIn& json, Variant& value) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    throw JsonShapeError("a known alternative");
  } else if (index == Index) {
    decode(json, value.template emplace<Index>());
  } else {
    decode_alternative<Variant, Index + 1>(index, json, value);
  }
}

// An enum value from a later release leaves the member at its default and is kept as unknown.
template <class T>
bool is_newer_name(const JsonIn& json) {
  if constexpr (std::is_enum_v<T>) {
    return json.is_string() && !from_name<T>(json.get_ref<const std::string&>());
  }
  return false;
}

template <class T>
void decode_record(const JsonIn& json, T& record) {
  expect(json.is_object(), "an object");
  for (const auto& entry : json.get_ref<const JsonIn::object_t&>()) {
    bool known = false;
    auto field = [&]<class Member>(const char* key, Member& member, auto... /*marks*/) {
      if (entry.first != key || (KeepsUnknown<T> && is_newer_name<Member>(entry.second))) return;
      decode_at(entry.first, entry.second, member);
      known = true;
    };
    T::fields(record, field);
    if constexpr (KeepsUnknown<T>) {
      if (!known) record.unknown[entry.first] = {entry.second.dump()};
    }
  }
}

template <class T>
T decode_integer(const JsonIn& json) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<T>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
  expect(fits, "a whole number in range");
  return json.get<T>();
}

}  // namespace json_detail

template <class T>
void decode(const JsonIn& json, T& value) {
  using json_detail::expect;
  using json_detail::kIs;
  if constexpr (std::is_enum_v<T>) {
    const auto named = json.is_string() ? from_name<T>(json.get<std::string>()) : std::nullopt;
    expect(named.has_value(), "one of the documented names");
    value = *named;
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), "true or false");
    value = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    value = json_detail::decode_integer<T>(json);
  } else if constexpr (std::is_floating_point_v<T>) {
    expect(json.is_number(), "a number");
    value = json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect(json.is_string(), "a string");
    value = json.get<std::string>();
  } else if constexpr (std::is_same_v<T, RawJson>) {
    value.text = json.dump();
  } else if constexpr (std::is_same_v<T, Properties>) {
    value = json_detail::decode_properties(json);
  } else if constexpr (kIs<T, std::optional>) {
    if (json.is_null()) return value.reset();
    typename T::value_type held{};
    decode(json, held);
    value = std::move(held);
  } else if constexpr (kIs<T, std::vector>) {
    expect(json.is_array(), "an array");
    value.clear();
    for (const JsonIn& item : json) {
      const std::string index = std::to_string(value.size());
      json_detail::decode_at(index, item, value.emplace_back());
    }
  } else if constexpr (kIs<T, std::map>) {
    expect(json.is_object(), "an object");
    for (const auto& [key, item] : json.get_ref<const JsonIn::object_t&>()) {
      json_detail::decode_at(key, item, value[key]);
    }
  } else if constexpr (kIs<T, std::variant>) {
    expect(json.is_array() && json.size() == 2, "an index and a value");
    json_detail::decode_alternative(json_detail::decode_integer<std::size_t>(json[0]), json[1],
                                    value);
  } else {
    json_detail::decode_record(json, value);
  }
}

}  // namespace clprobe
