#pragma once

#include <gridfit/core/occupancy.hpp>

#include "tools/audit/libraries.hpp"

namespace gridfit::tools {

struct Finding {
  std::string_view kind;
  std::string message;                    ///< What was seen, and what to try.
  std::optional<double> gain_ns_at_most;  ///< Over all calls. Empty if it cannot be bounded.
  std::uint64_t grid_to_try = 0;          ///< For a kernel that strides. 0: the advice names none.
  bool is_about_library = false;  ///< Its advice is for the caller, who cannot change the launch.
};

enum class RegisterSource : std::uint8_t { none, trace, trace_maybe_halved, binary };
std::string_view to_string(RegisterSource source);

/// One kernel under one launch shape.
struct AuditedKernel : Trace::Shape {
  Resources resources;  ///< With the profiler's quirks undone.
  RegisterSource register_source = RegisterSource::none;
  std::optional<Occupancy> occupancy;  ///< Empty unless device, launch and registers are known.
  const Library* library = nullptr;
  std::vector<Finding> findings;

  /// From following all its findings. Empty if there is none, or if one cannot be bounded.
  std::optional<double> gain_ns_at_most() const;
};

}  // namespace gridfit::tools
