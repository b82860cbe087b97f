#include "tools/cli/output.hpp"

#include <gridfit/detail/names.hpp>

#include "tools/support/output.hpp"
#include "tools/support/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <utility>

namespace gridfit::tools::cli {
namespace {

constexpr std::size_t narrowest_terminal = 80;
bool is_progress_on_screen = false;

void erase_progress() {
  if (std::exchange(is_progress_on_screen, false)) std::fputs("\r\x1b[K", stderr);
}

/// On a terminal, each line replaces the last, and the answer replaces them all.
void show_progress(std::string_view line) {
  if (isatty(STDERR_FILENO) == 0) return warn(line);
  erase_progress();
  std::fputs(shortened(printable(line), narrowest_terminal - 1).c_str(), stderr);
  is_progress_on_screen = true;
}

std::string format_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::max(seconds, 1.0));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

class ProgressPrinter {
 public:
  explicit ProgressPrinter(std::string how_to_shorten)
      : how_to_shorten_(std::move(how_to_shorten)) {}

  void operator()(double share, std::string_view doing) {
    const double now = std::chrono::duration<double>(Clock::now() - start_).count();
    // The pace is taken from the first step on, since setting up is no guide to it.
    if (share < first_share_ || first_share_ == 0) {
      first_share_ = share;
      first_time_ = now;
    }
    const bool has_pace = share > first_share_;
    const bool brings_first_estimate = has_pace && !has_estimated_ && now > 1;
    if (now < next_line_ && !brings_first_estimate) return;
    // Lines thin out, so that a long run does not flood a log.
    next_line_ = now + (is_progress_on_screen ? 1 : std::clamp(now / 2, 2.0, 60.0));
    const double left = has_pace ? (now - first_time_) * (1 - share) / (share - first_share_) : 0;
    show_progress(fmt::format("{:3.0f}%{}: {}", 100 * share,
                              has_pace ? ", about " + format_duration(left) + " left" : "", doing));
    has_estimated_ |= has_pace;
    if (left > 60 && !how_to_shorten_.empty())
      warn("to shorten it: " + std::exchange(how_to_shorten_, {}));
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string how_to_shorten_;
  Clock::time_point start_ = Clock::now();
  double next_line_ = 0;
  double first_share_ = 0;
  double first_time_ = 0;
  bool has_estimated_ = false;
};

}  // namespace

void print(std::string_view text) {
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno == EPIPE) return;  // As with `| head`: the reader has all that it wants.
  fail("cannot write to standard output: {}", std::strerror(errno));
}

void warn(std::string_view message) {
  erase_progress();
  std::fputs(("gridfit: " + printable(message) + '\n').c_str(), stderr);
}

void print_json(const JsonContent& content) { stream_json(content, print); }

void add_json_switch(const Flags& flags, bool& as_json) {
  flags.add_switch("--json", "Print JSON", as_json);
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(path, input, ignored))
      fail("--out: '{}' is also an input: give another file", path);
  }
  check_writable(path);
}

void Destination::declare(const Flags& flags) {
  add_json_switch(flags, as_json_);
  flags.add(
      {"--format", "FORMAT", "table, markdown, csv or html (by the ending of --out, else table)"},
      format_, [](std::string_view name, std::string_view) { return parse_format(name); });
  flags.add({"--out", "FILE", "Write to this file instead of printing"}, path_);
  flags.allow_one_of({"--json", "--format"});
}

void Destination::check(const std::vector<std::string>& inputs) const {
  if (path_) check_output(*path_, inputs);
}

void Destination::deliver(const std::vector<std::string>& inputs,
                          const std::function<Document(Format)>& document,
                          const JsonContent& json) const {
  const std::string ending =
      detail::lowercase(std::filesystem::path(path_.value_or("")).extension().string());
  if (as_json_ || (!format_ && ending == ".json"))
    return path_ ? write_file(*path_, json_text(json)) : print_json(json);
  const bool names_a_format = ending == ".md" || ending == ".csv" || ending == ".html";
  const Format format =
      format_.value_or(names_a_format ? parse_format(ending.substr(1)) : Format::table);
  Document shown = document(format);
  if (!inputs.empty()) shown.title += ": " + shortened(inputs.front(), 200);
  if (inputs.size() > 1) shown.title += fmt::format(" and {} more", inputs.size() - 1);
  const std::string text = render(shown, format);
  path_ ? write_file(*path_, text) : print(text);
}

Progress progress_printer(std::string how_to_shorten) {
  return ProgressPrinter(std::move(how_to_shorten));
}

}  // namespace gridfit::tools::cli
