#include "tools/results/primbench.hpp"

#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <cmath>

namespace gridfit::tools {
namespace {

double number_or_nan(const Record& record, std::string_view key) {
  return record.number(key).value_or(NAN);
}

/// From the best figure that the file has: every batch, the last one, or the one that sized them.
double mean_ns_per_call(const Record& record) {
  const auto ratio = [&](std::string_view time, std::string_view calls) {
    return number_or_nan(record, time) / number_or_nan(record, calls);
  };
  if (record.find("elapsed_secs.gpu") && record.find("calls.kernel_calls"))
    return 1e9 * ratio("elapsed_secs.gpu", "calls.kernel_calls");
  if (record.find("items") && record.find("items_per_second"))
    return 1e9 * ratio("items", "items_per_second");
  return 1e6 * ratio("calls.ms_per_batch", "calls.kernel_calls_per_batch");
}

}  // namespace

void PrimbenchReader::read_context(const Record& record, RunContext& context) {
  const std::optional<std::string_view> version = record.find("results_version");
  if (!version) return;
  if (!version->starts_with("4.")) {
    fail("it has primbench's results_version {}, and this gridfit reads only 4",
         shortened(*version, 60));
  }
  has_context_ = true;
  algorithm_ = record.text("general.algorithm");
  is_hot_ = record.find("settings.hot") == "true";
  noise_window_ = record.number("settings.batch_window_size").value_or(noise_window_);
  context.device.name = record.text("general.gpu.name");
  context.device.arch = without_features(record.text("general.gpu.arch"));
  context.commit = record.text("general.commit_hash");
  context.is_unoptimised = record.find("general.library_build_type") == "debug";
}

void PrimbenchReader::read_batch(const Record& record) {
  batch_ns_.push_back(1e6 * number_or_nan(record, "batch_ms"));
}

void PrimbenchReader::read_specialization(const Record& record, RowIndex& rows) {
  if (!has_context_) fail("it has \"specializations\", but no primbench \"context\" before them");
  if (!record.find("name")) fail("a specialization has no \"name\"");
  // Times for another size or state of the cache measure something else.
  std::string name = algorithm_ + "/" + record.text("name");
  if (record.find("items")) name += "/items:" + record.text("items");
  Row& row = rows.add(is_hot_ ? name + "/hot" : name);

  const double calls = number_or_nan(record, "calls.kernel_calls_per_batch");
  for (const double ns : batch_ns_) row.add_time(ns / calls);
  if (batch_ns_.empty()) {
    const double mean = mean_ns_per_call(record);
    row.set_aggregate(mean, mean * number_or_nan(record, "noise_percent") / 100,
                      std::fmin(noise_window_, number_or_nan(record, "calls.batches")));
  }
  batch_ns_.clear();
}

}  // namespace gridfit::tools
