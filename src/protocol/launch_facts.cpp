#include "protocol/launch_facts.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::protocol {
namespace {

template <class Facts, class Visit>
void for_each_field(Facts& facts, const Visit& visit) {
  visit("n", facts.n);
  visit("capacity", facts.capacity);
  visit("grid", facts.grid);
  visit("block", facts.block);
  visit("max_blocks_per_cu", facts.max_blocks_per_cu);
  visit("idle_blocks", facts.idle_blocks);
  visit("trips", facts.trips);
  visit("wrong", facts.wrong);
  visit("waves_per_cu", facts.waves_per_cu);
  visit("bytes", facts.bytes);
  visit("algbw_bytes", facts.algbw_bytes);
  visit("busbw_bytes", facts.busbw_bytes);
  visit("launches", facts.launches);
  visit("blocks", facts.blocks);
  visit("planned_items", facts.planned_items);
  visit("planned_on_host", facts.planned_on_host);
  visit("steered", facts.steered);
  visit("drops_work", facts.drops_work);
  visit("includes_host_gaps", facts.includes_host_gaps);
}

void assign(bool& field, double number) { field = number != 0; }
void assign(std::optional<bool>& field, double number) { field = number != 0; }
void assign(std::optional<double>& field, double number) { field = number; }
void assign(LaunchFacts::Whole& field, double number) {
  // A file may hold only the mean of a count.
  if (number >= 0) field = static_cast<std::uint64_t>(std::min(std::round(number), 0x1p63));
}

std::optional<double> as_number(bool field) { return field ? std::optional(1.0) : std::nullopt; }

template <class T>
std::optional<double> as_number(const std::optional<T>& field) {
  return field;
}

}  // namespace

void LaunchFacts::set(std::string_view key, double number) {
  bool is_known = false;
  for_each_field(*this, [&](std::string_view name, auto& field) {
    if (name != key) return;
    assign(field, number);
    is_known = true;
  });
  if (is_known) return;
  for (auto& [name, value] : counters) {
    if (name != key) continue;
    value = number;
    return;
  }
  counters.emplace_back(key, number);
}

void LaunchFacts::for_each_number(
    const std::function<void(std::string_view key, double number)>& visit) const {
  for_each_field(*this, [&](std::string_view key, const auto& field) {
    if (const std::optional<double> number = as_number(field)) visit(key, *number);
  });
  for (const auto& [key, number] : counters) visit(key, number);
}

void LaunchFacts::update(const LaunchFacts& newer) {
  if (!newer.kernel_key.empty()) kernel_key = newer.kernel_key;
  newer.for_each_number([this](std::string_view key, double number) { set(key, number); });
}

}  // namespace gridfit::protocol
