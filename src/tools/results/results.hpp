#pragma once

#include "tools/results/kernel_counts.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridfit::tools {

/// A few named values, in the order in which they were set.
template <class T>
class Fields {
 public:
  using Items = std::vector<std::pair<std::string, T>>;

  const T* find(std::string_view key) const {
    for (const auto& item : items_) {
      if (item.first == key) return &item.second;
    }
    return nullptr;
  }

  T get(std::string_view key, const T& fallback = {}) const {
    const T* const value = find(key);
    return value != nullptr ? *value : fallback;
  }

  void set(std::string_view key, T value) {
    for (auto& item : items_) {
      if (item.first != key) continue;
      item.second = std::move(value);
      return;
    }
    items_.emplace_back(key, std::move(value));
  }

  void reserve(std::size_t count) { items_.reserve(count); }

  typename Items::const_iterator begin() const { return items_.begin(); }
  typename Items::const_iterator end() const { return items_.end(); }

 private:
  Items items_;
};

/// All that some files keep of their samples.
struct Aggregate {
  double mean = 0;
  double deviation = 0;
  double count = 1;
};

enum class Status : std::uint8_t { ok, skipped, failed };
std::string_view to_string(Status status);

/// Every sample of one benchmark name.
struct Row {
  std::string name;
  Status status = Status::ok;
  std::string message;
  std::vector<double> times;    ///< Nanoseconds per launch, or per run of an application.
  std::vector<double> metrics;  ///< What an application printed, which then counts instead.
  std::optional<Aggregate> aggregate;
  Fields<std::string> labels;
  Fields<double> numbers;

  /// A log's row has its one kernel, and an application's has all of its own.
  std::vector<KernelCounts> kernels;

  const std::vector<double>& figures() const { return metrics.empty() ? times : metrics; }
  bool higher_is_better() const { return labels.get("better") == "higher"; }
  bool is_measured() const { return status == Status::ok && (!times.empty() || aggregate); }

  /// The figures, turned so that lower is better.
  std::vector<double> costs() const;

  /// The median figure, or the mean where there are no samples.
  double typical() const;
  double typical_ns() const;
  double sample_count() const;
};

struct Results {
  Fields<std::string> context;
  std::vector<Row> rows;

  /// Why these are not a whole sweep: a missing shard, say, or an interruption.
  std::vector<std::string> problems;

  bool is_launch_log() const { return context.find("gridfit_log") != nullptr; }
  bool is_from_cpu_platform() const { return context.get("platform") == "cpu"; }
};

/// "Instinct MI300X (gfx942, 304 CUs) on the cpu platform". Results from the same kind of device
/// give the same text, and a file that names none gives none.
std::string describe_device(const Fields<std::string>& context);

inline constexpr int results_format = 1;
inline constexpr std::uint64_t most_shards = 100'000;

/// As Google Benchmark JSON.
std::string to_json(const Results& results);

/// Reads Google Benchmark or NVBench JSON, or a launch log, whose rows have counts and no times.
Results read_results_file(const std::string& path);

/// Whether `path` is a folder, or JSON whose benchmarks are objects: in a spec they are names.
bool holds_results(const std::string& path);

/// Merges files and folders of shards. What is missing, duplicated or foreign is in `problems`.
Results read_results(const std::vector<std::string>& paths);

}  // namespace gridfit::tools
