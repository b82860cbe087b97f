#include "tools/results/nvbench.hpp"

#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace gridfit::tools {
namespace {

/// A state is judged by the first of these that it has.
struct Measurement {
  std::string_view tag;
  std::string_view clock;
};
constexpr std::array<Measurement, 3> measurements{
    {{"nv/cold", "gpu"}, {"nv/cpu_only", "cpu"}, {"nv/batch", "gpu"}}};

/// Until December 2021 a summary had a title and no tag.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> tags_by_title{
    {{"Number of Samples (Cold)", "nv/cold/sample_size"},
     {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
     {"GPU Relative Standard Deviation (Cold)", "nv/cold/time/gpu/stdev/relative"}}};

}  // namespace

void NvbenchReader::check_version(const Record& root) {
  const std::string_view major = root.find("meta.version.json.major").value_or("1");
  if (major != "1")
    fail("it has NVBench's JSON version {}, and this gridfit reads only 1", shortened(major, 60));
}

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
  return found != summaries_.end() ? found->second : NAN;
}

void NvbenchReader::set_times(Row& row) const {
  for (const auto& [tag, clock] : measurements) {
    const std::string time = fmt::format("{}/time/{}/", tag, clock);
    if (!summaries_.contains(time + "mean")) continue;
    const double mean = 1e9 * summary(time + "mean");
    row.set_aggregate(mean, mean * summary(time + "stdev/relative"),
                      summary(fmt::format("{}/sample_size", tag)));
    const double median = 1e9 * summary(time + "median");
    const double range =
        std::fmax(1e9 * summary(time + "iqr/absolute"), median * summary(time + "iqr/relative"));
    if (row.aggregate && std::isfinite(median) && median > 0)
      row.aggregate->set_median(median, range);
    return;
  }
  row.mark(Status::failed, "it has no GPU or CPU time");
}

void NvbenchReader::end_state(std::string_view name, bool is_skipped,
                              std::string_view skip_reason) {
  Row& row = states_.emplace_back();
  row.name = name;
  is_skipped ? row.mark(Status::skipped, std::string(skip_reason)) : set_times(row);
  summaries_.clear();
}

void NvbenchReader::read_state(const Record& record) {
  end_state(record.text("name"), record.find("is_skipped") == "true", record.text("skip_reason"));
}

/// States and summaries were then objects, keyed by name, so they arrive inside their benchmark.
void NvbenchReader::read_states_of_2021(const Record& benchmark) {
  constexpr std::string_view start = "states.";
  constexpr std::string_view last_key = ".is_skipped";
  for (std::size_t i = 0; i < benchmark.size(); ++i) {
    const Record::Field field = benchmark[i];
    if (!field.key.starts_with(start)) continue;
    const std::string_view key = field.key.substr(start.size());
    for (const auto& [title, tag] : tags_by_title) {
      if (key.ends_with(fmt::format(".summaries.{}.value.value", title)))
        summaries_[std::string(tag)] = to_number(field.value).value_or(NAN);
    }
    if (!key.ends_with(last_key)) continue;
    const std::string_view name = key.substr(0, key.size() - last_key.size());
    const bool is_skipped = field.value == "true";
    end_state(name, is_skipped,
              is_skipped ? benchmark.text(fmt::format("states.{}.skip_reason", name)) : "");
  }
}

bool NvbenchReader::read_benchmark(const Record& record, RowIndex& rows) {
  if (states_.empty() && !devices_.empty()) read_states_of_2021(record);
  if (states_.empty()) return !devices_.empty();
  for (const Row& state : std::exchange(states_, {})) {
    Row& row = rows.add(record.text("name") + "/" + state.name);
    row.status = state.status;
    row.message = state.message;
    row.aggregate = state.aggregate;
  }
  return true;
}

}  // namespace gridfit::tools
