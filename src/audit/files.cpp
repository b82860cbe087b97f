#include "audit/files.hpp"

#include "io/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

namespace gridfit {

namespace fs = std::filesystem;

std::string trace_at(const std::string& path) {
  if (!fs::is_directory(path)) return path;
  // Each pass of rocprofiler-compute replays the same dispatches, so any one will do.
  const std::vector<std::pair<std::string, bool>> patterns_and_replays{
      {"pmc_perf.csv", true},       {"results_pmc_perf_*.csv", true},   {"timestamps.csv", true},
      {"SQ_LEVEL_WAVES.csv", true}, {"*kernel_trace.csv", false},       {"*results.db", false},
      {"*results.json", false},     {"*counter_collection.csv", false}, {"results.csv", false},
      {"*trace.json", false}};
  for (const auto& [pattern, are_replays] : patterns_and_replays) {
    std::vector<std::string> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const fs::path& file = entry.path();
      const fs::path name = file.extension() == ".gz" ? file.stem() : file.filename();
      if (fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0) found.push_back(file);
    }
    std::ranges::sort(found);
    if (found.size() > 1 && !are_replays)
      fail("{}: the folder holds {} traces: name one, such as {}", path, found.size(),
           found.front());
    if (!found.empty()) return found.front();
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

}  // namespace gridfit
