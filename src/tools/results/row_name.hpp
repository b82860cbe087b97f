#pragma once

// A row's name has parts such as "/size:1024" and "/policy:8", whichever program wrote it.

#include <string>
#include <string_view>

namespace gridfit::tools {

/// Removes the part "/key:value" from `name` and returns the value. Empty if there is none.
inline std::string take_part(std::string& name, const std::string& key) {
  const std::size_t start = name.rfind("/" + key + ":");
  if (start == std::string::npos) return "";
  const std::string part = name.substr(start, name.find('/', start + 1) - start);
  name.erase(start, part.size());
  return part.substr(key.size() + 2);
}

}  // namespace gridfit::tools
