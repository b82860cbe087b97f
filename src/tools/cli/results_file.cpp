#include "tools/cli/results_file.hpp"

#include "tools/cli/output.hpp"
#include "tools/results/google_benchmark.hpp"
#include "tools/support/output.hpp"

#include <cstdio>

namespace gridfit::tools::cli {

ResultsFile::ResultsFile(std::string path) : path_(std::move(path)), partial_path_(path_) {
  if (is_stream(path_)) return;
  // Not a name that ends in .json, which would be read along with its folder.
  if (has_content(path_)) partial_path_ += ".partial";
  journal_.emplace(partial_path_);
}

void ResultsFile::keep(const RunContext& context, const Row& row) try {
  if (journal_) journal_->add(context, row);
} catch (const Error& error) {
  warn(fmt::format("rows will not be saved until the end: {}", error.what()));
  journal_.reset();
}

void ResultsFile::save(const Run& run) {
  journal_.reset();
  const bool is_whole = !run.context.is_partial;
  write_file(is_whole ? path_ : partial_path_,
             json_text([&](JsonWriter& json) { write_json(json, run); }));
  if (is_whole && partial_path_ != path_) std::remove(partial_path_.c_str());
}

}  // namespace gridfit::tools::cli
