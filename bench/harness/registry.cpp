#include "registry.hpp"

#include <deque>
#include <utility>

namespace gridfit::bench {

struct Harness {
  static Benchmark declaring(protocol::BenchmarkInfo& info) { return Benchmark(info); }
  static Case open(const protocol::Case& subject, std::function<void(const Setup&)> conduct) {
    return {subject, std::move(conduct)};
  }
};

namespace {

struct Entry {
  protocol::BenchmarkInfo info;
  std::function<void(Case&)> function;
};

std::deque<Entry>& registry() {
  static std::deque<Entry> entries;
  return entries;
}

/// The first entry of each name.
std::map<std::string, const Entry*>& entries_by_name() {
  static std::map<std::string, const Entry*> entries;
  return entries;
}

const Entry& find_entry(const std::string& name) {
  const auto found = entries_by_name().find(name);
  if (found == entries_by_name().end()) throw Error("there is no benchmark '" + name + "'");
  return *found->second;
}

}  // namespace

Benchmark add(std::string name, std::function<void(Case&)> function) {
  Entry& entry = registry().emplace_back();
  entry.info.name = std::move(name);
  entry.function = std::move(function);
  entries_by_name().emplace(entry.info.name, &entry);
  return Harness::declaring(entry.info);
}

Benchmark Benchmark::data_types(std::vector<std::string> names) const {
  info_->data_types = std::move(names);
  return *this;
}

Benchmark Benchmark::operations(std::vector<std::string> names) const {
  info_->operations = std::move(names);
  return *this;
}

Benchmark Benchmark::axis(const std::string& name, std::vector<std::int64_t> values) const {
  info_->axes[name] = std::move(values);
  return *this;
}

Benchmark Benchmark::items_per_thread(std::uint64_t items) const {
  info_->items_per_thread = items;
  return *this;
}

Benchmark Benchmark::items_per_block(std::uint64_t items) const {
  info_->items_per_block = items;
  return *this;
}

Benchmark Benchmark::any_block() const {
  info_->any_block = true;
  return *this;
}

Benchmark Benchmark::only_when_named() const {
  info_->by_default = false;
  return *this;
}

Benchmark Benchmark::collective() const {
  info_->collective = true;
  return *this;
}

Benchmark Benchmark::optimised(bool is_optimised) const {
  info_->optimised = is_optimised;
  return *this;
}

protocol::Description describe() {
  protocol::Description description;
  description.platform = platform();
  try {
    for (const Entry& entry : registry()) {
      const std::string& name = entry.info.name;
      if (&find_entry(name) != &entry) throw Error("two benchmarks are named '" + name + "'");
      if (entry.info.data_types.empty()) throw Error("'" + name + "' has no data type");
      description.benchmarks.push_back(entry.info);
    }
    for (int ordinal = 0, count = device_count(); ordinal < count; ++ordinal) {
      const Device device = query_device(ordinal);
      description.devices.push_back({device.name, device.arch, device.cus, device.wave_size});
    }
    int version = 0;
    check(hipRuntimeGetVersion(&version), "asking for the runtime's version");
    description.runtime_version = std::to_string(version);
  } catch (const Error& error) {
    description.error = error.what();
  }
  return description;
}

protocol::Reply attempt(const std::function<protocol::Reply()>& step) {
  try {
    return step();
  } catch (const Skipped& reason) {
    return {protocol::Status::skipped, reason.what()};
  } catch (const OutOfMemory& reason) {
    return {protocol::Status::skipped, reason.what()};
  } catch (const std::bad_alloc&) {
    return {protocol::Status::skipped, "the case does not fit in host memory"};
  } catch (const std::exception& error) {
    return {protocol::Status::failed, error.what()};
  }
}

protocol::Reply run_case(const protocol::Case& subject,
                         const std::function<void(const Setup&)>& conduct) {
  return attempt([&] {
    if (subject.n == 0) Case::skip("the size is below one item");
    bool measured = false;
    const Entry& entry = find_entry(subject.benchmark);
    Case current = Harness::open(subject, [&](Setup setup) {
      setup.any_block = entry.info.any_block;
      if (std::exchange(measured, true)) throw Error("the benchmark calls measure twice");
      conduct(setup);
    });
    entry.function(current);
    if (!measured) throw Error("the benchmark never calls measure");
    return protocol::Reply();
  });
}

}  // namespace gridfit::bench
