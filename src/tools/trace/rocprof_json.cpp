#include "tools/devices/agents.hpp"
#include "tools/support/text.hpp"
#include "tools/trace/readers.hpp"

namespace gridfit::tools {
namespace {

std::uint64_t required(const Record& record, std::string_view key) {
  if (const std::optional<std::uint64_t> value = record.whole(key)) return *value;
  fail("a kernel dispatch has no \"{}\"", key);
}

std::uint32_t amount(const Record& record, std::string_view key) {
  return resource_amount(record.whole(key).value_or(0));
}

}  // namespace

std::vector<RecordReader> RocprofJson::readers() {
  return {
      {"rocprofiler-sdk-tool[].buffer_records.kernel_dispatch[]",
       std::bind_front(&RocprofJson::read_dispatch, this)},
      {"rocprofiler-sdk-tool[].kernel_symbols[]", std::bind_front(&RocprofJson::read_symbol, this)},
      {"rocprofiler-sdk-tool[].agents[]", std::bind_front(&RocprofJson::read_agent, this)},
      // Kernel numbers begin again in each process.
      {"rocprofiler-sdk-tool[]", [this](const Record&) { finish(); }, Keep::nothing}};
}

void RocprofJson::read_dispatch(const Record& record) {
  Dispatches dispatch;
  add_dimension(dispatch, required(record, "dispatch_info.grid_size.x"),
                required(record, "dispatch_info.workgroup_size.x"));
  add_dimension(dispatch, required(record, "dispatch_info.grid_size.y"),
                required(record, "dispatch_info.workgroup_size.y"));
  add_dimension(dispatch, required(record, "dispatch_info.grid_size.z"),
                required(record, "dispatch_info.workgroup_size.z"));
  dispatch.lds = amount(record, "dispatch_info.group_segment_size");
  dispatch.scratch = amount(record, "dispatch_info.private_segment_size");
  const std::uint64_t start = required(record, "start_timestamp");
  const std::uint64_t end = required(record, "end_timestamp");
  if (end > start) dispatch.durations = Durations::of(static_cast<double>(end - start));
  trace_.used_agent(record.find("dispatch_info.agent_id.handle").value_or(""));
  by_kernel_id_.add(record.find("dispatch_info.kernel_id").value_or(""), dispatch);
}

void RocprofJson::read_symbol(const Record& record) {
  auto& [name, registers] = symbols_[record.text("kernel_id")];
  name = record.text("formatted_kernel_name");
  if (name.empty()) name = record.text("kernel_name");
  if (const std::uint32_t vgprs = amount(record, "arch_vgpr_count"); vgprs > 0) {
    registers = Registers{vgprs, amount(record, "accum_vgpr_count"), amount(record, "sgpr_count")};
  }
}

void RocprofJson::read_agent(const Record& record) {
  if (!record.text("name").starts_with("gfx")) return;
  trace_.agents.push_back(make_agent(record.text("id.handle"), record.text("product_name"),
                                     record.text("name"), record.text("cu_count")));
}

void RocprofJson::finish() {
  for (Trace::Shape shape : by_kernel_id_.shapes()) {
    const auto symbol = symbols_.find(shape.name);
    if (symbol == symbols_.end())
      fail("kernel {} is dispatched, but is not in \"kernel_symbols\"", shortened(shape.name, 60));
    shape.registers = symbol->second.second;
    trace_.add(symbol->second.first, shape);
  }
  by_kernel_id_ = Trace();
  symbols_.clear();
}

}  // namespace gridfit::tools
