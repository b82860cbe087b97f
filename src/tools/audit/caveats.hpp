#pragma once

// What an audit could not know. "Cannot judge" must never read as "nothing is wrong".

#include "tools/audit/audit.hpp"

namespace gridfit::tools {

/// Fills in the gaps, and adds to the notes.
void add_caveats(Audit& audit, const TracedRun& run, bool had_binaries);

}  // namespace gridfit::tools
