#include "protocol/row_names.hpp"

#include <array>
#include <charconv>
#include <sstream>

namespace gridfit::protocol {
namespace {

std::string_view prefix_of(NamePart part) {
  constexpr std::array<std::string_view, 3> prefixes{"/size:", "/block:", "/policy:"};
  return prefixes[static_cast<std::size_t>(part)];
}

/// With its prefix. Empty if the name lacks it.
std::string_view find_part(std::string_view name, NamePart part) {
  const std::size_t start = name.rfind(prefix_of(part));
  if (start == std::string_view::npos) return name.substr(name.size());
  return name.substr(start, name.find('/', start + 1) - start);
}

std::string_view value_in(std::string_view name, NamePart part) {
  const std::string_view found = find_part(name, part);
  return found.empty() ? found : found.substr(prefix_of(part).size());
}

template <class Number>
void read_number(std::string_view text, Number& number) {
  std::from_chars(text.data(), text.data() + text.size(), number);
}

}  // namespace

std::string name_of(const Case& subject) {
  if (subject.data_type.empty()) return subject.benchmark;
  std::ostringstream name;
  name << subject.benchmark << '/' << subject.data_type;
  if (!subject.operation.empty()) name << '/' << subject.operation;
  name << (subject.host_count ? "/host" : "/device");
  for (const auto& [axis, value] : subject.axes) name << '/' << axis << ':' << value;
  if (subject.live_fraction != 0) name << "/live:" << subject.live_fraction;
  name << prefix_of(NamePart::size) << subject.size;
  return name.str();
}

std::string name_of(const Case& subject, const Variant& variant) {
  std::string name = name_of(subject);
  if (variant.block != 0) name.append(prefix_of(NamePart::block)) += std::to_string(variant.block);
  name.append("/").append(to_string(variant.timing));
  return name.append(prefix_of(NamePart::policy)).append(variant.policy.name());
}

void read_name(std::string_view name, Case& subject, Variant& variant) {
  const std::string_view policy = value_in(name, NamePart::policy);
  if (policy.empty()) return;
  subject.benchmark = name.substr(0, name.find('/'));
  subject.host_count = name.find("/host/") != std::string_view::npos;
  read_number(value_in(name, NamePart::size), subject.size);
  read_number(value_in(name, NamePart::block), variant.block);
  variant.policy = GridPolicy::named(policy);
}

std::string name_without(std::string_view name, NamePart part) {
  const std::string_view found = find_part(name, part);
  return std::string(name).erase(static_cast<std::size_t>(found.data() - name.data()),
                                 found.size());
}

}  // namespace gridfit::protocol
