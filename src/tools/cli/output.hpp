#pragma once

#include "tools/cli/flags.hpp"
#include "tools/document/document.hpp"
#include "tools/runner/target.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools::cli {

/// To stdout. If that fails, as on a full disk, it is an Error.
void print(std::string_view text);

/// One line, to stderr.
void warn(std::string_view message);

void print_json(const JsonContent& content);
void add_json_switch(const Flags& flags, bool& as_json);

/// Where and how an answer that is a document goes: --json, --format and --out.
class Destination {
 public:
  void declare(const Flags& flags);

  /// Call before any long work. `inputs` are never overwritten.
  void check(const std::vector<std::string>& inputs) const;

  /// Calls whichever of the two was asked for. The document's title gets the names of `inputs`.
  void deliver(const std::vector<std::string>& inputs,
               const std::function<Document(Format)>& document, const JsonContent& json) const;

 private:
  std::optional<std::string> path_;
  std::optional<Format> format_;
  bool as_json_ = false;
};

/// Fails now if `path` cannot be written or is one of `inputs`.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

/// Tells stderr how far the work is and how long it may take. If that is long, says
/// `how_to_shorten`.
Progress progress_printer(std::string how_to_shorten);

}  // namespace gridfit::tools::cli
