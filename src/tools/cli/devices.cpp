#include "tools/cli/command.hpp"
#include "tools/cli/device_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/runner/bench_program.hpp"

namespace gridfit::tools::cli {
namespace {

Document present_devices(const protocol::Description& listed) {
  Table table{"", {text_column("name"), text_column("arch"), {"CUs"}, {"wave"}}};
  for (const auto& [name, arch, cus, wave_size] : listed.devices)
    table.rows.push_back({name, arch, std::to_string(cus), std::to_string(wave_size)});
  Document document{.tables = {table}};
  if (listed.platform == "cpu") {
    document.notes.emplace_back(
        "This is the cpu platform standing in for a GPU. GRIDFIT_CPU_DEVICES chooses others, and "
        "--all lists them.");
  }
  return document;
}

void write_devices(JsonWriter& json, const protocol::Description& listed) {
  json.objects("devices", listed.devices, [&](const protocol::DeviceInfo& device) {
    json.field("name", device.name);
    json.field("arch", device.arch);
    json.field("cus", device.cus);
    json.field("wave_size", device.wave_size);
  });
  if (!listed.platform.empty()) json.field("platform", listed.platform);
}

struct DevicesCommand : Command {
  void declare(const Flags& flags) override {
    flags.describe("devices", "List the GPUs here, or the products that gridfit knows",
                   {"gridfit devices --all"});
    add_json_switch(flags, as_json);
    flags.add_switch("--all", "List the known products instead", all);
    flags.add({"--bench", "PROGRAM", "Ask this benchmark program"}, bench);
    device.declare(flags);
    flags.allow_one_of({"--all", "--bench", "--device", "--arch"});
  }

  protocol::Description to_list() const {
    std::vector<Device> devices;
    if (const std::optional<Device> given = device.given()) devices.push_back(*given);
    if (all) {
      for (const Product& product : products()) devices.push_back(device_named(product.name));
    }
    if (devices.empty()) return BenchProgram(bench.value_or(default_bench_program())).description();
    protocol::Description catalogue;
    for (const Device& each : devices)
      catalogue.devices.push_back({each.name, each.arch, each.cus, each.wave_size});
    return catalogue;
  }

  Exit run() override {
    const protocol::Description listed = to_list();
    as_json ? print_json([&](JsonWriter& json) { write_devices(json, listed); })
            : print(render_text(present_devices(listed)));
    return Exit::success;
  }

  bool as_json = false;
  bool all = false;
  std::optional<std::string> bench;
  DeviceFlags device;
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<DevicesCommand>(); }

}  // namespace gridfit::tools::cli
