#pragma once

// The names that profilers give their files.

#include <optional>
#include <string>

namespace gridfit::tools {

/// `path` itself, or the trace in it if it is a profiler's output folder.
std::string trace_at(const std::string& path);

/// The file that describes the machine, if one lies beside the trace and belongs to it.
std::optional<std::string> agents_beside(const std::string& trace);

}  // namespace gridfit::tools
