#pragma once

// Shared by the library and the tools, and no part of the interface.

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gridfit::detail {

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t substitution = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({substitution, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return result;
}

/// As a string of JSON or C++, so that a name cannot break a line.
inline std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", letter);
      result += escape.data();
    } else {
      if (letter == '"' || letter == '\\') result += '\\';
      result += letter;
    }
  }
  return result + '"';
}

/// The candidate with the fewest edits from `name`, for "did you mean".
inline std::string nearest(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string wanted = lowercase(name.substr(0, 200));
  const auto best =
      std::min_element(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
        return edit_distance(wanted, lowercase(a)) < edit_distance(wanted, lowercase(b));
      });
  return best == candidates.end() ? "" : *best;
}

/// `symbol` itself if it is not a mangled C++ name.
inline std::string demangle(const std::string& symbol) {
  // The demangler would also read a kernel called "f" as the type "float".
  if (symbol.rfind("_Z", 0) != 0) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

/// Whether a demangled name involves a lambda, whose number shifts as code is edited.
inline bool names_a_lambda(std::string_view demangled) {
  // As libstdc++, libc++ and clang's own numbering spell it.
  const auto holds = [&](std::string_view mark) {
    return demangled.find(mark) != std::string_view::npos;
  };
  return holds("{lambda") || holds("'lambda") || holds("$_");
}

}  // namespace gridfit::detail
