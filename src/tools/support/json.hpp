#pragma once

// For writing JSON. Reading streams instead: see json_reader.hpp.

#include <nlohmann/json.hpp>

#include <cmath>

namespace gridfit::tools {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// A whole number is written without a fraction.
inline Json json_number(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) <= 0x1p53;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// An empty object with room for `keys`. Growing one copies everything in it.
inline Json object_of_size(std::size_t keys) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(keys);
  return object;
}

/// A long array, kept as text with an item per line, since a tree would take ten times the memory.
class JsonArray {
 public:
  void add(const Json& item) { text_.append(empty() ? "[\n    " : ",\n    ").append(dump(item)); }
  bool empty() const { return text_.empty(); }
  std::string take() { return empty() ? "[]" : std::move(text_ += "\n  ]"); }

 private:
  std::string text_;
};

/// The text of `object`, which is not empty, left open for the value of one more key.
inline std::string open_with_key(const Json& object, std::string_view key) {
  std::string text = dump(object, 2);
  text.resize(text.rfind('\n'));
  return text + ",\n  " + dump(key) + ": ";
}

}  // namespace gridfit::tools
