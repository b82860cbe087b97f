#pragma once

// The names that profilers give their files.

#include <optional>
#include <string>
#include <vector>

namespace gridfit::tools {

/// `path` itself, or each process's trace in it if it is a profiler's output folder.
std::vector<std::string> traces_at(const std::string& path);

/// The file that describes the machine, if one lies beside the trace and belongs to it.
std::optional<std::string> agents_beside(const std::string& trace);

}  // namespace gridfit::tools
