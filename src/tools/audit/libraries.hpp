#pragma once

// Kernels that come ready-made. Whoever reads the trace cannot change their launch.

#include "tools/trace/trace.hpp"

namespace gridfit::tools {

struct Library {
  enum class Job : std::uint8_t {
    computes,
    runs_callers_code,  ///< The launch is its own, but the registers may be the caller's doing.
    copies,             ///< For the runtime, which the user never asked for a kernel.
    communicates,       ///< Its time includes the wait for other ranks.
  };

  std::string_view name;
  Job job;
};

/// Null for a kernel that is the user's own.
const Library* library_of(const Trace::Shape& kernel);

inline bool communicates(const Library* library) {
  return library != nullptr && library->job == Library::Job::communicates;
}

}  // namespace gridfit::tools
