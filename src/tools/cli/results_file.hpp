#pragma once

#include "tools/results/journal.hpp"
#include "tools/runner/target.hpp"

namespace gridfit::tools::cli {

/// Where a run is saved. Until it is whole it goes to partial_path(), which is the path itself
/// only if that would replace nothing.
class ResultsFile {
 public:
  explicit ResultsFile(std::string path);

  const std::string& partial_path() const { return partial_path_; }

  /// Adds the row's new samples to the partial file. A failure is only a warning.
  void keep(const RunContext& context, const Row& row);

  /// Writes all of `run` at once. A whole run takes the place of the partial file.
  void save(const Run& run);

 private:
  std::string path_;
  std::string partial_path_;
  std::optional<Journal> journal_;
};

/// Keeps rows in `file`, if there is one.
inline KeepRow keeper_for(std::optional<ResultsFile>& file) {
  return [&file](const RunContext& context, const Row& row) {
    if (file) file->keep(context, row);
  };
}

}  // namespace gridfit::tools::cli
