#include <gridfit/core/profile.hpp>

#include "support/errors.hpp"
#include "support/scratch.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace gridfit {
namespace {

using Counted = ProfileEntry::Counted;

DeviceKey mi300x_key() { return device_key("amd", "gfx942:sramecc+:xnack-", 304); }

Profile parse(const std::string& text) { return read_profile(ScratchFile(text).path()); }

TEST(Profile, FormatOneStillOpensWhole) {
  const std::string path = GRIDFIT_TEST_DATA "/formats/profile-1.json";
  const Profile profile = read_profile(path);
  ASSERT_EQ(profile.entries.size(), 4U);
  const ProfileEntry scale = profile.entries_for(mi300x_key(), "scale").front();
  EXPECT_EQ(scale.counted, Counted::device);
  EXPECT_EQ(scale.max_items, 1048576U);
  EXPECT_EQ(scale.cap, Cap(2));
  EXPECT_EQ(scale.block, 128U);
  std::ifstream file(path);
  EXPECT_EQ(to_json(profile), std::string(std::istreambuf_iterator<char>(file), {}));
}

TEST(Profile, IsKeyedByPlatformArchitectureAndCus) {
  const Profile profile{{{device_key("amd", "gfx950", 256), "k"}}};
  EXPECT_EQ(profile.entries_for(device_key("amd", "gfx950:xnack-", 256), "k").size(), 1U);
  EXPECT_TRUE(profile.entries_for(device_key("amd", "gfx950", 128), "k").empty());
  EXPECT_TRUE(profile.entries_for(device_key("cpu", "gfx950", 256), "k").empty());
  EXPECT_TRUE(profile.entries_for(device_key("amd", "gfx950", 256), "other").empty());
}

TEST(Profile, MergingReplacesOnlyTheSizesThatOverlap) {
  Profile profile{{{mi300x_key(), "k", Counted::host, 0, 1000, 1}, {mi300x_key(), "other"}}};
  profile.merge({mi300x_key(), "k", Counted::host, 100, 200, 2});
  const std::vector<ProfileEntry> entries = profile.entries_for(mi300x_key(), "k");
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_EQ(entries[0].max_items, 99U);
  EXPECT_EQ(entries[1].cap, Cap(2));
  EXPECT_EQ(entries[2].min_items, 201U);
  EXPECT_EQ(profile.entries.size(), 4U);
}

TEST(Profile, MergingManyGivesEachSizeToTheLastEntryThatHoldsIt) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<ProfileEntry> entries;
    std::array<std::int64_t, 20> expected{};
    for (int i = 0; i < 6; ++i) {
      const auto [first, last] = std::minmax<std::uint64_t>({random() % 20, random() % 20});
      const auto cap = static_cast<std::int64_t>(1 + random() % 3);
      entries.push_back({mi300x_key(), "k", Counted::host, first, last, cap});
      std::fill(&expected[first], &expected[last] + 1, cap);
    }
    Profile profile;
    profile.merge(entries.front());
    profile.merge_all({entries.begin() + 1, entries.end()});
    std::array<std::int64_t, 20> merged{};
    for (const ProfileEntry& entry : profile.entries) {
      for (auto size = entry.min_items; size <= entry.max_items; ++size)
        merged.at(size) += entry.cap.value;
    }
    ASSERT_EQ(merged, expected) << "trial " << trial;
  }
}

TEST(Profile, ADeviceThatCannotExistIsNamedWithWhatWasMeant) {
  const auto warnings = [](const char* platform, const char* arch) {
    return Profile{{{mi300x_key(), "k"}, {device_key(platform, arch, 1), "k"}}}.warnings();
  };
  const auto says = [](const char* text) { return testing::ElementsAre(testing::HasSubstr(text)); };
  EXPECT_THAT(warnings("rocm", "gfx942"),
              says(R"(entry 2 matches nothing: "platform" is "rocm"; did you mean "amd"?)"));
  EXPECT_THAT(warnings("cuda", "sm_90"), says(R"(did you mean "nvidia")"));
  EXPECT_THAT(warnings("amd", "MI300X"), says(R"("arch" is "mi300x"; did you mean "gfx942"?)"));
  EXPECT_THAT(warnings("nvidia", "sm90"), says(R"(did you mean "sm_90")"));
  EXPECT_THAT(warnings("amd", "gfx110X"), says(R"(did you mean "gfx1100")"));
  EXPECT_THAT(warnings("cpu", "gfx1399"), testing::IsEmpty());
}

TEST(Profile, ReadsFilesAsPeopleSaveThem) {
  const Profile profile = parse(
      "\xEF\xBB\xBF// tuned\r\n{\"gridfit_profile\": \"1\", \"entries\": [{\"platform\": \"AMD\", "
      "\"arch\": \"GFX942\", \"cus\": \"304\", \"kernel\": \"k\", \"cap\": \"None\"}]}\r\n");
  EXPECT_EQ(profile.entries_for(mi300x_key(), "k").at(0).cap, Cap::none());
}

TEST(Profile, DamageIsNamed) {
  const auto with = [](const std::string& fields) {
    return R"({"gridfit_profile": 1, "entries": [{"platform": "amd", "arch": "gfx942", )"
           R"("cus": 1, "kernel": "k")" +
           fields + "}]}";
  };
  EXPECT_ERROR(parse(with("")), "entry 1: \"cap\" is missing");
  EXPECT_ERROR(parse(with(R"(, "cap": 0)")), "'0' is not a cap");
  EXPECT_ERROR(parse(with(R"(, "cap": 1, "max_item": 5)")), "did you mean \"max_items\"");
  EXPECT_ERROR(parse(with(R"(, "cap": 1, "min_items": -5)")), "\"min_items\" is -5");
  EXPECT_ERROR(parse(R"({"gridfit_profile": 2})"), "format 2");
  EXPECT_ERROR(parse(R"({"gridfit_profile": 1, "entr)"), "line 1");
  EXPECT_ERROR(parse("[]"), "no \"gridfit_profile\" key");
  EXPECT_ERROR(parse(std::string(100000, '[')), "nested too deeply");
  EXPECT_ERROR(read_profile("/nonexistent/p.json"), "/nonexistent/p.json: No such file");
}

}  // namespace
}  // namespace gridfit
