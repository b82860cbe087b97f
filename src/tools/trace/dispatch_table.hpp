#pragma once

#include "tools/support/csv_reader.hpp"
#include "tools/trace/trace.hpp"

#include <array>
#include <unordered_set>

namespace gridfit::tools {

/// Reads dispatches from rows, under the column names of any version of rocprof or of rocpd.
class DispatchTable {
 public:
  static bool can_read(const Header& header);

  DispatchTable(Header header, Trace& trace);

  void add(Cells row);

 private:
  using Place = std::optional<std::size_t>;

  std::uint64_t whole(Cells row, std::size_t column, bool may_have_fraction = false) const;
  std::uint32_t amount(Cells row, Place column) const;
  double duration_ns(Cells row) const;
  bool is_repeat(Cells row);

  Header header_;
  Trace& trace_;
  std::size_t name_;
  std::vector<std::array<std::size_t, 2>> dimensions_;  ///< The grid's column and the block's.
  Place agent_, start_, end_, duration_;
  Place lds_, scratch_, arch_vgprs_, accum_vgprs_, sgprs_, wave_size_;
  Place counter_, dispatch_id_, process_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace gridfit::tools
