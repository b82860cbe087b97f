#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridfit::tools {

using Cells = std::span<const std::string_view>;

/// Splits text into rows of cells as it arrives, trims the cells, and passes over empty rows.
/// A quote that closes nothing is kept, since rocprofv3 does not escape those inside names.
class CsvSplitter {
 public:
  CsvSplitter(char separator, std::function<void(Cells)> read_row);

  void feed(std::string_view piece);

  /// False if the text ends inside quotes.
  bool finish();

  std::size_t lines_passed() const { return lines_; }

 private:
  enum class State { before_cell, bare, quoted, after_quote };

  void take(char c);
  void end_cell();
  void end_row();

  char separator_;
  std::function<void(Cells)> read_row_;
  State state_ = State::before_cell;
  char previous_ = 0;
  std::string text_;               // The row's cells, end to end.
  std::size_t kept_ = 0;           // How much of it stays if the cell ends now.
  std::vector<std::size_t> ends_;  // Of each finished cell.
  std::vector<std::string_view> cells_;
  std::size_t lines_ = 0;
};

}  // namespace gridfit::tools
