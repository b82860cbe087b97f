#include "gate/thresholds.hpp"

#include "core/settings.hpp"
#include "io/json_reader.hpp"
#include "io/text.hpp"

namespace gridfit {

double parse_threshold(std::string_view text, std::string_view origin) {
  text = trim(text);
  const bool has_sign = text.ends_with('%');
  const double percent = to_number(text.substr(0, text.size() - (has_sign ? 1 : 0))).value_or(-1);
  if (!(percent >= 0 && percent <= 1e6)) {
    fail("{}: '{}' is not a threshold: give a percentage, such as 3%", origin, shortened(text, 60));
  }
  if (!has_sign && percent > 0 && percent < 1) {
    fail("{}: '{}' is ambiguous: give {:g}% or {:g}%", origin, text, 100 * percent, percent);
  }
  return percent / 100;
}

void Thresholds::read_file(const std::string& path) {
  bool is_object = false;
  const auto read_root = [&](const Record& record) {
    is_object = true;
    for (std::size_t i = 0; i < record.size(); ++i) {
      const std::string key(record[i].key);
      const std::string origin = fmt::format("\"{}\"", shortened(key, 100));
      const double threshold = parse_threshold(record[i].value, origin);
      by_name_.emplace(key, threshold);
      by_pattern_.emplace_back(detail::name_filter(key, origin), threshold);
    }
  };
  located(path, [&] {
    Input input(path);
    read_json(input, {{"", read_root, Keep::also_empty}});
    if (!is_object) fail("thresholds are a JSON object, such as {{\"^saxpy/\": \"5%\"}}");
  });
}

double Thresholds::of(const std::string& name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
  for (const auto& [matches, threshold] : by_pattern_) {
    if (matches(name)) return threshold;
  }
  return usual_;
}

}  // namespace gridfit
