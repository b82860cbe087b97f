#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "tools/support/csv_reader.hpp"
#include "tools/support/json_reader.hpp"

#include <fmt/ranges.h>

namespace gridfit::tools {
namespace {

using testing::ElementsAre;

std::vector<std::string> csv_rows(const std::string& text) {
  const ScratchFile file(text);
  Input input(file.path());
  std::vector<std::string> rows;
  read_csv(input,
           {[](const Header& header) { return header.find({"kernelname"}) && header.find({"n"}); },
            [&](Cells row) { rows.push_back(fmt::format("{}", fmt::join(row, "/"))); }});
  return rows;
}

TEST(Csv, ReadsATableHoweverItWasSaved) {
  for (const char* text :
       {"Kernel_Name,N\n\"f(a, b)\",1\ng,2\n",
        "\xef\xbb\xbfKERNEL NAME;n\r\n\r\n\"f(a, b)\";1\r\n;\r\ng;2",
        "My trace, of today\n\nsep=\t\nkernel_name\tN\t\nf(a, b)\t1\t\nkernel_name\tN\ng\t 2 \n",
        "Kernel_Name|N\rf(a, b)|1\rg|2\r"}) {
    EXPECT_THAT(csv_rows(text), ElementsAre("f(a, b)/1", "g/2")) << text;
  }
}

TEST(Csv, KeepsQuotesThatRocprofDoesNotEscape) {
  EXPECT_THAT(csv_rows("Kernel_Name,N\n\"f<\"x\">(a, b)\",1\n"), ElementsAre("f<\"x\">(a, b)/1"));
}

TEST(Csv, SplitsAlikeWhereverAPieceEnds) {
  const std::string_view text = "a , \"b,\"\"\n\" ,c\"d\r\n\r\n\" e\" \"f\",,\"\"";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    std::string rows;
    CsvSplitter splitter(',', [&](Cells row) { rows += fmt::format("[{}]", fmt::join(row, "/")); });
    splitter.feed(text.substr(0, cut));
    splitter.feed(text.substr(cut));
    EXPECT_TRUE(splitter.finish());
    EXPECT_EQ(rows, "[a/b,\"\n/c\"d][ e\" \"f//]") << cut;
  }
}

TEST(Csv, DamageNamesTheLine) {
  EXPECT_ERROR(csv_rows("title\r\nKernel_Name,N\r\nf,1\r\n\r\ng"),
               "line 5: the row has 1 cell and the header 2");
  EXPECT_ERROR(csv_rows("Kernel_Name,N\nf,\"1"), "line 2: it is cut short inside a quoted cell");
  EXPECT_ERROR(csv_rows("Kernel_Name,N\n\"" + std::string(9 << 20, 'x')), "longer than the limit");
  EXPECT_ERROR(csv_rows(std::string("\xff\xfeK\0e\0", 6)), "save it as UTF-8");
}

TEST(JsonRecords, ArriveFlatAndWithoutTheRecordsInside) {
  const ScratchFile file(
      R"({"a": [{"x": {"y": [1, NaN]}, "b": [{"z": "in"}], "w": true}], "ab": [{"no": 1}]})");
  Input input(file.path());
  std::vector<std::string> seen;
  const auto keep = [&](const Record& record) {
    for (std::size_t i = 0; i < record.size(); ++i)
      seen.push_back(fmt::format("{}={}", record[i].key, record[i].value));
  };
  read_json(input, {{"a[]", keep}, {"a[].b[]", keep}});
  EXPECT_THAT(seen, ElementsAre("z=in", "x.y.0=1", "x.y.1=NaN", "w=true"));
}

}  // namespace
}  // namespace gridfit::tools
