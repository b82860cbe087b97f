#include "tools/results/results.hpp"
#include "tools/support/input.hpp"
#include "tools/support/text.hpp"

#include <map>
#include <unordered_map>

namespace gridfit::tools {
namespace {

constexpr std::size_t most_named = 20;

/// Tracks which shards of a sweep have been seen.
class Shards {
 public:
  /// Returns why the file does not belong, or nothing.
  std::string add(const Results& results, const std::string& path) {
    const std::vector<std::string> parts = split(results.context.get("shard"), "/");
    if (parts.size() != 2) return "";
    const std::uint64_t count = parse_whole(parts[1], path + ": shard", 1, most_shards);
    const std::uint64_t index = parse_whole(parts[0], path + ": shard", 0, count - 1);
    const std::string sweep = results.context.get("sweep_id");
    if (files_.empty()) {
      count_ = count;
      sweep_ = sweep;
    } else if (count != count_ || sweep != sweep_) {
      return fmt::format("it is shard {}/{} of another sweep than {}", index, count,
                         files_.begin()->second);
    }
    const auto [first, is_new] = files_.try_emplace(index, path);
    return is_new ? ""
                  : fmt::format("shard {}/{} is duplicated: it is also {}", index, count,
                                first->second);
  }

  bool any() const { return !files_.empty(); }

  void name_missing(std::vector<std::string>& problems) const {
    std::size_t missing = 0;
    for (std::uint64_t index = 0; index < count_; ++index) {
      if (files_.contains(index) || ++missing > most_named) continue;
      problems.push_back(fmt::format("shard {}/{} is missing", index, count_));
    }
    if (missing > most_named)
      problems.push_back(fmt::format("{} more shards are missing", missing - most_named));
  }

 private:
  std::uint64_t count_ = 0;
  std::string sweep_;
  std::map<std::uint64_t, std::string> files_;
};

/// The same row again: more samples of it, or the launches of another process.
void pool(Row& row, const Row& more, bool is_log) {
  if (more.status > row.status) {
    row.status = more.status;
    row.message = more.message;
  }
  row.times.insert(row.times.end(), more.times.begin(), more.times.end());
  row.metrics.insert(row.metrics.end(), more.metrics.begin(), more.metrics.end());
  if (is_log) row.kernels.front().add(more.kernels.front());
}

class Merger {
 public:
  void add(Results results, const std::string& path) {
    const bool is_log = results.is_launch_log();
    if (is_log && results.rows.empty()) return;
    if (!first_.empty() && is_log != merged_.is_launch_log())
      fail("{} and {} cannot be read together: only one is a launch log", first_, path);
    if (first_.empty()) {
      first_ = path;
      merged_.context = results.context;
    }
    // The first file is indexed only now, since it is often the only one.
    for (std::size_t i = places_.size(); i < merged_.rows.size(); ++i)
      places_.emplace(merged_.rows[i].name, Place{i, files_.size() - 1});
    const std::string device = describe_device(results.context);
    const std::string expected = describe_device(merged_.context);
    std::string objection = device == expected
                                ? shards_.add(results, path)
                                : fmt::format("it is from another device, {}, where {} is from {}",
                                              device, first_, expected);
    if (objection.empty() && !is_log) objection = objection_to_pooling(results);
    if (!objection.empty()) {
      merged_.problems.push_back(fmt::format("{} is left out: {}", path, objection));
      return;
    }
    if (results.context.get("partial") == "true") {
      merged_.problems.push_back(path + " is partial: its sweep was interrupted");
    }
    files_.push_back({path, results.context.get("executable")});
    if (merged_.rows.empty()) {
      merged_.rows = std::move(results.rows);
      return;
    }
    for (Row& row : results.rows) {
      const auto [place, is_new] =
          places_.try_emplace(row.name, Place{merged_.rows.size(), files_.size() - 1});
      if (is_new) {
        merged_.rows.push_back(std::move(row));
      } else {
        pool(merged_.rows[place->second.row], row, is_log);
      }
    }
  }

  Results finish() {
    shards_.name_missing(merged_.problems);
    // Shards take turns, so their rows are put back into the sweep's own order.
    const auto earlier = [](const Row& a, const Row& b) {
      return a.numbers.get("family_index") < b.numbers.get("family_index");
    };
    if (shards_.any()) std::stable_sort(merged_.rows.begin(), merged_.rows.end(), earlier);
    return std::move(merged_);
  }

 private:
  struct File {
    std::string path;
    std::string program;
  };
  struct Place {
    std::size_t row;
    std::size_t file;
  };

  /// Rows of one name are pooled only as further samples of the same thing.
  std::string objection_to_pooling(const Results& results) const {
    bool any_shared = false;
    bool any_fresh = false;
    for (const Row& row : results.rows) {
      const auto place = places_.find(row.name);
      if (place == places_.end()) continue;
      const Row& known = merged_.rows[place->second.row];
      const File& file = files_[place->second.file];
      if (file.program != results.context.get("executable"))
        return fmt::format("it shares row names with {}, but is from another program", file.path);
      if (row.times.empty() || known.times.empty()) continue;
      if (row.numbers.get("grid") != known.numbers.get("grid"))
        return fmt::format("{} has another grid than in {}", shortened(row.name, 100), file.path);
      any_fresh |= std::search(known.times.begin(), known.times.end(), row.times.begin(),
                               row.times.end()) == known.times.end();
      any_shared = true;
    }
    return any_shared && !any_fresh ? "it duplicates samples that were already read" : "";
  }

  Results merged_;
  std::string first_;
  Shards shards_;
  std::vector<File> files_;
  std::unordered_map<std::string, Place> places_;
};

}  // namespace

Results read_results(const std::vector<std::string>& paths) {
  Merger merger;
  for (const std::string& path : json_files_in(paths)) merger.add(read_results_file(path), path);
  return merger.finish();
}

}  // namespace gridfit::tools
