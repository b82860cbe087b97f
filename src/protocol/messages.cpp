#include "protocol/messages.hpp"

#include <gridfit/core/error.hpp>

#include <nlohmann/json.hpp>

namespace gridfit::protocol {

using Json = nlohmann::json;

void to_json(Json& out, const GridPolicy& policy) { out = policy.name(); }
void to_json(Json& out, Timing timing) { out = to_string(timing); }
void from_json(const Json& in, GridPolicy& policy) {
  policy = GridPolicy::named(in.get<std::string>());
}
void from_json(const Json& in, Timing& timing) { timing = timing_named(in.get<std::string>()); }

void to_json(Json& out, const Reply& reply) {
  out["status"] = to_string(reply.status);
  out["message"] = reply.message;
  out["ns"] = reply.ns;
  out["kernel_key"] = reply.facts.kernel_key;
  Json& numbers = out["numbers"] = Json::object();
  reply.facts.for_each_number(
      [&](std::string_view key, double number) { numbers[std::string(key)] = number; });
}

void from_json(const Json& in, Reply& reply) {
  reply.status = status_named(in.value("status", "ok"));
  reply.message = in.value("message", "");
  reply.ns = in.value("ns", 0.0);
  reply.facts.kernel_key = in.value("kernel_key", "");
  for (const auto& [key, number] : in.value("numbers", std::map<std::string, double>()))
    reply.facts.set(key, number);
}

// A field that is absent keeps its default. nlohmann/json has such a macro only from 3.11.
#define GRIDFIT_WRITE(field) json[#field] = message.field;
#define GRIDFIT_READ(field) message.field = json.value(#field, message.field);
#define GRIDFIT_MESSAGE(Type, ...)                                   \
  inline void to_json(nlohmann::json& json, const Type& message) {   \
    NLOHMANN_JSON_PASTE(GRIDFIT_WRITE, __VA_ARGS__)                  \
  }                                                                  \
  inline void from_json(const nlohmann::json& json, Type& message) { \
    NLOHMANN_JSON_PASTE(GRIDFIT_READ, __VA_ARGS__)                   \
  }

GRIDFIT_MESSAGE(BenchmarkInfo, name, data_types, operations, axes, items_per_thread,
                items_per_block, by_default, any_block, collective, optimised)
GRIDFIT_MESSAGE(DeviceInfo, name, arch, cus, wave_size)
GRIDFIT_MESSAGE(Description, protocol, error, platform, runtime_version, devices, benchmarks)
GRIDFIT_MESSAGE(Case, benchmark, data_type, operation, size, n, capacity, host_count, live_fraction,
                axes)
GRIDFIT_MESSAGE(Variant, policy, block, timing)
GRIDFIT_MESSAGE(Request, action, subject, variant, launches)

namespace {

std::string line_of(const nlohmann::json& message) {
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string encode(const Description& description) { return line_of(description); }
std::string encode(const Request& request) { return line_of(request); }
std::string encode(const Reply& reply) { return line_of(reply); }

template <class Message>
Message decode(std::string_view line) {
  try {
    return nlohmann::json::parse(line).get<Message>();
  } catch (const nlohmann::json::exception& error) {
    throw Error(std::string("a message of the benchmark protocol is garbled: ") + error.what());
  }
}

template Description decode(std::string_view line);
template Request decode(std::string_view line);
template Reply decode(std::string_view line);

}  // namespace gridfit::protocol
