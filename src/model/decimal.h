// Exact numbers of any length, as text.
#pragma once

#include <idl/objects_types.h>

#include <optional>
#include <string>
#include <string_view>

namespace skep {

// A string that sorts, in byte order, as the number does; equal numbers give equal strings.
// Nothing if `number` is not a decimal number, with or without an exponent.
std::optional<std::string> SortableNumber(std::string_view number);

// As Java's BigDecimal reads it. Refuses an unscaled value of more than 16 bytes.
std::string DecimalText(const Decimal& decimal);

// Nothing if `number` is not a decimal number, or does not fit in 16 bytes.
std::optional<Decimal> ParseDecimal(std::string_view number);

}  // namespace skep
