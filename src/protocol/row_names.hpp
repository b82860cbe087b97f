#pragma once

// The only place that makes a row's name or takes one apart.

#include "protocol/records.hpp"

namespace gridfit::protocol {

/// "saxpy/float/device/size:1024"
std::string name_of(const Case& subject);

/// "saxpy/float/device/size:1024/block:64/cold/policy:8"
std::string name_of(const Case& subject, const Variant& variant);

/// A program run by itself writes no keys for its rows, so this recovers the benchmark, count,
/// size, block and policy. A name with no policy is somebody else's, and gives nothing.
void read_name(std::string_view name, Case& subject, Variant& variant);

enum class NamePart : std::uint8_t { size, block, policy };

/// What the rows that differ only in `part` have in common. Parts that we do not know are kept.
std::string name_without(std::string_view name, NamePart part);

}  // namespace gridfit::protocol
