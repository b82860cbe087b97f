#pragma once

// Shared by the library and the tools, and no part of the interface.

#include <cctype>
#include <string>
#include <string_view>

namespace gridfit::detail {
namespace perl_style {

inline bool take(std::string_view& text, std::string_view prefix) {
  if (text.substr(0, prefix.size()) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline char take_one(std::string_view& text) {
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

/// glibc itself knows \w, \s, \b and their capitals.
inline std::string escaped(char letter) {
  if (letter == 'd') return "[0-9]";
  if (letter == 'D') return "[^0-9]";
  // The edge of a word to glibc, and a template's bracket to Perl.
  if (letter == '<' || letter == '>') return {'(', '\\', letter, '|', letter, ')'};
  return {'\\', letter};
}

inline std::string escaped_in_brackets(char letter) {
  if (letter == 'd') return "[:digit:]";
  if (letter == 'w') return "[:alnum:]_";
  if (letter == 's') return "[:space:]";
  if (std::ispunct(static_cast<unsigned char>(letter)) != 0) return {'[', '.', letter, '.', ']'};
  return {'\\', letter};
}

/// What follows a '[', up to its ']'.
inline std::string take_brackets(std::string_view& text) {
  std::string set = take(text, "^") ? "[^" : "[";
  if (take(text, "]")) set += ']';
  while (!text.empty()) {
    if (take(text, "]")) return set + ']';
    if (const auto end = text.find(":]", 2);
        text.substr(0, 2) == "[:" && end != std::string_view::npos) {
      set += text.substr(0, end + 2);
      text.remove_prefix(end + 2);
    } else if (text.size() > 1 && take(text, "\\")) {
      set += escaped_in_brackets(take_one(text));
    } else {
      set += take_one(text);
    }
  }
  return set;
}

}  // namespace perl_style

/// A pattern for regcomp, which is all that the library may depend on.
struct PosixRegex {
  std::string pattern;
  bool ignores_case = false;
};

/// Lets names be matched in the Perl style of --metric. A POSIX pattern keeps its meaning, but for
/// a backslash inside brackets, which no name holds.
inline PosixRegex to_posix(std::string_view pattern) {
  using namespace perl_style;
  PosixRegex posix{"", take(pattern, "(?i)")};
  while (!pattern.empty()) {
    if (take(pattern, "(?:")) {
      posix.pattern += '(';
    } else if (take(pattern, "[")) {
      posix.pattern += take_brackets(pattern);
    } else if (pattern.size() > 1 && take(pattern, "\\")) {
      posix.pattern += escaped(take_one(pattern));
    } else if (take(pattern, "+?")) {
      posix.pattern += '+';  // Laziness cannot change whether a name matches.
    } else {
      posix.pattern += take_one(pattern);
    }
  }
  return posix;
}

}  // namespace gridfit::detail
