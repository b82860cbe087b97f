#include <gridfit/kernels/collectives.hpp>

#include "bus_bandwidth.hpp"
#include "data.hpp"

namespace gridfit::bench {
namespace {

using kernels::Collective;

/// What a rank must receive, from each collective's definition. A rank's seed is its number.
template <class T, class Operation>
struct Received {
  __device__ T operator()(std::uint64_t i) const {
    switch (collective) {
      case Collective::all_reduce:
      case Collective::reduce:
        return combined(i);
      case Collective::reduce_scatter:
        return combined(rank * count + i);
      case Collective::all_gather:
      case Collective::gather:
        return pattern<T>(i % count, i / count);
      case Collective::alltoall:
        return pattern<T>(rank * count + i % count, i / count);
      case Collective::scatter:
        return pattern<T>(rank * count + i, 0);
      default:
        return pattern<T>(i, 0);
    }
  }

  __device__ T combined(std::uint64_t i) const {
    T value = pattern<T>(i, 0);
    for (int source = 1; source < ranks; ++source)
      value = Operation()(value, pattern<T>(i, source));
    return value;
  }

  Collective collective;
  int rank;
  int ranks;
  std::uint64_t count;
};

template <class T, class Operation>
void run_collective(Case& c, Collective collective) {
  const kernels::Communicator communicator;
  const int ranks = communicator.size();
  const int send_chunks = kernels::send_chunks(collective, ranks);
  const int receive_chunks = kernels::receive_chunks(collective, ranks);
  // As in rccl-tests, the size is that of the larger buffer, rounded down to whole chunks.
  const int chunks = std::max(send_chunks, receive_chunks);
  const std::uint64_t count = c.n() / chunks;
  if (count == 0) Case::skip("the size is below one item per rank");
  const std::uint64_t received = count * receive_chunks;

  std::vector<const T*> send;
  std::vector<T*> receive;
  for (int rank = 0; rank < ranks; ++rank) {
    const DeviceScope device(rank);
    T* const input = c.array<T>(count * send_chunks);
    fill(input, count * send_chunks, Pattern<T>{static_cast<std::uint64_t>(rank)});
    send.push_back(input);
    receive.push_back(c.array<T>(received));
  }

  const bool to_root = collective == Collective::reduce || collective == Collective::gather;
  const int receivers = to_root ? 1 : ranks;
  const auto reset = [&] {
    for (int rank = 0; rank < receivers; ++rank) {
      const DeviceScope device(rank);
      fill(receive[rank], received, Unwritten<T>());
    }
  };
  c.verify(reset, [&] {
    std::uint64_t wrong = 0;
    for (int rank = 0; rank < receivers; ++rank) {
      const DeviceScope device(rank);
      wrong += count_differences(receive[rank], received,
                                 Received<T, Operation>{collective, rank, ranks, count});
    }
    return wrong;
  });

  const auto bytes = static_cast<double>(count * chunks * sizeof(T));
  c.moves_bytes(bytes);
  c.rate("algbw", bytes);
  c.rate("busbw", bytes * bus_factor(collective, ranks));
  c.use_stream(communicator.stream(0));
  c.measure([&](const Trial& t) {
    return kernels::run<Operation>(collective, count, t.policy, communicator, send, receive);
  });
}

template <class T>
void run_with_operation(Case& c, Collective collective) {
  if (c.operation() == "prod") return run_collective<T, kernels::Product>(c, collective);
  if (c.operation() == "min") return run_collective<T, kernels::Min>(c, collective);
  if (c.operation() == "max") return run_collective<T, kernels::Max>(c, collective);
  run_collective<T, kernels::Sum>(c, collective);
}

Benchmark add_collective(const std::string& name, Collective collective) {
  const Benchmark benchmark = add_for_numbers(name, [collective](Case& c, auto zero) {
    run_with_operation<decltype(zero)>(c, collective);
  });
  const bool reduces = name.find("reduce") != std::string::npos;
  if (reduces) benchmark.operations({"sum", "prod", "min", "max"});
  return benchmark.collective().only_when_named();
}

[[maybe_unused]] const Benchmark collective_benchmarks[] = {
    add_collective("all_reduce_perf", Collective::all_reduce),
    add_collective("all_gather_perf", Collective::all_gather),
    add_collective("broadcast_perf", Collective::broadcast),
    add_collective("reduce_perf", Collective::reduce),
    add_collective("reduce_scatter_perf", Collective::reduce_scatter),
    add_collective("alltoall_perf", Collective::alltoall),
    add_collective("scatter_perf", Collective::scatter),
    add_collective("gather_perf", Collective::gather),
};

}  // namespace
}  // namespace gridfit::bench
