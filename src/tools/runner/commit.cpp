#include "tools/runner/commit.hpp"

#include "tools/runner/process.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools {

std::string commit_at(const std::string& folder) {
  std::optional<Process> git;
  try {
    git.emplace(std::vector<std::string>{"git", "-C", folder, "rev-parse", "--verify", "HEAD"},
                Environment());
  } catch (const Error&) {
    return "";
  }
  git->close_input();
  git->allow(Seconds(10));
  std::string output;
  for (std::string lines; !(lines = git->read_lines()).empty();) output += lines;
  for (const std::string& line : split(output, "\n")) {
    // Warnings come the same way.
    if (git->succeeded() && line.find_first_not_of("0123456789abcdef") == std::string::npos)
      return line;
  }
  return "";
}

}  // namespace gridfit::tools
