#include "tools/support/csv_splitter.hpp"

#include "tools/support/input.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <utility>

namespace gridfit::tools {

CsvSplitter::CsvSplitter(char separator, std::function<void(Cells)> read_row)
    : separator_(separator), read_row_(std::move(read_row)) {}

void CsvSplitter::feed(std::string_view piece) {
  for (std::size_t at = 0; at < piece.size();) {
    if (state_ == State::quoted) {
      const std::size_t quote = std::min(piece.find('"', at), piece.size());
      kept_ = text_.append(piece, at, quote - at).size();
      at = quote;
    }
    if (at < piece.size()) take(piece[at++]);
  }
  if (text_.size() > Input::longest_item) fail("a row is longer than the limit of 8 MiB");
}

bool CsvSplitter::finish() {
  if (state_ == State::quoted) return false;
  end_row();
  return true;
}

void CsvSplitter::take(char c) {
  const char previous = std::exchange(previous_, c);
  if (state_ == State::quoted) {
    text_ += c;
    state_ = State::after_quote;
  } else if (c == separator_) {
    end_cell();
  } else if (c == '\r' || c == '\n') {
    if (c == '\r' || previous != '\r') end_row();
  } else if (c == ' ' || c == '\t') {
    if (state_ != State::before_cell) text_ += c;
  } else if (c == '"' && state_ == State::before_cell) {
    state_ = State::quoted;
  } else if (c == '"' && state_ == State::after_quote) {
    // Two together stand for one. With spaces between them, the second may yet close the cell.
    kept_ = text_.size();
    if (previous == '"') {
      state_ = State::quoted;
    } else {
      text_ += c;
    }
  } else {
    kept_ = (text_ += c).size();
    state_ = state_ == State::after_quote ? State::quoted : State::bare;
  }
}

void CsvSplitter::end_cell() {
  constexpr std::size_t most_cells = 100'000;
  if (ends_.size() == most_cells) fail("a row has more than {} cells", most_cells);
  text_.resize(kept_);
  ends_.push_back(kept_);
  state_ = State::before_cell;
}

void CsvSplitter::end_row() {
  end_cell();
  cells_.clear();
  for (std::size_t start = 0; const std::size_t end : ends_) {
    cells_.emplace_back(text_.data() + start, end - start);
    start = end;
  }
  if (!text_.empty()) read_row_(cells_);
  ++lines_;
  text_.clear();
  kept_ = 0;
  ends_.clear();
}

}  // namespace gridfit::tools
