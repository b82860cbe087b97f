#include "data.hpp"
#include "peer.hpp"

namespace gridfit::bench {
namespace {

constexpr int scale = 3;

template <class T>
struct ScaledSum {
  __host__ __device__ T operator()(T x, T y) const { return scale * x + y; }
};

template <class T>
struct ExpectedScaledSum {
  __device__ T operator()(std::uint64_t i) const {
    return ScaledSum<T>()(pattern<T>(i, x_seed), pattern<T>(i, y_seed));
  }
};

template <class T, class Before, class After>
void expect(Case& c, int arrays_moved, T* out, Before before, After after) {
  const std::uint64_t n = c.n();
  c.moves_bytes(static_cast<double>(n * sizeof(T) * arrays_moved));
  c.verify([=] { fill(out, n, before); }, [=] { return count_differences(out, n, after); });
}

struct Copy {
  template <class T>
  void operator()(Case& c, T) const {
    const T* const x = patterned<T>(c, x_seed);
    T* const out = c.array<T>(c.n());
    expect(c, 2, out, Unwritten<T>(), Pattern<T>{x_seed});
    peer::offer_transform(c, out, kernels::Copy(), x);
    c.measure([=](const Trial& t) { return kernels::copy(t.count, t.policy, t.stream, out, x); });
  }
};

struct Saxpy {
  template <class T>
  void operator()(Case& c, T) const {
    const T* const x = patterned<T>(c, x_seed);
    T* const y = c.array<T>(c.n());
    expect(c, 3, y, Pattern<T>{y_seed}, ExpectedScaledSum<T>());
    peer::offer_transform(c, y, ScaledSum<T>(), x, y);
    c.measure(
        [=](const Trial& t) { return kernels::saxpy(t.count, t.policy, t.stream, scale, x, y); });
  }
};

struct Triad {
  template <class T>
  void operator()(Case& c, T) const {
    const T* const x = patterned<T>(c, x_seed);
    const T* const y = patterned<T>(c, y_seed);
    T* const out = c.array<T>(c.n());
    expect(c, 3, out, Unwritten<T>(), ExpectedScaledSum<T>());
    peer::offer_transform(c, out, ScaledSum<T>(), x, y);
    c.measure([=](const Trial& t) {
      return kernels::triad(t.count, t.policy, t.stream, out, scale, x, y);
    });
  }
};

[[maybe_unused]] const Benchmark elementwise_benchmarks[] = {
    add_for_numbers("saxpy", Saxpy()),
    add_for_numbers("copy", Copy()).only_when_named(),
    add_for_numbers("triad", Triad()).only_when_named(),
};

}  // namespace
}  // namespace gridfit::bench
