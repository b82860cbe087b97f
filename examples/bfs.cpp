// Breadth-first search over a road-like grid. Each level's frontier is built on the device, and the
// host queues several levels before it looks, so it never knows how large a frontier is.
//
// usage: example-bfs [learned] [large]

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include "tally.hpp"

#include <queue>
#include <random>

namespace {

constexpr unsigned unreached = ~0U;
constexpr unsigned levels_per_look = 8;

/// In compressed sparse rows.
struct Graph {
  std::vector<unsigned> first_edge{0};
  std::vector<unsigned> targets;
};

Graph make_roads(unsigned side) {
  const unsigned vertices = side * side;
  std::minstd_rand random(1);
  Graph graph;
  for (unsigned v = 0; v < vertices; ++v) {
    const auto connect = [&](bool exists, unsigned target) {
      if (exists && random() % 8 != 0) graph.targets.push_back(target);
    };
    connect(v % side > 0, v - 1);
    connect(v % side < side - 1, v + 1);
    connect(v >= side, v - side);
    connect(v < vertices - side, v + side);
    graph.first_edge.push_back(static_cast<unsigned>(graph.targets.size()));
  }
  return graph;
}

std::vector<unsigned> search_on_host(const Graph& graph, unsigned source) {
  std::vector<unsigned> depth(graph.first_edge.size() - 1, unreached);
  depth[source] = 0;
  for (std::queue<unsigned> queue({source}); !queue.empty(); queue.pop()) {
    const unsigned v = queue.front();
    for (unsigned edge = graph.first_edge[v]; edge < graph.first_edge[v + 1]; ++edge) {
      if (depth[graph.targets[edge]] != unreached) continue;
      depth[graph.targets[edge]] = depth[v] + 1;
      queue.push(graph.targets[edge]);
    }
  }
  return depth;
}

struct Search {
  const unsigned* first_edge;
  const unsigned* targets;
  unsigned* depth;
  unsigned* frontiers;  // Two, used in turn.
  unsigned* sizes;      // Of each level's frontier.
  unsigned vertices;
};

/// A wave per vertex, and a lane per edge.
__global__ void expand(Search search, unsigned level, gridfit::Count size) {
  const unsigned* const frontier = search.frontiers + std::size_t{level % 2} * search.vertices;
  unsigned* const next = search.frontiers + std::size_t{1 - level % 2} * search.vertices;
  for (auto i : gridfit::wave_stride(size)) {
    const unsigned v = frontier[i];
    for (unsigned edge = search.first_edge[v] + gridfit::lane_in_wave();
         edge < search.first_edge[v + 1]; edge += gridfit::wave_size()) {
      const unsigned target = search.targets[edge];
      if (atomicCAS(&search.depth[target], unreached, level + 1) == unreached) {
        next[atomicAdd(&search.sizes[level + 1], 1U)] = target;
      }
    }
  }
}

bool run(bool learns, unsigned side) {
  const unsigned vertices = side * side;
  const Graph graph = make_roads(side);
  const unsigned source = vertices / 2 + side / 2;
  std::vector<unsigned> depths(vertices, unreached);
  std::vector<unsigned> sizes(vertices + levels_per_look);
  depths[source] = 0;
  sizes[0] = 1;

  using Array = gridfit::DeviceArray<unsigned>;
  const Array first_edge(graph.first_edge), targets(graph.targets), depth(depths),
      level_sizes(sizes);
  const Array frontiers(std::vector<unsigned>(std::size_t{2} * vertices, source));
  const Array size(1);
  const Search search{first_edge.data(), targets.data(),     depth.data(),
                      frontiers.data(),  level_sizes.data(), vertices};

  const gridfit::Stream stream;
  gridfit::Policy policy;
  policy.name = "expand";
  policy.block = 256;
  policy.items_per_block = 256 / gridfit::current_device().wave_size;
  const gridfit::Count frontier_size = gridfit::on_device(size.data(), vertices);
  gridfit::LearnedCount learned(frontier_size, policy);

  std::vector<gridfit::Launch> launches;
  const auto start = Clock::now();
  for (unsigned level = 0; level % levels_per_look != 0 || sizes[level] != 0; ++level) {
    gridfit::check(hipMemcpyAsync(size.data(), search.sizes + level, sizeof(unsigned),
                                  hipMemcpyDeviceToDevice, stream));
    const gridfit::Count count = learns ? learned.next(stream) : frontier_size;
    launches.push_back(gridfit::launch(expand, count, policy, stream, search, level, count));
    if ((level + 1) % levels_per_look == 0) sizes = level_sizes.read();
  }
  print_time_since(start);
  print_tally(launches, sizes);
  return depth.read() == search_on_host(graph, source);
}

}  // namespace

int main(int argc, char** argv) try {
  const bool right =
      run(has_word(argc, argv, "learned"), has_word(argc, argv, "large") ? 1024 : 160);
  std::cout << (right ? "depths match the host's" : "WRONG depths") << '\n';
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
