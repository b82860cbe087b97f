#include "tools/tune/application.hpp"

#include <gridfit/detail/names.hpp>

#include "tools/runner/errors.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools {

ApplicationTuner::ApplicationTuner(Application& application, Candidates candidates,
                                   Progress progress)
    : application_(application),
      progress_(std::move(progress)),
      watching_(
          [this](const Candidates& tried, std::uint64_t run) {
            count_run(tried.size() == 1 ? "the program as it stands" : "trying caps");
            return application_.watch(tried, run);
          },
          std::move(candidates)) {}

void ApplicationTuner::count_run(std::string_view doing) {
  progress_(std::min(static_cast<double>(runs_made_++) / static_cast<double>(runs_), 1.0), doing);
}

std::vector<std::string> ApplicationTuner::why_not() const {
  std::vector<std::string> reasons;
  for (const WatchedKernel& kernel : watching_.kernels()) {
    reasons.push_back(fmt::format("{} gets no cap of its own, since it is {}.",
                                  shortened(detail::demangle(kernel.kernel), 100),
                                  to_string(kernel.standing)));
  }
  return reasons;
}

ApplicationTuning ApplicationTuner::tune(std::uint64_t runs,
                                         const std::function<void(const Profile&)>& keep) {
  runs_ = runs;
  const auto cost = [&](const Profile* profile) {
    count_run("with and without the profile");
    const protocol::Reply reply = application_.run_with(profile);
    if (reply.status != Status::ok)
      throw RunFailure((profile != nullptr ? "with the chosen caps, " : "as it stands, ") +
                       reply.message);
    const double figure = reply.metric.value_or(reply.ns);
    return application_.goal() == Goal::higher_metric ? 1 / figure : figure;
  };
  const auto keep_choices = [&](const KernelTuning& so_far) { keep(so_far.profile()); };
  return {tune_kernels(watching_, {cost, keep_choices}, runs), application_.context().device,
          application_.goal(), application_.checks_answers()};
}

}  // namespace gridfit::tools
