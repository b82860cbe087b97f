#pragma once

// Results files are Google Benchmark's JSON, with an entry per sample and some keys of our own.

#include "tools/results/results.hpp"

namespace gridfit::tools {

void read_context(const Record& record, RunContext& context);

/// One entry of "benchmarks": a sample, an aggregate or a failure.
void read_benchmark_entry(const Record& record, RowIndex& rows);

/// One entry of "application_kernels".
void read_application_kernel(const Record& record, RowIndex& rows);

void write_json(JsonWriter& json, const Run& run);

/// The steps of write_json, for a file that grows. The first leaves "benchmarks" open.
void write_start_of_run(JsonWriter& json, const RunContext& context);
void write_entries(JsonWriter& json, const Row& row, std::size_t first_sample);

/// As the object "context".
void write_context(JsonWriter& json, const RunContext& context);

}  // namespace gridfit::tools
