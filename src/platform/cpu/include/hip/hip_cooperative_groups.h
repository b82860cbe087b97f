#pragma once

#include <hip/hip_runtime.h>

namespace cooperative_groups {

/// Any group: the grid, the block, or some lanes of a wave.
class thread_group {
 public:
  unsigned size() const {
    if (scope_ == Scope::wave) return __popcll(lanes_);
    const unsigned blocks = scope_ == Scope::grid ? gridDim.x * gridDim.y * gridDim.z : 1;
    return blocks * gridfit::cpu::block_threads();
  }
  unsigned num_threads() const { return size(); }
  bool is_valid() const { return true; }

  unsigned thread_rank() const {
    if (scope_ == Scope::wave) return __popcll(lanes_ & __lanemask_lt());
    const unsigned block = scope_ == Scope::grid ? rank_of_block() : 0;
    return block * gridfit::cpu::block_threads() + gridfit::cpu::thread_rank();
  }

  void sync(GRIDFIT_CPU_CALLER) const {
    if (scope_ == Scope::grid) gridfit::cpu::grid_barrier(place);
    if (scope_ == Scope::block) gridfit::cpu::barrier(place);
    if (scope_ == Scope::wave) gridfit::cpu::meet(0, lanes_, place);
  }

 protected:
  using Lanes = gridfit::cpu::Lanes;
  enum class Scope { grid, block, wave };

  explicit thread_group(Scope scope, Lanes lanes = 0) : scope_(scope), lanes_(lanes) {}

  /// A rank in a flat grid says nothing of the grid's width, so it must not count as reading it.
  static unsigned rank_of_block() {
    const unsigned row = blockIdx.y + gridDim.y * blockIdx.z;
    return row == 0 ? blockIdx.x : blockIdx.x + gridDim.x * row;
  }

  Scope scope_;
  Lanes lanes_;

  friend class coalesced_group;
};

class grid_group : public thread_group {
 public:
  grid_group() : thread_group(Scope::grid) {}

  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 block_index() { return blockIdx; }
  static unsigned num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
  static unsigned block_rank() { return rank_of_block(); }
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(Scope::block) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
  static unsigned size() { return gridfit::cpu::block_threads(); }
  static unsigned thread_rank() { return gridfit::cpu::thread_rank(); }
  static void sync(GRIDFIT_CPU_CALLER) { gridfit::cpu::barrier(place); }
};

/// Some lanes of one wave. Sources, and the bits of a vote, go by rank in the group.
class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(Lanes lanes) : thread_group(Scope::wave, lanes) {}

  /// This thread's tile, when `parent` is cut into tiles of `threads`.
  coalesced_group(const thread_group& parent, unsigned threads, gridfit::cpu::Place place)
      : thread_group(Scope::wave) {
    if (__popc(threads) != 1 || threads > static_cast<unsigned>(warpSize)) {
      gridfit::cpu::trap("a tile's size must be a power of two, and at most a wave", place);
    }
    tile_ = parent.thread_rank() / threads;
    tiles_ = (parent.size() + threads - 1) / threads;
    if (parent.scope_ == Scope::wave) {
      const coalesced_group whole(parent.lanes_);
      for (unsigned rank = tile_ * threads; rank < min((tile_ + 1) * threads, whole.size());
           ++rank) {
        lanes_ |= Lanes{1} << whole.lane_of(rank);
      }
    } else {
      lanes_ = ~Lanes{0} >> (64 - threads) << (__lane_id() & ~(threads - 1));
    }
  }

  unsigned meta_group_rank() const { return tile_; }
  unsigned meta_group_size() const { return tiles_; }

  template <class T>
  T shfl(T value, int source, GRIDFIT_CPU_CALLER) const {
    return from_rank(value, static_cast<unsigned>(source) % size(), place);
  }
  template <class T>
  T shfl_up(T value, unsigned delta, GRIDFIT_CPU_CALLER) const {
    return from_rank(value, thread_rank() - delta, place);
  }
  template <class T>
  T shfl_down(T value, unsigned delta, GRIDFIT_CPU_CALLER) const {
    return from_rank(value, thread_rank() + delta, place);
  }
  template <class T>
  T shfl_xor(T value, unsigned mask, GRIDFIT_CPU_CALLER) const {
    return from_rank(value, thread_rank() ^ mask, place);
  }

  Lanes ballot(int vote, GRIDFIT_CPU_CALLER) const {
    return by_rank(__ballot_sync(lanes_, vote, place));
  }
  int any(int vote, GRIDFIT_CPU_CALLER) const { return __any_sync(lanes_, vote, place); }
  int all(int vote, GRIDFIT_CPU_CALLER) const { return __all_sync(lanes_, vote, place); }

  template <class T>
  Lanes match_any(T value, GRIDFIT_CPU_CALLER) const {
    return by_rank(__match_any_sync(lanes_, value, place));
  }
  template <class T>
  Lanes match_all(T value, int& all_match, GRIDFIT_CPU_CALLER) const {
    return by_rank(__match_all_sync(lanes_, value, &all_match, place));
  }

  /// The members whose `label` is the same as this thread's.
  coalesced_group with_label(unsigned label, gridfit::cpu::Place place) const {
    return coalesced_group(__match_any_sync(lanes_, label, place));
  }

 private:
  int lane_of(unsigned rank) const {
    Lanes rest = lanes_;
    for (; rank > 0; --rank) rest &= rest - 1;
    return __builtin_ctzll(rest);
  }

  /// A thread whose source is outside the group keeps its own value.
  template <class T>
  T from_rank(T value, unsigned rank, gridfit::cpu::Place place) const {
    return gridfit::cpu::shuffle(value, rank < size() ? lane_of(rank) : gridfit::cpu::lane(),
                                 lanes_, place);
  }

  Lanes by_rank(Lanes some) const {
    Lanes ranks = 0;
    for (; some != 0; some &= some - 1) ranks |= Lanes{1} << __popcll(lanes_ & ~some & (some - 1));
    return ranks;
  }

  unsigned tile_ = 0;
  unsigned tiles_ = 1;
};

template <unsigned threads, class Parent = void>
class thread_block_tile;

template <unsigned threads>
class thread_block_tile<threads, void> : public coalesced_group {
 public:
  thread_block_tile(const thread_group& parent, gridfit::cpu::Place place)
      : coalesced_group(parent, threads, place) {}

  static constexpr unsigned size() { return threads; }
  static constexpr unsigned num_threads() { return threads; }
};

template <unsigned threads, class Parent>
class thread_block_tile : public thread_block_tile<threads> {
 public:
  using thread_block_tile<threads>::thread_block_tile;
};

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
inline coalesced_group coalesced_threads(GRIDFIT_CPU_CALLER) {
  return coalesced_group(__activemask(place));
}

template <unsigned threads, class Parent>
thread_block_tile<threads, Parent> tiled_partition(const Parent& parent, GRIDFIT_CPU_CALLER) {
  return {parent, place};
}
inline coalesced_group tiled_partition(const thread_group& parent, unsigned threads,
                                       GRIDFIT_CPU_CALLER) {
  return {parent, threads, place};
}
inline coalesced_group binary_partition(const coalesced_group& parent, bool side,
                                        GRIDFIT_CPU_CALLER) {
  return parent.with_label(side, place);
}

inline unsigned group_size(const thread_group& group) { return group.size(); }
inline unsigned thread_rank(const thread_group& group) { return group.thread_rank(); }
inline void sync(const thread_group& group, GRIDFIT_CPU_CALLER) { group.sync(place); }

}  // namespace cooperative_groups
