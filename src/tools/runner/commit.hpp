#pragma once

#include <string>

namespace gridfit::tools {

/// The commit that is checked out at `folder`. Empty outside a repository, or without git.
std::string commit_at(const std::string& folder);

}  // namespace gridfit::tools
