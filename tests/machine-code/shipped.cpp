// The shipped kernels, aligned or not, for each type that the benchmarks use.

#include <gridfit/kernels.hpp>
#include <gridfit/kernels/collectives.hpp>

namespace gridfit::kernels {

/// `triad` shares its kernel with `saxpy`, and `reproducible_sum` with `sum`.
template <class T>
void use_kernels(Count n, const Workspace& workspace, T* out, const T* x) {
  copy(n, nullptr, out, x);
  saxpy(n, nullptr, 2, x, out);
  sum(n, nullptr, workspace, out, x);
  min(n, nullptr, workspace, out, x);
  max(n, nullptr, workspace, out, x);
  dot(n, nullptr, workspace, out, x, x);
}

template void use_kernels(Count, const Workspace&, float*, const float*);
template void use_kernels(Count, const Workspace&, double*, const double*);
template void use_kernels(Count, const Workspace&, std::int32_t*, const std::int32_t*);
template void use_kernels(Count, const Workspace&, std::int64_t*, const std::int64_t*);

/// One kernel serves every collective, and how it starts depends on no type or operation.
void use_collectives(const Communicator& ranks, const std::vector<const float*>& send,
                     const std::vector<float*>& receive) {
  run(Collective::all_reduce, 1, ranks, send, receive);
}

}  // namespace gridfit::kernels
