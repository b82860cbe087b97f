#pragma once

#include "tools/cli/command.hpp"
#include "tools/document/document.hpp"
#include "tools/runner/target.hpp"

namespace gridfit::tools::cli {

/// To stdout. If that fails, as on a full disk, it is an Error.
void print(std::string_view text);

/// One line, to stderr.
void warn(std::string_view message);

/// --format and --out, for a command whose answer is a document.
Options format_options();

/// Where and how that answer goes. A bad format or path is refused on construction.
class Destination {
 public:
  /// `inputs` are never overwritten.
  Destination(const Arguments& arguments, const std::vector<std::string>& inputs);

  bool wants_json() const { return json_; }
  Format format() const { return format_; }

  void deliver(std::string_view text) const;
  void deliver(const Document& document) const { deliver(render(document, format_)); }

 private:
  std::string path_;
  bool json_;
  Format format_ = Format::table;
};

/// Fails now if `path` cannot be written or is one of `inputs`.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

/// Tells stderr how far the work is and how long it may take. If that is long, says
/// `how_to_shorten`.
Progress progress_printer(std::string how_to_shorten);

}  // namespace gridfit::tools::cli
