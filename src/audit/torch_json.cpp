#include "audit/agents.hpp"
#include "audit/readers.hpp"
#include "core/names.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <array>

namespace gridfit {
namespace {

std::array<std::uint32_t, 3> triple(const Record& record, const std::string& key) {
  std::array<std::uint32_t, 3> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string item = fmt::format("{}.{}", key, i);
    values[i] = static_cast<std::uint32_t>(
        parse_whole(record.find(item).value_or("0"), item, 0, UINT32_MAX));
  }
  return values;
}

/// HIP gives gfx90a and gfx908 the same version, and only the latter has 40 wave slots.
std::string arch_of(const Record& device) {
  const std::uint64_t major = device.whole("computeMajor").value_or(0);
  const std::uint64_t minor = device.whole("computeMinor").value_or(0);
  if (major != 9) return fmt::format("gfx{}{}0", major, minor);
  if (minor == 0) return device.whole("maxThreadsPerMultiprocessor") == 2560 ? "gfx908" : "gfx90a";
  return minor == 4 ? "gfx942" : fmt::format("gfx9{}0", minor);
}

}  // namespace

std::vector<RecordReader> TorchJson::readers() {
  return {{"traceEvents[]", std::bind_front(&TorchJson::read_event, this)},
          {"deviceProperties[]", std::bind_front(&TorchJson::read_device, this)}};
}

void TorchJson::read_event(const Record& record) {
  const std::string category = detail::lowercase(record.find("cat").value_or(""));
  const std::string_view name = record.find("name").value_or("");
  const bool is_kernel = category == "kernel";
  if (!is_kernel &&
      (!category.ends_with("runtime") || name.find("Launch") == std::string_view::npos))
    return;
  auto known = names_.find(name);
  if (known == names_.end()) known = names_.emplace(name).first;
  (is_kernel ? kernels_ : calls_)
      .push_back({record.whole("args.correlation").value_or(UINT64_MAX), &*known,
                  1e3 * record.number("dur").value_or(0), triple(record, "args.grid"),
                  triple(record, "args.block"),
                  resource_amount(record.whole("args.shared memory").value_or(0))});
}

void TorchJson::read_device(const Record& record) {
  const std::string name = record.text("name");
  if (name.starts_with("NVIDIA") || name.starts_with("Tesla"))
    fail("it was recorded on an {}, and audit knows the rules of AMD GPUs only", name);
  const std::string arch = arch_of(record);
  // This is HIP's multiProcessorCount, which counts WGPs on RDNA.
  const std::uint64_t cus = record.whole("numSms").value_or(0) * cus_per_multiprocessor(arch);
  // No id: a kernel's "device" is no index into this list.
  trace_.agents.push_back(make_agent("", name, arch, std::to_string(cus)));
}

void TorchJson::finish() {
  std::ranges::sort(calls_, {}, &Event::correlation);
  for (const Event& kernel : kernels_) {
    const auto found =
        std::ranges::lower_bound(calls_, kernel.correlation, {}, &Event::correlation);
    const Event* const call =
        found != calls_.end() && found->correlation == kernel.correlation ? &*found : nullptr;
    Dispatches dispatch;
    dispatch.durations = Durations::of(kernel.ns);
    // The grid's unit depends on the call, so without the call it is unknown.
    if (call != nullptr && *call->name != "hipGraphLaunch") {
      const Event& shaped = kernel.grid[0] != 0 ? kernel : *call;
      const bool is_in_blocks =
          *call->name != "hipExtModuleLaunchKernel" && *call->name != "hipHccModuleLaunchKernel";
      for (std::size_t i = 0; i < 3 && shaped.grid[0] != 0; ++i)
        add_dimension(dispatch, shaped.grid[i], shaped.block[i], is_in_blocks);
      dispatch.lds = call->lds;
    }
    trace_.has_whole_lds = false;
    trace_.add(*kernel.name, dispatch);
  }
}

}  // namespace gridfit
