#pragma once

#include <string>

namespace gridfit {

/// Steers later launches by the profile at `path`, in place of the one that GRIDFIT_PROFILE names.
/// An empty path turns profiles off. A damaged profile is an Error and changes nothing.
void use_profile(const std::string& path);

}  // namespace gridfit
