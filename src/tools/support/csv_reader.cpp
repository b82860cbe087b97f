#include "tools/support/csv_reader.hpp"

#include "tools/support/text.hpp"

#include <csv.h>

#include <algorithm>
#include <exception>
#include <utility>

namespace gridfit::tools {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::size_t most_title_lines = 50;
constexpr std::size_t most_columns = 100'000;

std::string key_of(std::string_view name) {
  std::string key;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) key += static_cast<char>(std::tolower(c));
  }
  return key;
}

/// libcsv, giving whole rows. Its callbacks are C, so an exception waits until it has returned.
class Parser {
 public:
  Parser(char separator, std::function<void(Cells)> read_row) : read_row_(std::move(read_row)) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, 1 << 16);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  void feed(std::string_view piece) {
    since_row_ += piece.size();
    csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_row, this);
    if (error_) std::rethrow_exception(error_);
    if (since_row_ > Input::longest_item) fail("a row is longer than the limit of 8 MiB");
  }

  /// False if the text ends inside quotes.
  bool finish() {
    // Strict only now: rocprofv3 does not escape quotes inside names.
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    const bool is_whole = csv_fini(&parser_, on_cell, on_row, this) == 0;
    if (error_) std::rethrow_exception(error_);
    return is_whole;
  }

  std::size_t lines_passed() const { return lines_; }

 private:
  static void on_cell(void* start, std::size_t size, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    if (parser.ends_.size() > most_columns) return;
    parser.ends_.push_back(parser.text_.append(static_cast<const char*>(start), size).size());
  }

  static void on_row(int line_end, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.error_) parser.end_row(line_end);
    } catch (...) {
      parser.error_ = std::current_exception();
    }
  }

  void end_row(int line_end) {
    if (ends_.size() > most_columns) fail("a row has more than {} cells", most_columns);
    cells_.clear();
    for (std::size_t start = 0; const std::size_t end : ends_) {
      cells_.emplace_back(text_.data() + start, end - start);
      start = end;
    }
    if (!text_.empty()) read_row_(cells_);
    const bool ends_crlf =
        std::exchange(last_line_end_, line_end) == '\r' && line_end == '\n' && ends_.empty();
    lines_ += ends_crlf ? 0 : 1;
    since_row_ = 0;
    text_.clear();
    ends_.clear();
  }

  csv_parser parser_{};
  std::function<void(Cells)> read_row_;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
  std::exception_ptr error_;
  std::size_t lines_ = 0;
  std::size_t since_row_ = 0;
  int last_line_end_ = 0;
};

struct Layout {
  char separator = ',';
  std::size_t header_start = 0;
  std::vector<std::string> titles;
};

std::optional<Layout> find_header(std::string_view start, const CsvReader& reader) {
  std::optional<Layout> found;
  for (std::size_t at = 0, lines = 0; at < start.size() && lines < most_title_lines && !found;
       ++lines) {
    const std::string_view line = start.substr(at, start.find_first_of("\r\n", at) - at);
    const char separator = *std::ranges::max_element(
        separators, {}, [&](char c) { return std::ranges::count(line, c); });
    Parser parser(separator, [&](Cells cells) {
      while (cells.back().empty()) cells = cells.first(cells.size() - 1);
      if (reader.is_header(Header(cells)))
        found = Layout{separator, at, {cells.begin(), cells.end()}};
    });
    parser.feed(line);
    parser.finish();
    at = start.find_first_not_of("\r\n", at + line.size());
  }
  return found;
}

}  // namespace

Header::Header(Cells names) : titles_(names.begin(), names.end()) {
  std::ranges::transform(names, std::back_inserter(keys_), key_of);
}

std::optional<std::size_t> Header::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(keys_, name); found != keys_.end())
      return found - keys_.begin();
  }
  return std::nullopt;
}

bool read_csv(Input& input, const CsvReader& reader) {
  const std::optional<Layout> layout = find_header(input.peek(), reader);
  if (!layout) return false;
  const std::size_t columns = layout->titles.size();
  const auto title_lines = std::ranges::count(input.peek().substr(0, layout->header_start), '\n');
  Parser parser(layout->separator, [&](Cells cells) {
    while (cells.size() > columns && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.size() != columns) {
      fail("the row has {} and the header {}{}", counted(cells.size(), "cell"), columns,
           cells.size() < columns ? ": is the file cut short?" : "");
    }
    if (!std::ranges::equal(cells, layout->titles)) reader.read_row(cells);
  });
  try {
    parser.feed(input.next().substr(layout->header_start));
    for (std::string_view piece = input.next(); !piece.empty(); piece = input.next())
      parser.feed(piece);
    if (!parser.finish()) fail("it is cut short inside a quoted cell");
  } catch (const Error& error) {
    fail("line {}: {}", title_lines + parser.lines_passed() + 1, error.what());
  }
  return true;
}

}  // namespace gridfit::tools
