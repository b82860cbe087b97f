#include "data.hpp"
#include "peer.hpp"

namespace gridfit::bench {
namespace {

constexpr int x_seed = 1;
constexpr int y_seed = 2;

/// Returns where the result goes, and has it checked against `term` reduced on the host.
template <class Operation, class T, class Term>
T* expect(Case& c, int arrays_read, Term term) {
  T expected = Operation::template identity<T>;
  for (std::uint64_t i = 0; i < c.n(); ++i) expected = Operation()(expected, term(i));
  T* const result = c.array<T>(1);
  c.moves_bytes(static_cast<double>(c.n() * sizeof(T) * arrays_read));
  c.verify([=] { fill(result, 1, Unwritten<T>()); },
           [=]() -> std::uint64_t {
             T actual{};
             check(hipMemcpy(&actual, result, sizeof actual, hipMemcpyDeviceToHost));
             return actual == expected ? 0 : 1;
           });
  return result;
}

template <class T>
using Reduce = Launch (*)(Count, const Policy&, hipStream_t, const kernels::Workspace&, T*,
                          const T*);

template <class Operation, class T>
void run_reduction(Case& c, Reduce<T> reduce) {
  const kernels::Workspace workspace(1 << 20);
  const T* const x = patterned<T>(c, x_seed);
  T* const result = expect<Operation, T>(c, 1, Pattern<T>{x_seed});
  if constexpr (std::is_same_v<Operation, kernels::Sum>) {
    peer::offer_reduction(c, result, x, static_cast<const T*>(nullptr));
  }
  c.measure(
      [&](const Trial& t) { return reduce(t.count, t.policy, t.stream, workspace, result, x); });
}

struct Sum {
  template <class T>
  void operator()(Case& c, T) const {
    run_reduction<kernels::Sum, T>(c, kernels::sum<T>);
  }
};

struct ReproducibleSum {
  template <class T>
  void operator()(Case& c, T) const {
    run_reduction<kernels::Sum, T>(c, kernels::reproducible_sum<T>);
  }
};

struct Min {
  template <class T>
  void operator()(Case& c, T) const {
    run_reduction<kernels::Min, T>(c, kernels::min<T>);
  }
};

struct Max {
  template <class T>
  void operator()(Case& c, T) const {
    run_reduction<kernels::Max, T>(c, kernels::max<T>);
  }
};

struct Dot {
  template <class T>
  void operator()(Case& c, T) const {
    const kernels::Workspace workspace(1 << 20);
    const T* const x = patterned<T>(c, x_seed);
    const T* const y = patterned<T>(c, y_seed);
    T* const result = expect<kernels::Sum, T>(
        c, 2, [](std::uint64_t i) { return pattern<T>(i, x_seed) * pattern<T>(i, y_seed); });
    peer::offer_reduction(c, result, x, y);
    c.measure([&](const Trial& t) {
      return kernels::dot(t.count, t.policy, t.stream, workspace, result, x, y);
    });
  }
};

[[maybe_unused]] const Benchmark registered[] = {
    add_for_numbers("sum", Sum()),
    add_for_numbers("reproducible_sum", ReproducibleSum()).only_when_named(),
    add_for_numbers("min", Min()).only_when_named(),
    add_for_numbers("max", Max()).only_when_named(),
    add_for_numbers("dot", Dot()).only_when_named(),
};

}  // namespace
}  // namespace gridfit::bench
