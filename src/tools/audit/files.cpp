#include "tools/audit/files.hpp"

#include "tools/support/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace gridfit::tools {

namespace fs = std::filesystem;

namespace {

// rocprofv3 writes into a folder named after the host, and with several passes into one per pass.
constexpr int deepest_folder = 2;

std::optional<std::string> trace_among(std::vector<fs::path> files, const std::string& folder) {
  std::ranges::sort(files);
  // Each pass of rocprofiler-compute replays the same dispatches, so any one will do.
  const std::vector<std::pair<std::string, bool>> patterns_and_replays{
      {"pmc_perf.csv", true},       {"results_pmc_perf_*.csv", true},   {"timestamps.csv", true},
      {"SQ_LEVEL_WAVES.csv", true}, {"*kernel_trace.csv", false},       {"*results.db", false},
      {"*results.json", false},     {"*counter_collection.csv", false}, {"results.csv", false},
      {"*trace.json", false}};
  for (const auto& [pattern, are_replays] : patterns_and_replays) {
    std::vector<fs::path> found;
    for (const fs::path& file : files) {
      const fs::path name = file.extension() == ".gz" ? file.stem() : file.filename();
      if (fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0) found.push_back(file);
    }
    if (found.empty()) continue;
    if (found.size() == 1 ||
        (are_replays && found.front().parent_path() == found.back().parent_path()))
      return found.front();
    fail("{}: the folder holds {} traces: name one, such as {}", folder, found.size(),
         found.front().string());
  }
  return std::nullopt;
}

}  // namespace

std::string trace_at(const std::string& path) {
  if (!fs::is_directory(path)) return path;
  std::vector<fs::path> folders{path};
  for (int depth = 0; depth <= deepest_folder; ++depth) {
    std::vector<fs::path> files;
    for (const fs::path& folder : std::exchange(folders, {})) {
      for (const fs::directory_entry& entry :
           fs::directory_iterator(folder, fs::directory_options::skip_permission_denied))
        (entry.is_directory() ? folders : files).push_back(entry.path());
    }
    if (const std::optional<std::string> trace = trace_among(files, path)) return *trace;
  }
  fail("{}: the folder holds no trace under a name that a profiler gives: name the file", path);
}

std::optional<std::string> agents_beside(const std::string& trace) {
  fs::path path = trace;
  if (path.extension() == ".gz") path.replace_extension();
  const std::string stem = path.stem();
  std::vector<std::string> names{stem + ".sysinfo.txt", "sysinfo.csv", "rocminfo.txt"};
  for (const std::string_view kind : {"kernel_trace", "counter_collection"}) {
    if (stem.ends_with(kind))
      names.insert(names.begin(), stem.substr(0, stem.size() - kind.size()) + "agent_info.csv");
  }
  for (const std::string& name : names) {
    for (const char* suffix : {"", ".gz"}) {
      if (fs::is_regular_file(path.replace_filename(name + suffix))) return path;
    }
  }
  return std::nullopt;
}

}  // namespace gridfit::tools
