#include "tools/runner/answers.hpp"

#include "tools/support/input.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

namespace gridfit::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_answer = std::size_t{1} << 30;

/// No file that was just written has this date.
const fs::file_time_type long_ago =
    fs::file_time_type::clock::now() - std::chrono::hours(24 * 365 * 20);

struct Number {
  double value = 0;
  std::size_t size = 0;  ///< 0: the text does not start with one.
};

Number number_at(std::string_view text) {
  Number number;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number.value);
  if (error == std::errc() && std::isfinite(number.value))
    number.size = static_cast<std::size_t>(end - text.data());
  return number;
}

/// Where two texts part ways.
struct Parting {
  std::size_t in_first;
  std::size_t in_second;
};

std::optional<Parting> parting_of(std::string_view a, std::string_view b,
                                  std::optional<double> tolerance) {
  if (a == b) return std::nullopt;
  Parting at{0, 0};
  while (at.in_first < a.size() && at.in_second < b.size()) {
    const Number x = tolerance ? number_at(a.substr(at.in_first)) : Number();
    const Number y = tolerance ? number_at(b.substr(at.in_second)) : Number();
    if (x.size > 0 && y.size > 0) {
      if (std::abs(x.value - y.value) > *tolerance * std::max(std::abs(x.value), std::abs(y.value)))
        return at;
      at = {at.in_first + x.size, at.in_second + y.size};
    } else if (a[at.in_first] == b[at.in_second]) {
      at = {at.in_first + 1, at.in_second + 1};
    } else {
      return at;
    }
  }
  const bool both_ended = at.in_first == a.size() && at.in_second == b.size();
  return both_ended ? std::nullopt : std::optional(at);
}

/// The part of its line that lies around `place`.
std::string around(std::string_view text, std::size_t place) {
  constexpr std::size_t reach = 40;
  const std::size_t line = text.substr(0, place).rfind('\n') + 1;
  const std::size_t start = std::max(line, place - std::min(place, reach));
  const std::size_t end = std::min(text.find('\n', place), place + reach);
  return start >= text.size() ? "nothing" : fmt::format("'{}'", text.substr(start, end - start));
}

std::string as_lines(const std::vector<std::string>& matches) {
  std::string text;
  for (const std::string& match : matches) text.append(match) += '\n';
  return text;
}

std::vector<std::string> sorted(std::vector<std::string> matches) {
  std::ranges::sort(matches);
  return matches;
}

}  // namespace

AnswerCheck::AnswerCheck(Options options) : options_(std::move(options)) {
  if (!options_.pattern.empty()) pattern_.emplace(options_.pattern, "--verify");
}

void AnswerCheck::start_run() {
  answer_ = {};
  printed_bytes_ = 0;
  std::error_code not_there_yet;
  for (const std::string& path : options_.files) fs::last_write_time(path, long_ago, not_there_yet);
}

void AnswerCheck::read_output(std::string_view lines) {
  if (!pattern_) return;
  for (std::string& match : pattern_->all_in(lines)) {
    printed_bytes_ += sizeof(std::string) + match.size();
    if (printed_bytes_ > largest_answer) fail("--verify matches more than the limit of 1 GiB");
    answer_.printed.push_back(std::move(match));
  }
}

std::optional<std::string> AnswerCheck::difference_from_first(const std::string& run) const {
  const auto described = [&](const std::string& what, std::string_view first, std::string_view now,
                             Parting at) {
    return fmt::format("the answer is wrong: {} {} under {}, and {} under {}", what,
                       around(now, at.in_second), run, around(first, at.in_first), first_run_);
  };
  const std::string first = as_lines(first_->printed);
  const std::string now = as_lines(answer_.printed);
  // Several processes print in no fixed order.
  if (const auto at = parting_of(first, now, options_.tolerance);
      at && parting_of(as_lines(sorted(first_->printed)), as_lines(sorted(answer_.printed)),
                       options_.tolerance)) {
    return described("--verify matched", first, now, *at);
  }
  for (std::size_t i = 0; i < options_.files.size(); ++i) {
    const std::string_view file = answer_.files[i];
    const auto at = parting_of(first_->files[i], file, options_.tolerance);
    if (!at) continue;
    const auto line = 1 + std::ranges::count(file.substr(0, at->in_second), '\n');
    return described(fmt::format("line {} of {} has", line, options_.files[i]), first_->files[i],
                     file, *at);
  }
  return std::nullopt;
}

std::optional<std::string> AnswerCheck::finish_run(const std::string& run) {
  if (pattern_ && !first_ && answer_.printed.empty())
    return "no line of the output matches --verify";
  for (const std::string& path : options_.files) {
    std::error_code missing;
    if (fs::last_write_time(path, missing) <= long_ago + std::chrono::hours(1)) {
      found_a_difference_ |= first_.has_value();
      return fmt::format("the program did not write {} under {}", path, run);
    }
    answer_.files.push_back(located(path, [&] { return Input(path).rest(largest_answer); }));
  }
  if (!first_) {
    first_ = std::move(answer_);
    first_run_ = run;
    return std::nullopt;
  }
  std::optional<std::string> difference = difference_from_first(run);
  found_a_difference_ |= difference.has_value();
  return difference;
}

double parse_tolerance(std::string_view text, std::string_view flag) {
  const bool is_percent = text.ends_with('%');
  const double number = to_number(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1);
  const double share = is_percent ? number / 100 : number;
  if (share >= 0 && share < 1) return share;
  fail("{}: '{}' is not allowed: give a share below 1, such as 1e-6 or 0.1%", flag,
       shortened(text, 60));
}

}  // namespace gridfit::tools
