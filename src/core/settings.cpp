#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>

#include "names.hpp"
#include "settings.hpp"

#include <regex.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <memory>
#include <mutex>

namespace gridfit {
namespace detail {
namespace {

std::mutex publishing;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool log_as_json(const std::string& log) {
  const std::string format = lowercase(variable("GRIDFIT_LOG_FORMAT"));
  if (format.empty()) return log.size() > 5 && lowercase(log.substr(log.size() - 5)) == ".json";
  if (format != "text" && format != "json") {
    throw Error("GRIDFIT_LOG_FORMAT: '" + format + "' is not a format: give text or json");
  }
  return format == "json";
}

Settings read_environment(const std::string& profile_path) {
  Settings read;
  const std::string cap = variable("GRIDFIT_MAX_BLOCKS_PER_CU");
  if (!cap.empty()) read.cap = parse_cap(cap, "GRIDFIT_MAX_BLOCKS_PER_CU");
  read.cap_applies_to = name_filter(variable("GRIDFIT_KERNELS"), "GRIDFIT_KERNELS");
  if (!profile_path.empty()) read.profile = read_profile(profile_path);
  read.log = variable("GRIDFIT_LOG");
  read.log_as_json = log_as_json(read.log);
  return read;
}

const Settings& publish(Settings next) {
  // Earlier settings stay alive, because other threads may be planning with them.
  static auto* const all = new std::deque<Settings>;
  published_settings = &all->emplace_back(std::move(next));
  return all->back();
}

}  // namespace

std::atomic<const Settings*> published_settings{nullptr};

const Settings& settings() {
  const std::lock_guard lock(publishing);
  if (const Settings* known = published_settings) return *known;
  return publish(read_environment(variable("GRIDFIT_PROFILE")));
}

std::function<bool(const std::string&)> name_filter(const std::string& pattern,
                                                    const std::string& origin) {
  if (pattern.empty()) return [](const std::string&) { return true; };
  // Not std::regex, which overflows the stack on the long names of template kernels.
  auto compiled = std::make_unique<regex_t>();
  if (const int status = regcomp(compiled.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 200> reason{};
    regerror(status, compiled.get(), reason.data(), reason.size());
    throw Error(origin + ": '" + pattern + "' is not a regular expression: " + reason.data());
  }
  const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
  return [regex](const std::string& name) {
    return regexec(regex.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
}

}  // namespace detail

void use_profile(const std::string& path) {
  const std::lock_guard lock(detail::publishing);
  const detail::Settings* known = detail::published_settings;
  detail::Settings next = known != nullptr ? *known : detail::read_environment("");
  next.profile = path.empty() ? std::nullopt : std::optional(read_profile(path));
  detail::publish(std::move(next));
}

}  // namespace gridfit
