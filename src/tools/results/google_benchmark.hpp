#pragma once

// Results files are Google Benchmark's JSON, with an entry per sample and some keys of our own.

#include "tools/results/results.hpp"

#include <map>

namespace gridfit::tools {

void read_context(const Record& record, RunContext& context);

/// Gathers the entries of "benchmarks" into rows. Benchmarks that share a name get a row each.
class BenchmarkReader {
 public:
  explicit BenchmarkReader(RowIndex& rows) : rows_(rows) {}

  /// A sample, an aggregate or a failure.
  void read_entry(const Record& record);

 private:
  Row& row_for(const Record& record, const std::string& name, std::string_view aggregate);

  RowIndex& rows_;
  std::map<std::pair<std::string, std::uint64_t>, Row*> namesakes_;  ///< By name and family.
};

/// One entry of "application_kernels".
void read_application_kernel(const Record& record, RowIndex& rows);

void write_json(JsonWriter& json, const Run& run);

/// The steps of write_json, for a file that grows. The first leaves "benchmarks" open.
void write_start_of_run(JsonWriter& json, const RunContext& context);
void write_entries(JsonWriter& json, const Row& row, std::size_t first_sample);

/// As the object "context".
void write_context(JsonWriter& json, const RunContext& context);

}  // namespace gridfit::tools
