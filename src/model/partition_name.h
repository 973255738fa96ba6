// Partition names, `key=value/key=value`, with Hive's escaping (which is not URL encoding).
#pragma once

#include <idl/objects_types.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skep {

// Stands for a null or empty value in a name.
inline constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

std::string EscapePartitionText(std::string_view text);

// Refuses values that do not pair up with the keys.
std::string MakePartitionName(std::span<const FieldSchema> keys,
                              std::span<const std::string> values);

// The unescaped keys and values, in order. Parts without `=` are skipped, as Hive does.
std::vector<std::pair<std::string, std::string>> ParsePartitionName(std::string_view name);

// Puts the unescaped values of a well-formed name in `values`, reusing its memory.
void ReadPartitionValues(std::string_view name, std::vector<std::string>& values);

// The values of `keys` in a name that a client wrote, whose parts may come in any order.
// Fails with kInvalidObject if one is missing.
std::vector<std::string> PartitionValuesFor(std::span<const FieldSchema> keys,
                                            std::string_view name);

// `name` with its keys in lower case.
std::string NormalizePartitionName(std::string_view name);

}  // namespace skep
