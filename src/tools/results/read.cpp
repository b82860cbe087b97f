#include "tools/results/kernel_counts_json.hpp"
#include "tools/results/results.hpp"
#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <unordered_map>
#include <utility>

namespace gridfit::tools {
namespace {

constexpr std::size_t most_fields = 256;
constexpr std::uint64_t most_samples = 1'000'000'000;

/// Rows by name, in order of first appearance.
class Rows {
 public:
  explicit Rows(std::vector<Row>& rows) : rows_(rows) {}

  Row& operator[](const std::string& name) {
    const auto [place, is_new] = places_.try_emplace(name, rows_.size());
    if (is_new) rows_.emplace_back().name = name;
    return rows_[place->second];
  }

 private:
  std::vector<Row>& rows_;
  std::unordered_map<std::string, std::size_t> places_;
};

void check_field_count(const Record& record) {
  if (record.size() > most_fields) fail("an object has more than {} values", most_fields);
}

double nanoseconds_per(std::string_view unit) {
  if (unit == "ns") return 1;
  if (unit == "us") return 1e3;
  if (unit == "ms") return 1e6;
  if (unit == "s") return 1e9;
  fail("the time unit '{}' is unknown: give ns, us, ms or s", shortened(unit, 60));
}

bool is_usable(double figure) { return std::isfinite(figure) && figure >= 0; }

void mark(Row& row, Status status, std::string message) {
  if (status < row.status) return;
  row.status = status;
  row.message = std::move(message);
}

class GoogleBenchmarkReader {
 public:
  explicit GoogleBenchmarkReader(Rows& rows) : rows_(rows) {}

  void read(const Record& record) {
    check_field_count(record);
    std::string name = record.text("name");
    if (name.empty()) fail("a benchmark has no \"name\"");
    const std::string aggregate = take_aggregate_name(record, name);
    // A complexity fit is no measurement.
    if (aggregate == "BigO" || aggregate == "RMS") return;

    Row& row = rows_[name];
    if (row.times.empty() && !row.aggregate) copy_fields(record, row, aggregate);
    if (record.find("error_occurred") == "true")
      return mark(row, Status::failed, record.text("error_message"));
    if (record.find("skipped") == "true")
      return mark(row, Status::skipped, record.text("skip_message"));
    if (!aggregate.empty() && aggregate != "mean" && aggregate != "stddev") return;

    const std::optional<double> time = record.number("real_time");
    if (!time) fail("'{}' has no \"real_time\"", shortened(name, 100));
    const double ns = *time * nanoseconds_per(record.find("time_unit").value_or("ns"));
    if (aggregate.empty()) return add_sample(row, ns, record.number("metric"));
    if (!row.times.empty()) return;
    Aggregate& kept = row.aggregate ? *row.aggregate : row.aggregate.emplace();
    if (aggregate == "mean") {
      kept.mean = ns;
      if (!is_usable(ns)) mark(row, Status::failed, fmt::format("its time is {}", ns));
    } else if (is_usable(ns)) {
      kept.deviation = ns;
      kept.count = static_cast<double>(
          parse_whole(record.find("repetitions").value_or("1"), "repetitions", 0, most_samples));
    }
  }

 private:
  /// Files from before 2018 mark an aggregate only by the end of its name.
  static std::string take_aggregate_name(const Record& record, std::string& name) {
    const std::optional<std::string_view> run_type = record.find("run_type");
    if (run_type == "iteration") return "";
    std::string given = record.text("aggregate_name");
    for (const std::string_view suffix :
         {given.c_str(), "mean", "median", "stddev", "cv", "BigO", "RMS"}) {
      if (suffix.empty() || !name.ends_with(fmt::format("_{}", suffix))) continue;
      name.resize(name.size() - suffix.size() - 1);
      return std::string(suffix);
    }
    return given;
  }

  static void copy_fields(const Record& record, Row& row, std::string_view aggregate) {
    if (!aggregate.empty() && aggregate != "mean") return;
    constexpr std::array<std::string_view, 12> per_sample{
        "name",     "run_name",  "run_type", "repetitions", "repetition_index", "threads",
        "cpu_time", "real_time", "metric",   "time_unit",   "aggregate_name",   "bytes_per_second"};
    row.labels.reserve(6);
    row.numbers.reserve(record.size() / 2);
    for (std::size_t i = 0; i < record.size(); ++i) {
      const auto [key, value, is_string] = record[i];
      if (std::ranges::find(per_sample, key) != per_sample.end()) continue;
      if (is_string) row.labels.set(key, std::string(value));
      if (const double number = to_number(value).value_or(NAN); std::isfinite(number))
        row.numbers.set(key, number);
    }
  }

  static void add_sample(Row& row, double ns, std::optional<double> metric) {
    if (!is_usable(ns)) return mark(row, Status::failed, fmt::format("its time is {}", ns));
    row.times.push_back(ns);
    // Somebody else's counter may also be called "metric".
    if (row.labels.find("better") == nullptr) return;
    if (!metric || !is_usable(*metric)) return mark(row, Status::failed, "a sample has no metric");
    row.metrics.push_back(*metric);
  }

  Rows& rows_;
};

/// Its summaries end before their state, and its states before their benchmark.
class NvbenchReader {
 public:
  explicit NvbenchReader(Rows& rows) : rows_(rows) {}

  void read_summary(const Record& record) {
    for (int i = 0; const auto name = record.find(fmt::format("data.{}.name", i)); ++i) {
      if (name != "value") continue;
      const auto value = to_number(record.text(fmt::format("data.{}.value", i)));
      if (value) summaries_[record.text("tag")] = *value;
      break;
    }
  }

  void read_state(const Record& record) {
    Row& row = states_.emplace_back();
    row.name = record.text("name");
    const double mean = summary("nv/cold/time/gpu/mean") * 1e9;
    const double deviation = mean * summary("nv/cold/time/gpu/stdev/relative");
    const double count = summary("nv/cold/sample_size");
    if (record.find("is_skipped") == "true") {
      mark(row, Status::skipped, record.text("skip_reason"));
    } else if (!is_usable(mean)) {
      mark(row, Status::failed, "it has no cold GPU time");
    } else {
      row.aggregate = is_usable(deviation) && count >= 1 && count <= most_samples
                          ? Aggregate{mean, deviation, count}
                          : Aggregate{mean};
    }
    summaries_.clear();
  }

  /// False if this is no NVBench benchmark.
  bool read_benchmark(const Record& record) {
    if (states_.empty()) return false;
    for (Row& state : std::exchange(states_, {})) {
      state.name = record.text("name") + "/" + state.name;
      Row& row = rows_[state.name];
      row = std::move(state);
    }
    return true;
  }

 private:
  double summary(const std::string& tag) const {
    const auto found = summaries_.find(tag);
    return found == summaries_.end() ? NAN : found->second;
  }

  Rows& rows_;
  std::unordered_map<std::string, double> summaries_;
  std::vector<Row> states_;
};

/// A launch log gives a row per kernel.
class LogReader {
 public:
  LogReader(Rows& rows, Results& results) : rows_(rows), results_(results) {}

  void read_shape(const Record& record) { shapes_.add(counts_in(record)); }

  void read_kernel(const Record& record) {
    if (!record.find("kernel")) fail("it holds neither results nor a launch log");
    for (const char* key : {"platform", "device", "arch", "cus"}) {
      if (results_.context.find(key) == nullptr) results_.context.set(key, record.text(key));
    }
    KernelCounts counts = counts_in(record);
    counts.add(std::exchange(shapes_, {}));
    std::vector<KernelCounts>& kernels = rows_[counts.kernel].kernels;
    if (kernels.empty()) {
      kernels.push_back(std::move(counts));
    } else {
      kernels.front().add(counts);
    }
  }

 private:
  Rows& rows_;
  Results& results_;
  KernelCounts shapes_;
};

void check_format(std::string_view version, std::string_view key) {
  if (parse_whole(version, key, 1) <= results_format) return;
  fail("it has format {}, and this gridfit reads up to {}: upgrade gridfit", version,
       results_format);
}

Results read_file(Input& input) {
  Results results;
  Rows rows(results.rows);
  GoogleBenchmarkReader google(rows);
  NvbenchReader nvbench(rows);
  LogReader log(rows, results);
  std::string nvbench_devices;

  const auto read_context = [&](const Record& record) {
    check_field_count(record);
    for (std::size_t i = 0; i < record.size(); ++i) {
      results.context.set(record[i].key, std::string(record[i].value));
    }
    check_format(results.context.get("gridfit_format", "1"), "gridfit_format");
  };
  const auto read_root = [&](const Record& record) {
    if (const auto version = record.find("gridfit_log")) {
      check_format(*version, "gridfit_log");
      results.context.set("gridfit_log", std::string(*version));
    } else if (results.rows.empty() && results.context.begin() == results.context.end()) {
      fail("it has no \"benchmarks\", so it is not Google Benchmark or NVBench JSON");
    }
  };
  const auto read_benchmark = [&](const Record& record) {
    if (!nvbench.read_benchmark(record) && nvbench_devices.empty()) google.read(record);
  };
  const auto read_device = [&](const Record& record) {
    nvbench_devices += (nvbench_devices.empty() ? "" : " and ") + record.text("name");
    results.context.set("device", nvbench_devices);
  };
  const auto read_application_kernel = [&](const Record& record) {
    rows[record.text("row")].kernels.push_back(counts_in(record));
  };
  if (!trim(input.peek()).starts_with('{') && !trim(input.peek()).starts_with('/')) {
    fail("it is not a JSON object, as results and launch logs are");
  }
  read_json(input,
            {{"", read_root},
             {"context", read_context},
             {"benchmarks[]", read_benchmark},
             {"benchmarks[].states[]", std::bind_front(&NvbenchReader::read_state, &nvbench)},
             {"benchmarks[].states[].summaries[]",
              std::bind_front(&NvbenchReader::read_summary, &nvbench)},
             {"application_kernels[]", read_application_kernel},
             {"devices[]", read_device},
             {"kernels[]", std::bind_front(&LogReader::read_kernel, &log)},
             {"kernels[].shapes[]", std::bind_front(&LogReader::read_shape, &log)}});
  const auto is_no_kernel = [](const Row& row) { return row.kernels.empty(); };
  if (results.is_launch_log() && std::ranges::any_of(results.rows, is_no_kernel))
    fail("it is a launch log, but has benchmarks too");
  return results;
}

}  // namespace

bool holds_results(const std::string& path) {
  if (std::filesystem::is_directory(path)) return true;
  return located(path, [&] {
    Input input(path);
    bool found = false;
    const auto note = [&found](const Record&) { found = true; };
    read_json(input, {{"context", note, Keep::nothing}, {"benchmarks[]", note, Keep::nothing}});
    return found;
  });
}

Results read_results_file(const std::string& path) {
  return located(path, [&] {
    Input input(path);
    return read_file(input);
  });
}

}  // namespace gridfit::tools
