#include "tools/document/document.hpp"

#include "tools/document/assets.hpp"
#include "tools/support/text.hpp"

#include <array>

namespace gridfit::tools {
namespace {

// A browser takes seconds to lay out many more rows than this, so longer tables start folded.
constexpr std::size_t most_rows_unfolded = 2000;

void add_element(std::string& out, std::string_view tag, std::string_view attributes,
                 std::string_view text) {
  out.append("<").append(tag).append(attributes).append(">");
  for (const char c : printable(text)) {
    if (c == '<' || c == '>' || c == '&') {
      out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
    } else {
      out += c;
    }
  }
  out.append("</").append(tag).append(">");
}

void add_html_table(std::string& out, const Table& table) {
  const auto kind = [&](std::size_t i) {
    return table.columns[i].kind == Column::Kind::text ? " class=text" : "";
  };
  out += table.rows.size() > most_rows_unfolded ? "<details>" : "<details open>";
  add_element(out, "summary", "", table.title.empty() ? "Table" : table.title);
  out += "<div class=scroll><table><thead><tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    add_element(out, "th", kind(i), table.columns[i].title);
  out += "</tr></thead><tbody>\n";
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) add_element(out, "td", kind(i), row[i]);
    out += "</tr>\n";
  }
  out += "</tbody></table></div></details>\n";
}

void add_scripts(std::string& out, std::string_view charts) {
  out += R"(<script type="application/json" id="chart-data">)";
  // "<" occurs only inside JSON strings, where this escape means the same and cannot end the
  // element.
  for (const char c : charts) {
    if (c == '<') {
      out += "\\u003c";
    } else {
      out += c;
    }
  }
  out.append("</script>\n<script>").append(assets::chart_library);
  out.append("</script>\n<script>").append(assets::charts_script).append("</script>\n");
}

}  // namespace

std::string render_html(const Document& document) {
  std::string out = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";
  add_element(out, "title", "", document.title);
  out.append("\n<style>").append(assets::style).append("</style>\n</head>\n");
  constexpr std::array bodies{"<body>", "<body class=good>", "<body class=bad>",
                              "<body class=unsure>"};
  out.append(bodies[static_cast<std::size_t>(document.tone)]).append("\n");
  add_element(out, "h1", "", document.title);
  for (const std::string& finding : document.findings)
    add_element(out, "p", " class=finding", finding);
  for (const std::string& line : document.context) add_element(out, "p", " class=context", line);
  if (!document.charts.empty()) out += "\n<div id=charts></div>\n";
  for (const Table& table : document.tables) {
    if (!table.rows.empty()) add_html_table(out, table);
  }
  for (const std::string& note : document.notes) add_element(out, "p", " class=context", note);
  if (!document.charts.empty()) add_scripts(out, document.charts);
  return out + "</body>\n</html>\n";
}

}  // namespace gridfit::tools
