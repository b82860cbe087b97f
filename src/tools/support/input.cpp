#include "tools/support/input.hpp"

#include <gridfit/detail/names.hpp>

#include "tools/support/text.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

namespace gridfit::tools {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;

}  // namespace

Input::Input(const std::string& path)
    : file_(gzopen(path.c_str(), "rbe"), gzclose), buffer_(piece_bytes) {
  if (!file_) fail("cannot open it: {}", std::strerror(errno));
  gzbuffer(file_.get(), piece_bytes / 4);
  upcoming_ = read();
  if (upcoming_.starts_with("\xef\xbb\xbf")) upcoming_.remove_prefix(3);
  if (trim(upcoming_).empty() && upcoming_.size() < piece_bytes - 3) fail("it is empty");
  if (upcoming_.substr(0, 8).find('\0') != std::string_view::npos) {
    fail("it is not UTF-8 text; if it was saved as UTF-16 or a workbook, save it as UTF-8");
  }
}

std::string_view Input::read() {
  const int size = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail("cannot read it: {}", std::strerror(errno));
  if (status != Z_OK)
    fail("its gzip stream is {}", status == Z_BUF_ERROR ? "cut short" : "corrupt");
  expanded_ += static_cast<std::uint64_t>(size);
  if (is_gzipped() && is_absurd_expansion(gzoffset(file_.get()), expanded_)) {
    fail("it expands more than {} times, which no real file does; if it is real, gunzip it first",
         most_expansion);
  }
  return {buffer_.data(), static_cast<std::size_t>(size)};
}

bool Input::is_gzipped() const { return gzdirect(file_.get()) == 0; }

std::string_view Input::next() { return upcoming_.empty() ? read() : std::exchange(upcoming_, {}); }

std::string Input::rest(std::size_t limit) {
  std::string text;
  for (std::string_view piece = next(); !piece.empty(); piece = next()) {
    text += piece;
    if (text.size() > limit)
      fail("it is larger than the limit of {}", format_bytes(static_cast<double>(limit)));
  }
  return text;
}

std::vector<std::string> json_files_in(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
      const std::string name = detail::lowercase(entry.path().filename().string());
      if (entry.is_regular_file() && !name.starts_with('.') &&
          (name.ends_with(".json") || name.ends_with(".json.gz"))) {
        found.push_back(entry.path());
      }
    }
    if (found.empty()) fail("{}: the folder holds no JSON file", path);
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace gridfit::tools
