// Hive's column types. Like Hive, these look only at a type's first word.
#pragma once

#include <string>
#include <string_view>

namespace skep {

// The first word in lower case, with aliases resolved: `NUMERIC(5,2)` gives `decimal`.
std::string BaseType(std::string_view type);

bool IsKnownType(std::string_view type);
bool IsIntegerType(std::string_view base_type);
bool IsNumericType(std::string_view base_type);
bool IsStringType(std::string_view base_type);

// Whether data written as `from` can be read as `to`.
bool IsCompatibleTypeChange(std::string_view from, std::string_view to);

}  // namespace skep
