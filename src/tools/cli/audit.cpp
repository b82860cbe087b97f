#include "tools/audit/present.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/device_flags.hpp"
#include "tools/cli/output.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

struct AuditCommand : Command {
  void declare(const Flags& flags) override {
    flags.describe("audit", "Rank the kernels of a profiler trace, and say what to try",
                   {"gridfit audit kernel_trace.csv --device mi300x"});
    flags.add({"TRACE", "PATH", "From rocprof, rocprofiler-compute or PyTorch, gzipped or not"},
              trace);
    flags.add({"--top", "N", "Rows in a table or Markdown (30; 0 for all)"}, top, whole());
    device.declare(flags, "A product, or a rocminfo, agent_info or sysinfo file (the trace's own)");
    destination.declare(flags);
  }

  Exit run() override {
    if (!trace) fail("give a trace from rocprof, rocprofiler-compute or PyTorch");
    const std::string named = device.product.value_or("");
    destination.check({*trace, named});
    AuditOptions options;
    if (named.find_first_of("/.") != std::string::npos || std::filesystem::is_regular_file(named)) {
      if (device.cus)
        fail("--device {} describes the GPU, so it cannot go with --arch or --cus", named);
      options.agents_file = named;
    } else {
      options.device = device.given();
    }
    const Audit result = audit(*trace, options);
    destination.deliver([&](Format format) { return present(result, format, top); },
                        [&](JsonWriter& json) { write_json(json, result); });
    return Exit::success;
  }

  std::optional<std::string> trace;
  std::uint64_t top = 30;
  DeviceFlags device;
  Destination destination;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace gridfit::tools::cli
