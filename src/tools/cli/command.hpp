#pragma once

// A command as plain data, so that only one file includes the parser, which is slow to compile.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gridfit::tools::cli {

enum class Exit : std::uint8_t { success = 0, failure = 1, bad_input = 2, inconclusive = 3 };

struct Option {
  std::string names;        ///< "--out", "--blocks,--block", or "FILE" for what has no flag.
  std::string placeholder;  ///< Empty for a switch. Ends in "..." if it may be repeated.
  std::string help;

  std::string name() const { return names.substr(0, names.find(',')); }
};

using Options = std::vector<Option>;

inline Options operator+(Options options, const Options& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

/// What was typed, by the first name of each option.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;
  std::vector<std::string> program;  ///< What follows "--".

  bool has(const std::string& name) const { return values.contains(name); }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? values.at(name) : std::vector<std::string>();
  }
  std::string text(const std::string& name, const std::string& fallback = "") const {
    return has(name) ? values.at(name).back() : fallback;
  }

  std::optional<std::uint64_t> whole(const std::string& name, std::uint64_t low = 0,
                                     std::uint64_t high = UINT64_MAX) const;

  /// More than one of `names` is an Error.
  void allow_one_of(const std::vector<std::string>& names) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  Options options;
  std::function<Exit(const Arguments&)> run;
  bool takes_program = false;
};

/// Parses the command line and runs the command that it names. Bad usage is an Error.
Exit dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

Command devices_command();
Command plan_command();
Command sweep_command();
Command report_command();
Command tune_command();
Command gate_command();
Command occupancy_command();
Command inspect_command();
Command audit_command();

}  // namespace gridfit::tools::cli
