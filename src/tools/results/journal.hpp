#pragma once

#include "tools/results/results.hpp"
#include "tools/support/descriptor.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools {

/// A results file that grows as samples come, so that killing the process loses none. It is marked
/// as partial, and is valid after every call.
class Journal {
 public:
  /// Touches nothing until there is a sample.
  explicit Journal(std::string path) : path_(std::move(path)) {}

  /// Adds whatever of `row` is not yet in the file. After an Error, the journal is of no more use.
  void add(const RunContext& context, const Row& row);

 private:
  void append_pending();

  std::string path_;
  Descriptor file_;
  std::size_t size_ = 0;  ///< Without the closing brackets.
  std::string pending_;
  JsonWriter json_{[this](std::string_view text) { pending_ += text; }};
  std::unordered_map<std::string, std::size_t> samples_written_;
};

}  // namespace gridfit::tools
