#include "tools/cli/device_options.hpp"
#include "tools/cli/output.hpp"
#include "tools/runner/bench_program.hpp"
#include "tools/support/json.hpp"

namespace gridfit::tools::cli {
namespace {

protocol::Description to_list(const Arguments& arguments) {
  arguments.allow_one_of({"--all", "--bench", "--device", "--arch"});
  std::vector<Device> devices;
  if (const std::optional<Device> given = given_device(arguments)) devices.push_back(*given);
  if (arguments.has("--all")) {
    for (const Product& product : products()) devices.push_back(device_named(product.name));
  }
  if (devices.empty())
    return BenchProgram(arguments.text("--bench", default_bench_program())).description();
  protocol::Description catalogue;
  for (const Device& device : devices)
    catalogue.devices.push_back({device.name, device.arch, device.cus, device.wave_size});
  return catalogue;
}

Exit run_devices(const Arguments& arguments) {
  const protocol::Description listed = to_list(arguments);
  Json json{{"devices", Json::array()}};
  Table table{"", {text_column("name"), text_column("arch"), {"CUs"}, {"wave"}}};
  for (const auto& [name, arch, cus, wave_size] : listed.devices) {
    json["devices"].push_back(
        {{"name", name}, {"arch", arch}, {"cus", cus}, {"wave_size", wave_size}});
    table.rows.push_back({name, arch, std::to_string(cus), std::to_string(wave_size)});
  }
  if (!listed.platform.empty()) json["platform"] = listed.platform;
  Document document{.tables = {table}};
  if (listed.platform == "cpu") {
    document.notes.emplace_back(
        "This is the cpu platform standing in for a GPU. GRIDFIT_CPU_DEVICES chooses others, and "
        "--all lists them.");
  }
  print(arguments.has("--json") ? dump(json, 2) + '\n' : render_text(document));
  return Exit::success;
}

}  // namespace

Command devices_command() {
  return {"devices",
          "List the GPUs here, or the products that gridfit knows",
          {"gridfit devices --all"},
          Options{{"--all", "", "List the known products instead"},
                  {"--bench", "PROGRAM", "Ask this benchmark program"}} +
              device_options(),
          run_devices};
}

}  // namespace gridfit::tools::cli
