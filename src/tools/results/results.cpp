#include "tools/results/results.hpp"

#include "tools/results/statistics.hpp"
#include "tools/support/text.hpp"

#include <array>

namespace gridfit::tools {

std::string_view to_string(Status status) {
  constexpr std::array names{"ok", "skipped", "failed"};
  return names[static_cast<std::size_t>(status)];
}

std::vector<double> Row::costs() const {
  std::vector<double> result = figures();
  if (higher_is_better()) {
    for (double& figure : result) figure = 1 / figure;
  }
  return result;
}

double Row::typical() const { return metrics.empty() ? typical_ns() : median(metrics); }

double Row::typical_ns() const {
  return times.empty() ? aggregate.value_or(Aggregate()).mean : median(times);
}

double Row::sample_count() const {
  return times.empty() && aggregate ? aggregate->count : static_cast<double>(times.size());
}

std::string describe_device(const Fields<std::string>& context) {
  std::string text = context.get("device");
  if (text == context.get("arch")) text.clear();
  if (context.find("arch") != nullptr) {
    const std::string chip =
        fmt::format("{}, {} CUs", context.get("arch"), context.get("cus", "?"));
    text = text.empty() ? chip : fmt::format("{} ({})", text, chip);
  }
  if (const std::string* platform = context.find("platform")) {
    text += fmt::format("{}on the {} platform", text.empty() ? "" : " ", *platform);
  }
  return text;
}

}  // namespace gridfit::tools
