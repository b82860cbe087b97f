#include "core/names.hpp"
#include "tools/results/kernel_counts_json.hpp"

#include <algorithm>

namespace gridfit::tools {

std::string KernelCounts::shown_name() const { return detail::demangle(kernel); }

void KernelCounts::add(const KernelCounts& more) {
  if (more.launches > 0)
    min_grid = launches == 0 ? more.min_grid : std::min(min_grid, more.min_grid);
  max_grid = std::max(max_grid, more.max_grid);
  launches += more.launches;
  blocks += more.blocks;
  idle_blocks += more.idle_blocks;
  max_trips = std::max(max_trips, more.max_trips);
  unwatched += more.unwatched;
  if (unwatched_reason.empty()) unwatched_reason = more.unwatched_reason;
  profile_misses += more.profile_misses;
  drops_work = std::max(drops_work, more.drops_work);
  capped_by_environment |= more.capped_by_environment;
  capped_by_profile |= more.capped_by_profile;
}

KernelCounts counts_in(const Record& record) {
  const auto whole = [&](std::string_view key) { return record.whole(key).value_or(0); };
  KernelCounts counts{.kernel = record.text("kernel"),
                      .order = whole("order"),
                      .launches = whole("launches"),
                      .blocks = whole("blocks"),
                      .min_grid = whole("min_grid"),
                      .max_grid = whole("max_grid"),
                      .idle_blocks = whole("idle_blocks"),
                      .max_trips = record.whole("max_trips"),
                      .unwatched_reason = record.text("unwatched_reason"),
                      .profile_misses = whole("profile_misses"),
                      .capped_by_environment = record.find("cap_source") == "environment",
                      .capped_by_profile = record.find("cap_source") == "profile"};
  counts.unwatched =
      record.find("idle_blocks") ? std::min(whole("unwatched"), counts.launches) : counts.launches;
  if (counts.unwatched > 0 && counts.unwatched_reason.empty())
    counts.unwatched_reason = "the gridfit that wrote the log did not watch counts on the device";
  if (const auto drops = record.find("drops_work")) counts.drops_work = drops == "true";
  return counts;
}

Json to_json(const KernelCounts& counts, Json object) {
  object.update({{"kernel", counts.kernel},
                 {"order", counts.order},
                 {"launches", counts.launches},
                 {"blocks", counts.blocks},
                 {"min_grid", counts.min_grid},
                 {"max_grid", counts.max_grid},
                 {"idle_blocks", counts.watched() > 0 ? Json(counts.idle_blocks) : Json()},
                 {"max_trips", counts.max_trips ? Json(*counts.max_trips) : Json()},
                 {"unwatched", counts.unwatched},
                 {"profile_misses", counts.profile_misses},
                 {"drops_work", counts.drops_work ? Json(*counts.drops_work) : Json()}});
  if (counts.unwatched > 0) object["unwatched_reason"] = counts.unwatched_reason;
  return object;
}

}  // namespace gridfit::tools
