#include "tools/audit/present.hpp"
#include "tools/cli/device_options.hpp"
#include "tools/cli/output.hpp"
#include "tools/support/text.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

Exit run_audit(const Arguments& arguments) {
  if (!arguments.has("TRACE")) fail("give a trace from rocprof, rocprofiler-compute or PyTorch");
  const std::string device = arguments.text("--device");
  const Destination destination(arguments, {arguments.text("TRACE"), device});
  const std::uint64_t top = arguments.whole("--top").value_or(30);
  AuditOptions options;
  if (device.find_first_of("/.") != std::string::npos || std::filesystem::is_regular_file(device)) {
    if (arguments.has("--arch") || arguments.has("--cus"))
      fail("--device {} describes the GPU, so it cannot go with --arch or --cus", device);
    options.agents_file = device;
  } else {
    options.device = given_device(arguments);
  }
  const Audit result = audit(arguments.text("TRACE"), options);
  destination.deliver(destination.wants_json() ? to_json(result)
                                               : render(present(result, destination.format(), top),
                                                        destination.format()));
  return Exit::success;
}

}  // namespace

Command audit_command() {
  Options devices = device_options();
  devices.front().help = "A product, or a rocminfo, agent_info or sysinfo file (the trace's own)";
  return {"audit",
          "Rank the kernels of a profiler trace, and say what to try",
          {"gridfit audit kernel_trace.csv --device mi300x"},
          Options{{"TRACE", "PATH", "From rocprof, rocprofiler-compute or PyTorch, gzipped or not"},
                  {"--top", "N", "Rows in a table or Markdown (30; 0 for all)"}} +
              devices + format_options(),
          run_audit};
}

}  // namespace gridfit::tools::cli
