#pragma once

// A file that does not belong with the first is left out, and named in `problems`.

#include "tools/results/results.hpp"

#include <map>

namespace gridfit::tools {

/// Joins the shards of a sweep, and pools the samples of repeated runs.
class RunMerger {
 public:
  void add(Run run, const std::string& path);
  const std::string& first_path() const { return first_path_; }
  Results finish();

 private:
  struct File {
    std::string path;
    std::string executable;
    std::string commit;
  };
  struct Place {
    Row* row;
    std::size_t file;
  };

  std::string objection_to_shard(const RunContext& context, const std::string& path);
  std::string objection_to_pooling(const Run& run) const;
  void name_missing_shards();

  Results merged_;
  std::string first_path_;
  std::vector<File> files_;
  std::unordered_map<std::string_view, Place> places_;
  std::uint64_t shard_count_ = 0;
  std::string sweep_id_;
  std::map<std::uint64_t, std::string> shard_paths_;
};

/// Adds up the logs of several processes.
class LogMerger {
 public:
  void add(LaunchLog log, const std::string& path);
  const std::string& first_path() const { return first_path_; }
  LaunchLog finish() { return std::move(merged_); }

 private:
  LaunchLog merged_;
  std::string first_path_;
};

}  // namespace gridfit::tools
