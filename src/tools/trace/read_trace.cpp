#include "tools/support/text.hpp"
#include "tools/trace/dispatch_table.hpp"
#include "tools/trace/readers.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

bool is_json(std::string_view start) {
  return std::ranges::any_of(std::array{"{", "[", "//", "/*"},
                             [&](const char* opening) { return start.starts_with(opening); });
}

void read_either_json(Input& input, Trace& trace) {
  RocprofJson rocprof(trace);
  TorchJson torch(trace);
  std::vector<RecordReader> readers = rocprof.readers();
  std::ranges::move(torch.readers(), std::back_inserter(readers));
  read_json(input, readers);
  rocprof.finish();
  torch.finish();
}

bool read_table(Input& input, Trace& trace) {
  std::optional<DispatchTable> table;
  const auto is_header = [&](const Header& header) {
    if (DispatchTable::can_read(header)) table.emplace(header, trace);
    return table.has_value();
  };
  return read_csv(input, {is_header, [&](Cells row) { table->add(row); }});
}

}  // namespace

Trace read_trace(const std::string& path) {
  return located(path, [&] {
    Trace trace;
    Input input(path);
    const std::string_view start = trim(input.peek());
    if (start.starts_with("SQLite format 3")) {
      read_rocpd(input, path, trace);
    } else if (is_json(start)) {
      read_either_json(input, trace);
    } else if (!read_table(input, trace)) {
      fail("it is not a kernel trace: no header names a kernel, a grid size and a workgroup size");
    }
    return trace;
  });
}

}  // namespace gridfit::tools
