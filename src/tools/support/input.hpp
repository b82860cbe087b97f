#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace gridfit::tools {

/// Real traces and bundles shrink 5 to 100 times, and gzip's ceiling is about 1,030.
inline constexpr std::uint64_t most_expansion = 400;

constexpr bool is_absurd_expansion(std::uint64_t compressed, std::uint64_t expanded) {
  return expanded > std::uint64_t{16} << 20 && expanded / most_expansion > compressed;
}

/// A file read in pieces, gzipped or not, without its byte-order mark. Errors do not name the file.
class Input {
 public:
  /// The longest line, string or record that a reader need hold.
  static constexpr std::size_t longest_item = std::size_t{8} << 20;

  explicit Input(const std::string& path);

  /// What next() will return: the start of the file, before any call to it.
  std::string_view peek() const { return upcoming_; }

  bool is_gzipped() const;

  /// Valid until the next call. Empty at the end.
  std::string_view next();

  /// Everything left. More than `limit` bytes is an Error.
  std::string rest(std::size_t limit);

 private:
  std::string_view read();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_;
  std::string_view upcoming_;
  std::uint64_t expanded_ = 0;
};

/// `paths`, with each folder replaced by the JSON files in it, in order of name.
std::vector<std::string> json_files_in(const std::vector<std::string>& paths);

}  // namespace gridfit::tools
