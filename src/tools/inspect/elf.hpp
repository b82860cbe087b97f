#pragma once

#include "tools/inspect/bytes.hpp"

#include <gelf.h>

#include <functional>
#include <memory>
#include <unordered_map>

namespace gridfit::tools {

/// An ELF file in memory, which must outlive it. One that is cut short is an Error.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    Bytes bytes;
    GElf_Shdr header;
    Elf_Scn* handle;
  };

  explicit ElfFile(Bytes bytes);

  const GElf_Ehdr& header() const { return header_; }
  const std::vector<Section>& sections() const { return sections_; }

  /// The payloads of the notes with this owner and type.
  std::vector<Bytes> notes(std::string_view owner, std::uint32_t type) const;

  /// For each symbol whose name ends in `suffix`, the bytes from it to the end of its section.
  std::unordered_map<std::string_view, Bytes> symbols(std::string_view suffix) const;

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
};

void for_each_archive_member(Bytes archive, const std::function<void(Bytes)>& visit);

}  // namespace gridfit::tools
