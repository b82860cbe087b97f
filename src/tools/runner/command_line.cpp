#include "tools/runner/command_line.hpp"

#include "tools/support/text.hpp"

#include <utility>

namespace gridfit::tools {

std::vector<std::string> split_command(std::string_view command) {
  const auto is_one_of = [](char c, std::string_view these) {
    return these.find(c) != std::string_view::npos;
  };
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && is_one_of(c, " \t\r\n")) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && is_one_of(command[i + 1], "\"\\$`")));
    if (escapes) {
      words.back() += command[++i];
    } else if (quote == 0 ? is_one_of(c, "'\"") : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && is_one_of(c, "|&;<>")) {
      fail("'{}' is run with no shell, so its {} would do nothing: quote it, or use sh -c",
           shortened(command, 100), c);
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) fail("'{}' has a {} that is never closed", shortened(command, 100), quote);
  if (words.empty()) fail("a command is empty");
  return words;
}

}  // namespace gridfit::tools
