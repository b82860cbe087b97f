#pragma once

#include "tools/support/text.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace gridfit::tools::cli {

struct Usage {
  std::string names;        ///< "--out", "--blocks,--block", or "FILE" for what has no flag.
  std::string placeholder;  ///< Ends in "..." if it may be repeated.
  std::string help;
};

/// The names of those flags of some group that were given.
using GivenFlags = std::vector<std::string>;

/// Binds one command's options to its fields. This is CLI11, kept out of sight because it is slow
/// to compile.
class Flags {
 public:
  using Texts = std::vector<std::string>;

  explicit Flags(CLI::App& app) : app_(&app) {}

  void describe(const std::string& command, const std::string& summary,
                const Texts& examples) const;

  void add_switch(const std::string& name, const std::string& help, bool& field) const;

  /// `take` gets the values, if there are any, and the flag's name.
  void add_callback(const Usage& usage,
                    std::function<void(const Texts&, const std::string& flag)> take) const;

  /// `parse(text, flag)` gives the field's value, or an Error that names the flag.
  template <class Field, class Parse>
  void add(const Usage& usage, Field& field, Parse parse) const {
    add_callback(usage, [&field, parse](const Texts& texts, const std::string& flag) {
      field = parse(texts.back(), flag);
    });
  }

  void add(const Usage& usage, std::string& field) const;
  void add(const Usage& usage, std::optional<std::string>& field) const;
  void add(const Usage& usage, Texts& field) const;

  /// Each of `names` has been added already.
  void allow_one_of(const Texts& names) const;

  /// What is added through the result also notes its name in `given`, if it is given.
  Flags noted_in(GivenFlags& given) const;

 private:
  CLI::App* app_;
  std::vector<GivenFlags*> groups_;
};

/// A parser for Flags::add.
template <class Whole = std::uint64_t>
auto whole(std::uint64_t low = 0, std::uint64_t high = UINT64_MAX) {
  return [=](std::string_view text, std::string_view flag) {
    return static_cast<Whole>(parse_whole(text, flag, low, high));
  };
}

}  // namespace gridfit::tools::cli
