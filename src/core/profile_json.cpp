// The launch library's only use of a third-party library. A build without GRIDFIT_WITH_PROFILES
// leaves it out.

#include <gridfit/core/error.hpp>
#include <gridfit/core/profile.hpp>
#include <gridfit/detail/names.hpp>

#ifdef GRIDFIT_WITH_PROFILES

#include "trials.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace gridfit {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uint64_t format_version = 1;
constexpr std::size_t largest_file = 16 << 20;
constexpr int deepest_nesting = 16;
constexpr std::array counted_names{"any", "host", "device"};

std::string text_at(const Json& entry, const std::string& key) {
  if (!entry.contains(key)) throw Error("\"" + key + "\" is missing");
  return entry[key].is_string() ? entry[key].get<std::string>() : entry[key].dump();
}

std::uint64_t number_at(const Json& entry, const std::string& key, std::uint64_t low,
                        std::uint64_t high) {
  const std::string text = text_at(entry, key);
  const Json number = Json::parse(text, nullptr, false);
  if (!number.is_number_unsigned() || number.get<std::uint64_t>() < low ||
      number.get<std::uint64_t>() > high) {
    throw Error("\"" + key + "\" is " + text + ": give a whole number from " + std::to_string(low) +
                " to " + std::to_string(high));
  }
  return number;
}

ProfileEntry read_entry(const Json& json) {
  if (!json.is_object()) throw Error("it is not an object");
  ProfileEntry entry;
  entry.device = device_key(text_at(json, "platform"), text_at(json, "arch"),
                            static_cast<std::uint32_t>(number_at(json, "cus", 1, 65535)));
  entry.kernel = text_at(json, "kernel");
  const auto chosen = detail::Candidate::named(text_at(json, "cap"), "\"cap\"");
  entry.cap = chosen.cap;
  entry.learned = chosen.learned;

  const std::vector<std::string> keys{"platform",  "arch",      "cus", "kernel", "count",
                                      "min_items", "max_items", "cap", "block"};
  for (const auto& item : json.items()) {
    const std::string& key = item.key();
    if (key == "count") {
      const auto* const name = std::find(counted_names.begin(), counted_names.end(),
                                         detail::lowercase(text_at(json, key)));
      if (name == counted_names.end()) {
        throw Error("\"count\" is " + item.value().dump() + ": give host, device or any");
      }
      entry.counted = static_cast<ProfileEntry::Counted>(name - counted_names.begin());
    } else if (key == "min_items") {
      entry.min_items = number_at(json, key, 0, ProfileEntry::unbounded);
    } else if (key == "max_items") {
      entry.max_items = number_at(json, key, 0, ProfileEntry::unbounded);
    } else if (key == "block") {
      entry.block = static_cast<std::uint32_t>(number_at(json, key, 1, largest_block));
    } else if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      throw Error("unknown key \"" + key + "\"; did you mean \"" + detail::nearest(key, keys) +
                  "\"?");
    }
  }
  if (entry.min_items > entry.max_items) throw Error("\"min_items\" is above \"max_items\"");
  return entry;
}

struct NestingLimit : nlohmann::detail::json_sax_acceptor<Json> {
  bool start_object(std::size_t) { return deepen(); }
  bool start_array(std::size_t) { return deepen(); }
  bool end_object() { return --depth >= 0; }
  bool end_array() { return --depth >= 0; }

  bool deepen() {
    if (++depth > deepest_nesting) throw Error("it is nested too deeply");
    return true;
  }

  int depth = 0;
};

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 65536> chunk{}; file && text.size() <= largest_file;) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (text.size() > largest_file) throw Error("it is larger than the limit of 16 MiB");
  if (!file.eof()) throw Error(std::strerror(errno));
  return text;
}

Json parse_text(std::string_view text) {
  // The parser's own callback would take time quadratic in the entries.
  NestingLimit nesting;
  Json::sax_parse(text, &nesting, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

Profile read_entries(const Json& json) {
  if (!json.contains("gridfit_profile")) throw Error("it has no \"gridfit_profile\" key");
  const std::uint64_t version = number_at(json, "gridfit_profile", 1, ProfileEntry::unbounded);
  if (version > format_version) {
    throw Error("it has format " + std::to_string(version) + ", and this gridfit reads up to " +
                std::to_string(format_version) + ": upgrade gridfit");
  }
  if (!json.contains("entries") || !json["entries"].is_array()) {
    throw Error("it has no \"entries\" list");
  }
  Profile profile;
  for (const Json& entry : json["entries"]) {
    try {
      profile.entries.push_back(read_entry(entry));
    } catch (const Error& error) {
      throw Error("entry " + std::to_string(profile.entries.size() + 1) + ": " + error.what());
    }
  }
  return profile;
}

Json entry_json(const ProfileEntry& entry) {
  Json json{{"platform", entry.device.platform},
            {"arch", entry.device.arch},
            {"cus", entry.device.cus},
            {"kernel", entry.kernel}};
  if (entry.counted != ProfileEntry::Counted::any) {
    json["count"] = counted_names[static_cast<std::size_t>(entry.counted)];
  }
  if (entry.min_items > 0) json["min_items"] = entry.min_items;
  if (entry.max_items != ProfileEntry::unbounded) json["max_items"] = entry.max_items;
  json["cap"] = entry.cap.kind == Cap::Kind::per_cu
                    ? Json(entry.cap.value)
                    : Json(detail::Candidate{entry.cap, entry.learned}.name());
  if (entry.block != 0) json["block"] = entry.block;
  return json;
}

}  // namespace

Profile read_profile(const std::string& path) {
  try {
    return read_entries(parse_text(read_file(path)));
  } catch (const std::exception& error) {
    throw Error("cannot use the profile " + path + ": " + error.what());
  }
}

Profile parse_profile(std::string_view json) {
  try {
    return read_entries(parse_text(json));
  } catch (const std::exception& error) {
    throw Error(std::string("cannot use the embedded profile: ") + error.what());
  }
}

std::string to_json(const Profile& profile) {
  // A line per entry, so that profiles merge well in version control.
  std::string text =
      "{\n  \"gridfit_profile\": " + std::to_string(format_version) + ",\n  \"entries\": [";
  const char* separator = "\n    ";
  for (const ProfileEntry& entry : profile.entries) {
    text += std::exchange(separator, ",\n    ") + entry_json(entry).dump();
  }
  return text + "\n  ]\n}\n";
}

}  // namespace gridfit

#else

namespace gridfit {

Profile read_profile(const std::string& path) {
  throw Error("cannot use the profile " + path +
              ": gridfit was built without GRIDFIT_WITH_PROFILES");
}

Profile parse_profile(std::string_view) { return read_profile("that is embedded"); }

std::string to_json(const Profile&) {
  throw Error("cannot write a profile: gridfit was built without GRIDFIT_WITH_PROFILES");
}

}  // namespace gridfit

#endif
