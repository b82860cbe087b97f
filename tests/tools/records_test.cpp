#include "protocol/messages.hpp"
#include "protocol/row_names.hpp"
#include "support/scratch.hpp"
#include "tools/results/google_benchmark.hpp"
#include "tools/results/read.hpp"
#include "tools/support/json_writer.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace gridfit::tools {
namespace {

std::string file_of(const Run& run) {
  return json_text([&](JsonWriter& json) { write_json(json, run); });
}

TEST(JsonWriter, KeepsTextAsTextAndGivesEachItemALine) {
  const std::string text = json_text([](JsonWriter& json) {
    json.field("a\"", "\xc2\xb5\n\xff\xe2\x82");
    json.objects("rows", std::vector{2.0, 0.5, std::nan("")}, [&](double number) {
      json.field("x", number);
      json.field("most", UINT64_MAX);
    });
  });
  EXPECT_EQ(text, R"({
  "a\"": "µ\n���",
  "rows": [
    {"x":2,"most":18446744073709551615},
    {"x":0.5,"most":18446744073709551615},
    {"x":null,"most":18446744073709551615}
  ]
}
)");
}

TEST(RowNames, GiveBackWhatMadeThem) {
  const protocol::Case made{
      .benchmark = "sum", .data_type = "float", .size = 4096, .host_count = true};
  const std::string name =
      name_of(made, {GridPolicy::Kind::none, 64, Timing::cold}) + "/manual_time";
  EXPECT_EQ(name, "sum/float/host/size:4096/block:64/cold/policy:none/manual_time");
  protocol::Case subject;
  protocol::Variant variant;
  read_name(name, subject, variant);
  EXPECT_EQ(std::tuple(subject.benchmark, subject.size, subject.host_count, variant.block,
                       variant.policy.cap()),
            std::tuple("sum", 4096U, true, 64U, Cap::none()));
  EXPECT_EQ(name_without(name, protocol::NamePart::policy),
            "sum/float/host/size:4096/block:64/cold/manual_time");
}

TEST(Protocol, MessagesAreThoseOfTheFirstRelease) {
  const auto reply = protocol::decode<protocol::Reply>(
      R"({"status": "ok", "ns": 7, "kernel_key": "k", "numbers": {"grid": 32.0, "steered": 1.0, "own_bytes": 0.5}})");
  EXPECT_EQ(std::tuple(reply.status, reply.ns, reply.facts.kernel_key, reply.facts.grid,
                       reply.facts.steered),
            std::tuple(Status::ok, 7.0, "k", 32U, true));
  EXPECT_EQ(reply.facts.planned_on_host, std::nullopt);
  EXPECT_THAT(reply.facts.counters, testing::ElementsAre(testing::Pair("own_bytes", 0.5)));
  EXPECT_THAT(encode(protocol::Request{.variant = {GridPolicy::Kind::by_default, 0, Timing::cold}}),
              testing::HasSubstr(R"("variant":{"block":0,"policy":"default","timing":"cold"})"));
}

TEST(Results, AreReadAsTheyWereWritten) {
  tools::Run run{RunContext::of_new_run("bench")};
  run.context.commit = "0123abc";
  run.context.device = {"amd", "Instinct MI300X", "gfx942", 304};
  run.context.shard = Shard{1, 2};
  run.context.looks = 3;
  Row& row = run.rows.emplace_back();
  row.subject = {
      .benchmark = "k", .data_type = "half", .operation = "sum", .size = 8, .axes = {{"rows", -2}}};
  row.variant = {8, 64, Timing::batched};
  row.name = name_of(row.subject, row.variant);
  row.facts = {.grid = 5,
               .waves_per_cu = 0.25,
               .kernel_key = "key",
               .planned_on_host = false,
               .counters = {{"hits", 1.5}}};
  row.goal = Goal::higher_metric;
  row.any_block = row.is_unsettled = row.has_own_knob = true;
  row.times = {1.25, 2};
  row.metrics = {3, 4};
  row.launches_per_sample = 9;
  row.case_index = 7;

  const std::string written = file_of(run);
  const Results read = read_results({ScratchFile(written).path()});
  EXPECT_EQ(file_of(read), written);
  EXPECT_EQ(read.context.commit, "0123abc");
  EXPECT_EQ(read.rows.at(0).facts.planned_on_host, false);
  EXPECT_EQ(read.rows.at(0).subject.axes.at("rows"), -2);
}

}  // namespace
}  // namespace gridfit::tools
