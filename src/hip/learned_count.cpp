#include <gridfit/core/error.hpp>
#include <gridfit/core/plan.hpp>
#include <gridfit/hip/learned_count.hpp>

#include <algorithm>
#include <mutex>

namespace gridfit {

/// Pinned words that kernels write and the host only reads. Each launch has a ticket and a slot of
/// its own, so the host can find the peak of a queued batch with no atomics across the bus.
/// Tickets go on counting from one owner to the next, so a late report is never mistaken.
struct detail::ReportRing {
  static constexpr std::uint64_t size = 4096;

  std::uint64_t* slots = nullptr;
  std::uint64_t next_ticket = 1;
  ReportRing* next_free = nullptr;

  std::optional<std::uint64_t> report(std::uint64_t ticket) const {
    const std::uint64_t word = __atomic_load_n(&slots[ticket % size], __ATOMIC_RELAXED);
    const std::uint64_t count = word & largest_reported_count;
    if (word != encode_report(static_cast<std::uint32_t>(ticket), count)) return std::nullopt;
    return count;
  }
};

namespace {

using detail::ReportRing;

// Rings are never freed: that would synchronise, and a kernel may still be about to report.
std::mutex pool_mutex;
ReportRing* free_rings = nullptr;

ReportRing* take_ring() {
  const std::lock_guard lock(pool_mutex);
  if (ReportRing* ring = free_rings) {
    free_rings = ring->next_free;
    return ring;
  }
  void* memory = nullptr;
  check(hipHostMalloc(&memory, ReportRing::size * sizeof(std::uint64_t),
                      hipHostMallocCoherent | hipHostMallocPortable | hipHostMallocMapped),
        "allocating pinned memory for a LearnedCount");
  auto* const slots = static_cast<std::uint64_t*>(memory);
  std::fill_n(slots, ReportRing::size, 0);
  return new ReportRing{slots};
}

Count checked(Count count) {
  if (count.storage == Count::Storage::host) {
    throw Error(
        "a LearnedCount needs on_device(pointer, capacity), not a count that the host knows");
  }
  return count;
}

std::uint64_t items_in_a_block_per_cu(const Count& count, const Policy& policy) {
  const Launch launch = plan(current_device(), count, policy);
  return launch.items_per_block * launch.cus / (std::uint64_t{launch.grid.y} * launch.grid.z);
}

}  // namespace

void detail::ReturnToPool::operator()(ReportRing* ring) const {
  const std::lock_guard lock(pool_mutex);
  ring->next_free = free_rings;
  free_rings = ring;
}

LearnedCount::LearnedCount(Count count, const Policy& policy)
    : count_(checked(count)),
      floor_(items_in_a_block_per_cu(count, policy)),
      ring_(take_ring()),
      oldest_pending_(ring_->next_ticket) {}

void LearnedCount::read_reports() {
  const std::uint64_t issued = ring_->next_ticket;
  if (issued - oldest_pending_ >= ReportRing::size) {
    // A whole ring with no answer: what was learned is too old to trust.
    oldest_pending_ = issued - ReportRing::size / 2;
    history_.seen = false;
  }
  // A Count that was never launched leaves a gap. Each call tries one slot 1, 2, 4, ... further
  // on, and a report there shows that the gap need not be waited for.
  const std::uint64_t probe = oldest_pending_ + (std::uint64_t{1} << issued % 12);
  const std::uint64_t passed = probe < issued && ring_->report(probe) ? probe : 0;

  std::optional<std::uint64_t> peak;
  for (; oldest_pending_ < issued; ++oldest_pending_) {
    const std::optional<std::uint64_t> count = ring_->report(oldest_pending_);
    if (!count && oldest_pending_ >= passed) break;
    peak = std::max(peak, count);
  }
  if (peak) history_ = learn(history_, *peak, issued, floor_);
}

Count LearnedCount::next(hipStream_t stream) {
  hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
  check(hipStreamIsCapturing(stream, &capture), "asking whether a stream is being captured");
  // A captured grid is replayed for counts that nobody has seen.
  if (capture != hipStreamCaptureStatusNone) return count_.expect(detail::no_guess);

  read_reports();
  const std::uint64_t ticket = ring_->next_ticket++;
  Count count = count_.expect(predict(history_, ticket).value_or(detail::no_guess));
  count.report_slot = &ring_->slots[ticket % ReportRing::size];
  count.report_ticket = static_cast<std::uint32_t>(ticket);
  return count;
}

}  // namespace gridfit
