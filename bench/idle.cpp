// What an idle block costs depends on what it does before it exits. These kernels do the same work
// and differ only in that.

#include "data.hpp"

namespace gridfit::bench {
namespace {

using Item = std::uint32_t;

__global__ void copy_items(Item* out, const Item* in, Count n) {
  for (auto i : grid_stride(n)) out[i] = in[i];
}

/// The same without gridfit: what its idle blocks are to be compared with.
__global__ void copy_items_by_hand(Item* out, const Item* in, const std::uint64_t* count) {
  const std::uint64_t n = *count;
  const std::uint64_t step = std::uint64_t{gridDim.x} * blockDim.x;
  for (auto i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step)
    out[i] = in[i];
}

/// A reduction as a compiler emits it: every thread adds its share, even if that is nothing.
template <bool exits_early>
__global__ void add_items(Item* total, const Item* in, Count count) {
  const std::uint64_t n = value_of(count);
  if (exits_early && std::uint64_t{blockIdx.x} * threads_per_block() >= n) return;
  Item share = 0;
  for (auto i : grid_stride(n)) share += in[i];
  atomicAdd(total, share);
}

/// Times `launch_copy(trial, out, in)`.
template <class LaunchCopy>
void measure_copy(Case& c, LaunchCopy launch_copy) {
  const std::uint64_t n = c.n();
  const Item* const in = patterned<Item>(c, 1);
  Item* const out = c.array<Item>(n);
  c.moves_bytes(static_cast<double>(2 * n * sizeof(Item)));
  c.verify([=] { fill(out, n, Unwritten<Item>()); },
           [=] { return count_differences(out, n, Pattern<Item>{1}); });
  c.measure([=](const Trial& t) { return launch_copy(t, out, in); });
}

template <bool loads_bound>
void run_copy(Case& c) {
  measure_copy(c, [&](const Trial& t, Item* out, const Item* in) {
    return launch(copy_items, t.count, t.policy, t.stream, out, in,
                  loads_bound ? t.count : Count(c.n()));
  });
}

void run_copy_by_hand(Case& c) {
  const DeviceArray<std::uint64_t> count{std::vector{c.n()}};
  measure_copy(c, [&](const Trial& t, Item* out, const Item* in) {
    if (t.count.report_slot != nullptr) Case::skip("this kernel reports no count to learn from");
    return launch(copy_items_by_hand, t.count, t.policy, t.stream, out, in, count.data());
  });
}

template <bool exits_early>
void run_sum(Case& c) {
  const Item* const in = patterned<Item>(c, 1);
  const DeviceArray<Item> total(1);
  Item expected = 0;
  for (std::uint64_t i = 0; i < c.n(); ++i) expected += pattern<Item>(i, 1);
  c.moves_bytes(static_cast<double>(c.n() * sizeof(Item)));
  c.verify([&] { total.write({0}); }, [&] { return total.read()[0] == expected ? 0U : 1U; });
  c.measure([&](const Trial& t) {
    return launch(add_items<exits_early>, t.count, t.policy, t.stream, total.data(), in, t.count);
  });
}

Benchmark add_idle(const std::string& name, void (*run)(Case&)) {
  return add(name, run).data_types({"uint32"}).only_when_named();
}

[[maybe_unused]] const Benchmark idle_benchmarks[] = {
    add_idle("idle_exit", run_copy<false>),
    add_idle("idle_load", run_copy<true>),
    add_idle("idle_load_by_hand", run_copy_by_hand),
    add_idle("idle_atomic", run_sum<false>),
    add_idle("idle_atomic_early_exit", run_sum<true>),
};

}  // namespace
}  // namespace gridfit::bench
