#include <gridfit/core/kernel_name.hpp>

#include "insert_only_table.hpp"
#include "process.hpp"

#include <string>

namespace gridfit::detail {
namespace {

struct InternedText {
  std::uint64_t hash() const { return std::hash<std::string_view>()(text); }

  std::string text;
};

InsertOnlyTable<const InternedText> interned_texts;

}  // namespace

std::string_view intern(std::string_view text) {
  if (text.empty()) return {};
  const auto find = [text] {
    return interned_texts.find(std::hash<std::string_view>()(text),
                               [text](const InternedText& known) { return known.text == text; });
  };
  if (const InternedText* known = find()) return known->text;
  const LockedProcess process;
  if (find() == nullptr) interned_texts.insert(*new InternedText{std::string(text)});
  return find()->text;
}

}  // namespace gridfit::detail
