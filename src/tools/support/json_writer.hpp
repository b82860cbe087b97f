#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gridfit::tools {

/// Streams one JSON object, in memory that does not grow with it. An object in an array takes one
/// line. Bytes that are not UTF-8 become U+FFFD, and an empty optional or an infinity is null.
class JsonWriter {
 public:
  using Sink = std::function<void(std::string_view text)>;

  /// Opens the outermost object.
  explicit JsonWriter(Sink sink);
  ~JsonWriter();

  template <class Value>
  void field(std::string_view key, const Value& value) {
    write_text(key);
    write(value);
  }

  /// `fill` adds the fields.
  template <class Fill>
  void object(std::string_view key, const Fill& fill) {
    write_text(key);
    open_object();
    fill();
    close();
  }

  /// An array with an object for each of `items`, whose fields `fill(item)` adds.
  template <class Items, class Fill>
  void objects(std::string_view key, const Items& items, const Fill& fill) {
    open_array(key);
    for (const auto& item : items) {
      open_object();
      fill(item);
      close();
    }
    close();
  }

  void open_array(std::string_view key);
  void open_object();

  /// Ends what was opened last. Closing the outermost object flushes.
  void close();
  void flush();

  /// The text that would end everything that is open.
  std::string closing() const;

 private:
  template <class Value>
  void write(const Value& value) {
    if constexpr (std::is_same_v<Value, std::nullptr_t>) {
      write_literal("null");
    } else if constexpr (std::is_same_v<Value, bool>) {
      write_literal(value ? "true" : "false");
    } else if constexpr (std::is_unsigned_v<Value>) {
      write_whole(value);
    } else if constexpr (std::is_arithmetic_v<Value>) {
      write_number(static_cast<double>(value));
    } else {
      write_text(value);
    }
  }

  template <class Value>
  void write(const std::optional<Value>& value) {
    value ? write(*value) : write(nullptr);
  }

  void write(const std::vector<std::string>& texts);
  void write_text(std::string_view text);
  void write_whole(std::uint64_t whole);
  void write_number(double number);
  void write_literal(std::string_view literal);

  struct State;
  std::unique_ptr<State> state_;
};

/// Adds the fields of a document's outermost object.
using JsonContent = std::function<void(JsonWriter&)>;

void stream_json(const JsonContent& content, const JsonWriter::Sink& sink);
std::string json_text(const JsonContent& content);

}  // namespace gridfit::tools
