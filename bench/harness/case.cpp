#include "registry.hpp"

namespace gridfit::bench {

Case::Case(const protocol::Case& subject, std::function<void(const Setup&)> conduct)
    : subject_(subject), conduct_(std::move(conduct)) {
  setup_.n = subject.n;
}

std::uint64_t Case::capacity() const { return subject_.capacity; }
const std::string& Case::data_type() const { return subject_.data_type; }
const std::string& Case::operation() const { return subject_.operation; }

std::int64_t Case::axis(const std::string& name) const {
  const auto found = subject_.axes.find(name);
  if (found == subject_.axes.end()) throw Error("the benchmark declares no axis '" + name + "'");
  return found->second;
}

void Case::set_n(std::uint64_t n) {
  if (n > capacity()) {
    throw Error("a count of " + std::to_string(n) + " is above the capacity of " +
                std::to_string(capacity()));
  }
  setup_.n = n;
}

void Case::verify(std::function<void()> reset, std::function<std::uint64_t()> count_wrong) {
  setup_.reset = std::move(reset);
  setup_.count_wrong = std::move(count_wrong);
}

void Case::measure(std::function<Launch(const Trial&)> launch) {
  setup_.launch = std::move(launch);
  conduct_(setup_);
}

void Case::skip(const std::string& reason) { throw Skipped(reason); }

void* Case::allocate(std::uint64_t items, std::size_t item_size) {
  void* const memory = arrays_.emplace_back(detail::allocate_on_device(items, item_size)).get();
  if (items > 0) check(hipMemset(memory, 0, items * item_size), "clearing an array");
  check(hipDeviceSynchronize(), "clearing an array");
  return memory;
}

}  // namespace gridfit::bench
