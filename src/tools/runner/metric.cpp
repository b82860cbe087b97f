#include "tools/runner/metric.hpp"

#include "tools/support/text.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

namespace gridfit::tools {
namespace {

/// 1,024 or 1,5, unless it is part of a longer row of CSV; else 12, 1.5 or 1.2e+06.
constexpr const char* any_number =
    R"((?<![\d.,])\d+(?:,\d{3})*,\d+(?:\.\d+)?(?![\d,]|\.\d)|(?:\d+\.|(?<![\w.])\.)?\d+(?:[eE][-+]?\d+)?)";

struct Span {
  std::size_t start;
  std::size_t end;
};

struct Match {
  Span whole;
  Span group;
};

}  // namespace

class Metric::Pattern {
 public:
  Pattern(const std::string& text, std::string_view flag) {
    int error = 0;
    std::size_t offset = 0;
    code_.reset(pcre2_compile(bytes(text), text.size(), 0, &error, &offset, nullptr));
    if (code_) return;
    std::array<char, 200> reason{};
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(reason.data()), reason.size());
    fail("{}: '{}' is not a regular expression: {}", flag, text, reason.data());
  }

  std::optional<Match> find(std::string_view line, std::size_t from) {
    if (pcre2_match(code_.get(), bytes(line), line.size(), from, PCRE2_NOTEMPTY, found_.get(),
                    nullptr) < 0) {
      return std::nullopt;
    }
    const std::size_t* const at = pcre2_get_ovector_pointer(found_.get());
    std::uint32_t groups = 0;
    pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
    const Span whole{at[0], at[1]};
    return Match{whole, groups > 0 && at[2] != PCRE2_UNSET ? Span{at[2], at[3]} : whole};
  }

 private:
  static PCRE2_SPTR bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
  }

  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> found_{
      pcre2_match_data_create(2, nullptr), pcre2_match_data_free};
};

Metric::Metric(const std::string& pattern, std::string_view flag)
    : figure_(std::make_shared<Pattern>(pattern, flag)),
      number_(std::make_shared<Pattern>(any_number, flag)) {}

std::vector<std::string> Metric::all_in_line(std::string_view line) const {
  std::vector<std::string> figures;
  std::optional<Match> number;
  for (auto match = figure_->find(line, 0); match; match = figure_->find(line, match->whole.end)) {
    if (figures.empty()) number = number_->find(line, 0);
    // On a side where the pattern goes on beyond its group, the user has said where the figure
    // ends.
    auto [start, end] = match->group;
    const bool start_is_open = start == match->whole.start;
    const bool end_is_open = end == match->whole.end;
    for (; number && number->whole.start < end; number = number_->find(line, number->whole.end)) {
      if (number->whole.end <= start) continue;
      if (start_is_open) start = std::min(start, number->whole.start);
      if (end_is_open) end = std::max(end, number->whole.end);
    }
    match->whole.end = std::max(match->whole.end, end);
    figures.emplace_back(line.substr(start, end - start));
  }
  return figures;
}

std::vector<std::string> Metric::all_in(std::string_view lines) const {
  std::vector<std::string> figures;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find_first_of("\r\n"));
    std::ranges::move(all_in_line(line), std::back_inserter(figures));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return figures;
}

std::optional<std::string> Metric::last_in(std::string_view lines) const {
  while (!lines.empty()) {
    const std::size_t start = lines.find_last_of("\r\n") + 1;
    if (auto figures = all_in_line(lines.substr(start)); !figures.empty()) return figures.back();
    lines = lines.substr(0, start == 0 ? 0 : start - 1);
  }
  return std::nullopt;
}

void MetricSearch::add(std::string lines) {
  constexpr std::size_t most_unread_bytes = std::size_t{256} << 20;
  unread_bytes_ += sizeof(std::string) + lines.capacity();
  unread_.push_back(std::move(lines));
  if (unread_bytes_ > most_unread_bytes) figure();
}

std::optional<std::string> MetricSearch::figure() {
  for (; !unread_.empty(); unread_.pop_back()) {
    if (const auto found = metric_.last_in(unread_.back())) {
      figure_ = found;
      break;
    }
  }
  unread_.clear();
  unread_bytes_ = 0;
  return figure_;
}

}  // namespace gridfit::tools
