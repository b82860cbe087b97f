#include "steering.hpp"

#include <gridfit/hip/learned_count.hpp>

#include "capture.hpp"

namespace gridfit::detail {
namespace {

/// What a site's launches have reported. One history serves every address that its count has had,
/// since it keeps their peak.
class Learner {
 public:
  static Learner& of(const Site& site);

  std::uint64_t hash() const { return site_.hash(); }

  /// Has `argument` report, and returns it with a guess if there is one.
  Count next(Count& argument, const Policy& policy, hipStream_t stream) {
    // A thread that would have to wait takes the cap instead.
    const std::unique_lock turn(mutex_, std::try_to_lock);
    if (!turn || (!learned_ && is_capturing(stream))) return argument;
    if (!learned_) {
      const RelaxedCapture relaxed;
      learned_.emplace(argument, policy);
    }
    const Count reporting = learned_->next(stream);
    argument.report_slot = reporting.report_slot;
    argument.report_ticket = reporting.report_ticket;
    return argument.expect(reporting.guess);
  }

 private:
  explicit Learner(const Site& site) : site_(site) {}

  const Site& site_;
  std::mutex mutex_;
  std::optional<LearnedCount> learned_;
};

InsertOnlyTable<Learner> learners;

Learner& Learner::of(const Site& site) {
  const auto find = [&site] {
    return learners.find(site.hash(), [&](const Learner& each) { return &each.site_ == &site; });
  };
  if (Learner* const known = find()) return *known;
  const LockedProcess process;
  if (find() == nullptr) learners.insert(*new Learner(site));
  return *find();
}

}  // namespace

Launch steer(const Site& site, const Work& work, const Policy& policy, hipStream_t stream,
             Count* argument) {
  if (site.is_promised()) return site.plan(work, policy);
  if (needs_its_grid(policy)) return site.plan_launch(work, policy);

  // A program that makes its own guesses keeps them.
  const bool can_learn = argument != nullptr && !work.has_guess() && !work.learned;
  const auto guessed = [&] { return Work(Learner::of(site).next(*argument, policy, stream)); };
  const bool learns =
      can_learn && (policy.learned || (!policy.pinned && site.profile_learns(work, policy)));
  if (!site.has_trials() || policy.pinned || is_capturing(stream))
    return site.plan_launch(learns ? guessed() : work, policy);

  // Every launch reports, so that those that draw "learned" know as much as they would if all did.
  const Work learned = can_learn ? guessed() : work;
  return site.try_launch(learns ? learned : work, can_learn ? &learned : nullptr, policy);
}

}  // namespace gridfit::detail
