#include "protocol/messages.hpp"
#include "tools/results/kernel_counts_json.hpp"
#include "tools/results/results.hpp"
#include "tools/support/json.hpp"

#include <fmt/chrono.h>

#include <algorithm>

namespace gridfit::tools {
namespace {

Json sample_json(const Row& row, std::size_t index) {
  const double ns = index < row.times.size() ? row.times[index] : 0;
  Json json{{"name", row.name},
            {"run_name", row.name},
            {"run_type", "iteration"},
            {"repetitions", std::max<std::size_t>(row.times.size(), 1)},
            {"repetition_index", index},
            {"threads", 1},
            {"iterations", json_number(row.numbers.get("iterations", 1))},
            {"real_time", ns},
            {"cpu_time", ns},
            {"time_unit", "ns"}};
  for (const auto& [key, label] : row.labels) json[key] = label;
  for (const auto& [key, number] : row.numbers) json[key] = json_number(number);
  if (index < row.metrics.size()) json["metric"] = row.metrics[index];
  if (ns > 0) {
    if (const double* bytes = row.numbers.find("bytes"))
      json["bytes_per_second"] = *bytes / ns * 1e9;
    for (const auto& [key, bytes] : row.numbers) {
      if (key.ends_with("_bytes")) json[key.substr(0, key.rfind('_'))] = bytes / ns;
    }
  }
  return json;
}

Json problem_json(const Row& row) {
  Json json = sample_json(row, row.times.size());
  const bool skipped = row.status == Status::skipped;
  json[skipped ? "skipped" : "error_occurred"] = true;
  json[skipped ? "skip_message" : "error_message"] = row.message;
  return json;
}

}  // namespace

std::string to_json(const Results& results) {
  Json context{{"gridfit_format", std::to_string(results_format)},
               {"gridfit_version", GRIDFIT_VERSION},
               {"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))}};
  for (const auto& [key, value] : results.context) context[key] = value;
  if (results.is_from_cpu_platform()) context["note"] = protocol::cpu_note;

  JsonArray samples;
  JsonArray kernels;
  for (const Row& row : results.rows) {
    if (row.status != Status::ok) samples.add(problem_json(row));
    for (std::size_t i = 0; row.is_measured() && i < row.times.size(); ++i)
      samples.add(sample_json(row, i));
    for (const KernelCounts& kernel : row.kernels)
      kernels.add(to_json(kernel, {{"row", row.name}}));
  }
  return open_with_key({{"context", context}}, "benchmarks") + samples.take() +
         (kernels.empty() ? "" : ",\n  \"application_kernels\": " + kernels.take()) + "\n}\n";
}

}  // namespace gridfit::tools
