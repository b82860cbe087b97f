#include "tools/results/nvbench.hpp"

#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <cmath>
#include <utility>

namespace gridfit::tools {

void NvbenchReader::read_device(const Record& record, RunDevice& device) {
  device.name = devices_ += (devices_.empty() ? "" : " and ") + record.text("name");
}

void NvbenchReader::read_summary(const Record& record) {
  for (int i = 0; const auto name = record.find(fmt::format("data.{}.name", i)); ++i) {
    if (name != "value") continue;
    const auto value = to_number(record.text(fmt::format("data.{}.value", i)));
    if (value) summaries_[record.text("tag")] = *value;
    break;
  }
}

double NvbenchReader::summary(const std::string& tag) const {
  const auto found = summaries_.find(tag);
  return found != summaries_.end() && std::isfinite(found->second * 1e9) ? found->second : NAN;
}

void NvbenchReader::read_state(const Record& record) {
  Row& row = states_.emplace_back();
  row.name = record.text("name");
  const double mean = summary("nv/cold/time/gpu/mean") * 1e9;
  const double deviation = mean * summary("nv/cold/time/gpu/stdev/relative");
  const double count = summary("nv/cold/sample_size");
  if (record.find("is_skipped") == "true") {
    row.mark(Status::skipped, record.text("skip_reason"));
  } else if (mean >= 0) {
    const bool has_spread =
        std::isfinite(deviation) && deviation >= 0 && count >= 1 && count <= 1e9;
    row.aggregate = has_spread ? Aggregate{mean, deviation, count} : Aggregate{mean};
  } else {
    row.mark(Status::failed, "it has no cold GPU time");
  }
  summaries_.clear();
}

bool NvbenchReader::read_benchmark(const Record& record, RowIndex& rows) {
  if (states_.empty()) return !devices_.empty();
  for (const Row& state : std::exchange(states_, {})) {
    Row& row = rows[record.text("name") + "/" + state.name];
    row.status = state.status;
    row.message = state.message;
    row.aggregate = state.aggregate;
  }
  return true;
}

}  // namespace gridfit::tools
